import pytest

from courriel.checks import support
from courriel.checks.checker import Checker
from courriel.checks.contrast import contrast_ratio
from courriel.errors import SettingsError, TemplateError
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import write_file, write_mail
from tests.support.rendering import check, document, render, write_catalog, write_files

PREVIEW = "<mj-preview>{{ 'Soon' }}</mj-preview>"
SAMPLE = {"url": "https://example.com/a", "email": "a+b@example.com", "order": {"total": 12.5}}


def found(column="", *, head="", body=None, text="{{ url }}", sample=SAMPLE, **files):
    """The findings of a mail that has none but for these parts, as `id file:line`."""
    mjml = document(column, head=PREVIEW + head, body=body)
    findings = check(**{"subject": "{{ 'Hi' }}"} | files, body=mjml, text=text, sample=sample)
    return [f"{each.id} {each.path.name}:{each.line}" for each in findings]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("<mj-text>{{ nope }}</mj-text>", "render"),
        ("<mj-text>{% if %}</mj-text>", "render"),
        ("<mj-buton />", "unknown-element"),
        ("{% if false %}<mj-buton />{% endif %}", "unknown-element"),
        ('<mj-text backgroud-color="red">1</mj-text>', "unknown-attribute"),
        ('<mj-text mj-class="nope">1</mj-text>', "unknown-attribute"),
        ('<mj-text Color="red">1</mj-text>', "unknown-attribute"),
        ('<mj-text align="centre">1</mj-text>', "invalid-attribute"),
        ('<mj-text color="#ggg">1</mj-text>', "invalid-attribute"),
        ('<mj-text padding="0 16">1</mj-text>', "invalid-attribute"),
        ('<mj-image alt="" />', "invalid-attribute"),
        ('<mj-button href="">1</mj-button>', "invalid-attribute"),
        ('<mj-button href="{{ none }}">1</mj-button>', "render"),
        ('<mj-divider padding="0 10%" />', "ignored-attribute"),
        ('{% if false %}<mj-include path="nope.mjml" />{% endif %}', "render"),
        ('<mj-text><mj-include path="nope.mjml" /></mj-text>', "misplaced-element"),
        ("<mj-text>1<mj-text>2</mj-text></mj-text>", "misplaced-element"),
        ("<mj-column><mj-text>1</mj-text></mj-column>", "misplaced-element"),
        ('<mj-text><a href = "/a">1</a></mj-text>', "relative-link"),
        ("<mj-text><a title='>'HREF=/a>1</a></mj-text>", "relative-link"),
        ('<mj-button href = "/a">1</mj-button>', "relative-link"),
        ("<mj-text><img alt src=http://localhost/x></mj-text>", "local-link"),
        ('<mj-raw><!--[if mso]><v:rect href="/a"><![endif]--></mj-raw>', "relative-link"),
        ('<mj-table><tr><td background="a.png"></td></tr></mj-table>', "relative-link"),
        ('<mj-image alt="" src="data:image/png;base64,AA" />', "client-support"),
        ('{% if false %}{% include "_partials/nope.mjml" %}{% endif %}', "render"),
        ('{% if false %}{{ asset("nope.png") }}{% endif %}', "render"),
        (
            '<mj-image alt="" src="{{ url }}{% if 1 %}&e={{ email }}{% endif %}" />',
            "unencoded-link",
        ),
        ("<mj-raw>{% trans %}<br id='?e={{ email }}'>{% endtrans %}</mj-raw>", "unencoded-link"),
        ('<mj-text><p><font color="#eee">1</p></mj-text>', "low-contrast"),
        ('<mj-text color="hsl(0 0% 93%)">1</mj-text>', "low-contrast"),
        ("<mj-section></mj-section>", "misplaced-element"),
        ("<mj-text><mj-divider /></mj-text>", "misplaced-element"),
        ("<mj-spacer /><p>1</p>", "misplaced-element"),
        ('<mj-image src="{{ url }}" />', "no-alt"),
        ('<mj-text><img src="{{ url }}"></mj-text>', "no-alt"),
        ('<mj-button href="/orders">1</mj-button>', "relative-link"),
        ('<mj-text><a href="www.example.com">1</a></mj-text>', "relative-link"),
        ('<mj-image alt="" src="logo.png" />', "relative-link"),
        ('<mj-image alt="" src="http://example.com/a.png" />', "insecure-link"),
        ('<mj-image alt="" src="http://localhost:8000/a.png" />', "local-link"),
        ('<mj-image alt="" src="https://example.com/u?e={{ email }}" />', "unencoded-link"),
        ("<mj-image alt='' src='{{ url ~ \"?e=\" ~ email }}' />", "unencoded-link"),
        ('<mj-image alt="" src="https://example.com/a b.png" />', "unencoded-link"),
        ('<mj-button href="https://example.com/b?c=1&amp;d=">1</mj-button>', "link-not-in-text"),
        ("<mj-text>{{ order.total|currency('EUR') }}</mj-text>", "variable-not-in-text"),
        ('<mj-text color="#aaa">1</mj-text>', "low-contrast"),
        ('<mj-button background-color="yellow">1</mj-button>', "low-contrast"),
        ('<mj-text><p style="background: navy">1</p></mj-text>', "low-contrast"),
        ('<mj-text><p style="display: flex">1</p></mj-text>', "client-support"),
        ("<mj-raw><video></video></mj-raw>", "client-support"),
        ('<mj-image alt="" src="https://example.com/a.SVG" />', "client-support"),
    ],
)
def test_each_fault_gives_one_finding_at_its_line(column, expected):
    assert found(column) == [f"{expected} body.mjml:3"]


