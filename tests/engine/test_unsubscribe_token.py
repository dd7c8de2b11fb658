from base64 import urlsafe_b64decode

from hypothesis import example, given
from hypothesis import strategies as st

from courriel.outbox.unsubscribe import Subscription, address_digest, make_token, read_token

ZOE = Subscription.of("production", "weekly digest", "zoe@example.com", "fr_CA")
TOKEN = make_token("key", ZOE)


def test_a_token_gives_back_what_it_was_made_from_but_only_with_its_key():
    assert read_token("key", TOKEN) == ZOE
    assert read_token("another key", TOKEN) is None


def test_a_token_shows_neither_the_address_nor_that_two_links_are_for_one_person():
    again = make_token("key", Subscription.of("production", "weekly digest", "zoe@example.com", ""))
    first, second = (urlsafe_b64decode(token + "==") for token in (TOKEN, again))
    assert b"zoe" not in first
    assert ZOE.digest[:4] not in first
    assert not any(first[at : at + 4] in second for at in range(48))


@given(st.integers(0, len(TOKEN)), st.integers(0, 3), st.text(max_size=3))
@example(0, 0, "+")
@example(0, 1, "/")
def test_any_change_to_a_token_is_refused(start, removed, added):
    changed = TOKEN[:start] + added + TOKEN[start + removed :]
    assert read_token("key", changed) == (ZOE if changed == TOKEN else None)


def test_python_and_postgresql_agree_on_a_digest(conn):
    for address in ("Zoe@Example.com", "ZOÉ@example.com"):
        [(digest,)] = conn.execute("SELECT courriel.address_digest(%s)", [address])
        assert digest == address_digest(address)
