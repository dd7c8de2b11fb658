from courriel.rendering.sized_cache import SizedCache


def test_large_texts_push_out_all_but_those_in_use():
    compiled = []
    cache = SizedCache(lambda text: compiled.append(text) or [text])
    cache("used once")
    for number in range(30):
        assert cache("used often") == ["used often"]
        cache(f"{number:50000}")
    cache("used once")
    assert (compiled.count("used often"), compiled.count("used once")) == (1, 2)


def test_huge_text_is_not_kept_and_pushes_nothing_out():
    cache = SizedCache(lambda text: object())
    small, huge = cache("small"), cache("x" * 2_000_000)
    assert cache("small") is small
    assert cache("x" * 2_000_000) is not huge