@pytest.mark.parametrize(
    "column",
    [
        '<mj-button href="{{ url }}" border-radius="4px">1</mj-button>',
        '<mj-image alt="" src="https://example.com/u?e={{ email|urlencode }}" />',
        '<mj-text><a href="mailto:a@example.com">1</a> <a href="tel:+33">2</a></mj-text>',
        '<mj-text color="#fff"><p style="background-color: #000">1</p></mj-text>',
        '{% set e = email|urlencode %}<mj-image alt="" src="https://example.com/?e={{ e }}" />',
        '<mj-text align="{% if url %}left{% else %}right{% endif %}" padding="0 1px">1</mj-text>',
        '{% include "_partials/nope.mjml" ignore missing %}',
        '<mj-text color="#888" font-size="30px">1</mj-text>',
        '<mj-text><p style="border-radius: 4px; box-shadow: 0 0 1px; margin: 0">1</p></mj-text>',
        '<mj-text {% if url %}align="left"{% endif %} padding="{{ order.total }}px">1</mj-text>',
        '<mj-text>&lt;script src="w.js"&gt; or href="/a"</mj-text>',
        '<mj-image src="{{ url }}" alt="1 src=\'/a\' > 2" />',
        '<mj-divider padding="10% 0" />',
        '<mj-text><img alt="" src="{{ url }}"><img alt=""></mj-text>',
        '<mj-navbar base-url="{{ url }}"><mj-raw /><mj-navbar-link href="/" /></mj-navbar>',
        "<!--[if mso]><![endif]--><!-- <mj-buton>old</mj-buton> -->",
        '<mj-social><mj-social-element name="facebook" href="https://example.com/s" /></mj-social>',
    ],
)
def test_what_is_fine_gives_no_finding(column):
    assert found(column) == []


def test_findings_say_what_to_do():
    body = document('<mj-button\n href="?e={{ 1 + 1 }}"\n backgroud-color="red" />', head=PREVIEW)
    hints = {each.id: (each.line, each.hint) for each in check(body=body)}
    assert hints["unknown-attribute"] == (5, "Did you mean 'background-color'?")
    assert "urlencode" in hints["unencoded-link"][1]


def test_a_block_that_the_layout_lacks_is_an_error():
    write_file("templates/_layouts/a.txt", "{% block content %}{% endblock %}")
    text = '{% extends "_layouts/a.txt" %}\n{% block contnet %}{{ url }}{% endblock %}'
    assert found(text=text) == ["unknown-block body.txt:2"]


def test_a_partial_with_a_computed_name_is_checked():
    write_file("templates/_partials/kind_1.mjml", '<mj-spacer colr="red" />')
    column = '{% include "_partials/kind_" ~ (1 * 1) ~ ".mjml" %}'
    assert found(column) == ["unknown-attribute kind_1.mjml:1"]


def test_text_straight_under_the_body_is_misplaced():
    assert found(body="<mj-text>1</mj-text>") == ["misplaced-element body.mjml:2"]


def test_contrast_follows_classes_and_the_section_behind():
    head = '<mj-attributes><mj-class name="dim" color="#444" /></mj-attributes>'
    body = '<mj-section {}><mj-column><mj-text mj-class="dim">1</mj-text></mj-column></mj-section>'
    assert found(head=head, body=body.format("")) == []
    assert found(head=head, body=body.format('background-color="#333"')) == [
        "low-contrast body.mjml:2"
    ]
    image = 'background-color="#333" background-url="https://example.com/a.png"'
    assert found(head=head, body=body.format(image)) == ["dark-text body.mjml:2"]


def test_contrast_ratios_are_wcags():
    assert contrast_ratio("black", "#fff") == pytest.approx(21)
    assert contrast_ratio("#767676", "white") == pytest.approx(4.54, abs=0.01)
    assert contrast_ratio("rgb(118 118 118)", "hsl(0 0% 100%)") == pytest.approx(4.54, abs=0.01)
    assert contrast_ratio("rgb(0 0 0 / 50%)", "white") is None


def test_css_is_reported_at_its_line_but_not_inside_a_media_rule():
    write_file("templates/_partials/a.css", "p {\n  color: red;\n  position: absolute;\n}")
    head = (
        "<mj-style>@media print { p { display: grid } }\np { width: calc(1px) }"
        '{% include "_partials/a.css" %}</mj-style>'
    )
    assert found(head=head) == ["client-support a.css:3", "client-support body.mjml:2"]


def test_every_watched_feature_breaks_in_a_major_client():
    slugs = [*support.DECLARATIONS, *support.SELECTORS, *support.TAGS, *support.IMAGES]
    assert [slug for slug in slugs if not support.caniemail()[slug]["breaks_in"]] == []


def test_words_outside_translation_calls_are_reported_once_there_are_languages():
    column = '<mj-text>Thanks</mj-text>\n<mj-image src="{{ url }}" alt="A cat" />'
    text = "https://example.com/help {{ url }}/orders © 2027\nBye"
    assert found(column, text=text, subject="Hello") == []
    write_catalog("fr", {})
    assert found(column, text=text, subject="Hello") == [
        "untranslated-text body.mjml:3",
        "untranslated-text body.mjml:4",
        "untranslated-text body.txt:2",
        "untranslated-text subject.txt:1",
    ]


def test_every_locale_and_sample_is_tried():
    write_catalog("fr", {"Hi": "Bonjour " * 10})
    write_file("templates/hello/samples/big.json", '{"url": "https://example.com/", "n": 110000}')
    write_file("templates/hello/samples/broken.json", '{"url": 1,}')
    column = "<mj-text>{{ '1' * n }}</mj-text>"
    text = "{{ url }} {{ n }}"
    assert found(column, subject="{{ _('Hi') }}", text=text, sample=SAMPLE | {"n": 1}) == [
        "gmail-clip body.mjml:1",
        "render broken.json:1",
        "long-subject subject.txt:1",
    ]


def test_a_mail_that_runs_away_is_not_tried_with_its_other_samples():
    write_file("templates/hello/samples/other.json", "{,}")
    assert found(subject="{{ 'a' * n }}", sample={"n": 10**9}) == ["render subject.txt:1"]


def test_a_folder_whose_name_no_mail_can_have_is_a_finding():
    folder = write_mail("q&a")
    [finding] = Checker(Renderer(Settings())).mail("q&a")
    assert (finding.path, finding.message) == (folder, "'q&a' is not a mail's name")


def test_a_link_that_is_put_together_is_reported_in_the_part_that_has_it():
    assert found(text="http://{{ 'a.example' }}/") == ["insecure-link body.txt:1"]
    navbar = '<mj-navbar base-url="http://a.example"><mj-navbar-link href="/b" /></mj-navbar>'
    assert found(navbar, text="http://{{ 'a.example' }}/b") == ["insecure-link body.mjml:1"]


def test_a_link_from_a_sample_is_reported_in_the_sample():
    assert found(sample={"url": "http://127.0.0.1/a"}) == ["local-link default.json:1"]


@pytest.mark.parametrize(
    "column", ['<mj-image alt="" src="{{ qr }}" />', '<mj-text><img alt src="{{ qr }}"></mj-text>']
)
@pytest.mark.parametrize("address", ["data:image/png;base64,AA", "https://example.com/a.svg"])
def test_an_image_from_a_sample_that_clients_do_not_show_is_found(column, address):
    assert found(column, sample=SAMPLE | {"qr": address}) == ["client-support default.json:1"]


@pytest.mark.parametrize(("size", "expected"), [(99_999, []), (100_000, ["gmail-clip"])])
def test_gmail_clips_from_100_kb(size, expected):
    def body(length):
        return document(f"<mj-raw>{'1' * length}</mj-raw>", head=PREVIEW)

    rest = len(render(body=body(1)).html.encode()) - 1
    assert [each.id for each in check(body=body(size - rest))] == expected


@pytest.mark.parametrize(
    ("rule", "own", "line"),
    [
        ("", 'gutter="8px"', 3),
        ('<mj-class name="a" gutter="8px" />', 'mj-class="a"', 2),
        ('<mj-section gutter="8px" />', "", 2),
        ('<mj-all gutter="8px" />', "", 2),
    ],
)
def test_an_ignored_attribute_is_reported_where_it_is_set(rule, own, line):
    head, body = f"\n<mj-attributes>{rule}</mj-attributes>", f"<mj-section {own} />" * 2
    assert found(head=head, body=body) == [f"ignored-attribute body.mjml:{line}"]


def test_a_check_can_be_ignored_by_its_id():
    assert [each.id for each in check()] == ["no-preheader"]
    assert check({"ignore_checks": ["no-preheader"]}) == []
    with pytest.raises(SettingsError, match="Did you mean 'no-preheader'"):
        check({"ignore_checks": ["no-preheadre"]})


def test_an_app_fails_at_start_only_on_what_would_fail_at_checkout():
    write_catalog("fr", {})
    (write_mail(subject="{{ _('Hi') }} {{ name }}") / "samples/default.json").unlink()
    checker = Checker(Renderer(Settings()))
    checker.ensure()
    write_file("templates/hello/body.txt", "{% if %}")
    with pytest.raises(TemplateError, match=r"hello/body.txt:1: "):
        checker.ensure()


def test_every_check_runs_however_the_default_locale_is_spelt():
    settings = {"default_locale": "en-us"}
    assert found(body="<mj-text>1</mj-text>", settings=settings) == [
        "misplaced-element body.mjml:2"
    ]


def test_a_link_in_a_sentence_of_the_text_part_is_the_same_link():
    sample = {"url": "http://example.com/a?q=1"}
    findings = found(
        '<mj-button href="{{ url }}">1</mj-button>', text="({{ url }}).", sample=sample
    )
    assert [each.split()[0] for each in findings] == ["insecure-link"]


def test_an_attribute_whose_name_is_computed_is_not_unknown():
    assert found('<mj-text {{ "align" }}="left">1</mj-text>') == []


def test_a_link_that_the_text_part_lacks_is_reported_for_an_html_body():
    write_files({"body.html": '<a href="https://example.com/a">1</a>', "body.txt": "1"})
    findings = Checker(Renderer(Settings())).mail("hello")
    assert [each.path.name for each in findings if each.id == "link-not-in-text"] == ["body.html"]


def test_a_linked_sheet_is_reported_unless_it_is_inlined():
    links = '<link rel="stylesheet" href="a.css">\n<link rel="stylesheet" href="https://a.example">'
    write_files({"body.html": f"{links}<p>1</p>", "a.css": "p { color: #111 }"})
    findings = Checker(Renderer(Settings())).mail("hello")
    assert [each.line for each in findings if each.id == "client-support"] == [2]
