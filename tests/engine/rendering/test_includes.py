import pytest

from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.rendering.sources import mail_sources
from courriel.rendering.variables import mail_variables
from courriel.settings import Settings
from tests.support.processes import run_courriel
from tests.support.projects import write_file, write_mail
from tests.support.rendering import check, document, render, visible, write_catalog

NAVY = '<mj-attributes><mj-text color="navy" /></mj-attributes>'
TEXT = "<mj-text>Hi</mj-text>"
SECTION = f"<mj-section><mj-column>{TEXT}</mj-column></mj-section>"
INCLUDE = '<mj-include path="./part.mjml" />'


@pytest.mark.parametrize(
    ("part", "body"),
    [
        (NAVY, document(TEXT, head=INCLUDE)),
        (f"<mjml><mj-head>{NAVY}</mj-head></mjml>", document(TEXT, head=INCLUDE)),
        (f"<mj-head>{NAVY}</mj-head>", f"<mjml>{INCLUDE}<mj-body>{SECTION}</mj-body></mjml>"),
        (
            '<mj-text color="navy" />',
            document(TEXT, head=f"<mj-attributes>{INCLUDE}</mj-attributes>"),
        ),
        (SECTION, document(head=NAVY, body=INCLUDE)),
        (TEXT, document("<mj-include path='part.mjml'></mj-include>", head=NAVY)),
        (
            f'<?xml version="1.0"?>\n{document(TEXT, head=NAVY)}',
            f"<mjml><mj-body>{INCLUDE}</mj-body></mjml>",
        ),
        (
            document(TEXT, head=NAVY).replace("<mjml>", "<mjml><mj-raw>Left out</mj-raw>"),
            document(body=INCLUDE),
        ),
        (document(TEXT, head=NAVY), document(body=INCLUDE, head=NAVY.replace("navy", "blue"))),
    ],
)
def test_an_included_file_renders_as_if_written_in_place(part, body):
    write_file("templates/hello/part.mjml", part)
    assert render(body=body).html == render(body=document(TEXT, head=NAVY)).html
    assert [each.id for each in check(body=body)] == ["no-preheader"]


def test_a_path_starts_at_the_file_that_holds_it_and_jinja_runs_there():
    write_catalog("fr", {"Item": "Article"})
    write_file("templates/_parts/row.mjml", '<mj-include path="cells/{{ kind }}.mjml" />')
    write_file("templates/_parts/cells/a.mjml", "<mj-text>{{ _('Item') }} {{ n }}</mj-text>")
    column = '{% for n in ns %}<mj-include path="../_parts/row.mjml" />{% endfor %}'
    mail = render({"ns": ["<b>", 2], "kind": "a"}, body=document(column), locale="fr")
    assert visible(mail.html) == "Article <b>Article 2"


def test_css_goes_last_in_the_head_and_html_stays_in_place():
    write_file("templates/hello/a.css", "@media print{#a{color:{{ color }}}}")
    write_file("templates/hello/b.css", "td > i { top: 0 }")
    write_file("templates/hello/c.html", "<tr><td><i>R&D {{ color }}</i></td></tr>")
    column = (
        '<mj-include path="a.css" type="css" /><mj-include path="c.html" type="html" />'
        '<mj-include path="b.css" type="css" css-inline="inline" />'
    )
    body = document(column, head="<mj-style>.own{}</mj-style>")
    head, _, rest = render({"color": "red"}, body=body).html.partition("</head>")
    assert head.index(".own{}") < head.index("@media print{ #a{color:red}}")
    assert '<i style="top: 0;">R&amp;D red</i>' in rest


def test_an_include_in_a_comment_is_not_followed_nor_is_one_in_a_value():
    assert visible(render(body=document(f"<!-- {INCLUDE} -->{TEXT}")).html) == "Hi"
    with pytest.raises(TemplateError, match="comes from a value"):
        render({"x": INCLUDE}, body=document("{{ x|safe }}"))


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("{{ nope }}", "'nope' is not in the context"),
        ("{% if 1 %}", "is not closed"),
        ("<mj-buton />", "not an MJML element"),
        ("<mj-text>a", "<mj-text> is not closed"),
        ("<mj-group>", "<mj-group> is not closed"),
        ("<mj-spacer /></mj-column>", "closes nothing"),
        (f"<mjml>{SECTION}</mjml>", "<mj-section> cannot go here"),
        (INCLUDE, "without end"),
    ],
)
def test_an_error_names_the_included_file_and_its_line(fault, expected):
    write_file("templates/hello/part.mjml", f"\n\n\n\n{fault}")
    with pytest.raises(TemplateError, match=rf"hello/part.mjml:5: .*{expected}"):
        render(body=document(INCLUDE))


def test_a_link_out_of_the_templates_folder_is_refused(tmp_path):
    (write_mail() / "part.mjml").symlink_to(write_file(tmp_path / "secret.mjml", TEXT))
    with pytest.raises(TemplateError, match="outside the templates folder"):
        render(body=document(INCLUDE))


def test_an_included_file_is_a_source_like_any_partial():
    write_catalog("fr", {})
    part = write_file(
        "templates/hello/part.mjml", '\n<mj-text colr="">{{ _("Hi") }} {{ x }}</mj-text>'
    )
    findings = check(body=document(f"{{% if false %}}{INCLUDE}{{% endif %}}"))
    in_part = {(each.id, each.line) for each in findings if each.path.name == "part.mjml"}
    assert in_part == {("unknown-attribute", 2), ("missing-translation", 2)}

    project = Renderer(Settings()).project
    assert part.resolve() in mail_sources(project, "hello", Files())
    assert mail_variables(project, "hello", Files())["x"].is_required
    assert run_courriel("i18n", "update").returncode == 0
    assert 'msgid "Hi"' in (project.root.parent / "locales/fr/LC_MESSAGES/messages.po").read_text()


def test_a_change_to_an_included_file_shows_at_once_and_so_does_a_draft():
    write_mail(body=document(INCLUDE))
    renderer = Renderer(Settings())
    for word in ("One", "Two"):
        part = write_file("templates/hello/part.mjml", f"<mj-text>{word}</mj-text>")
        assert visible(renderer.render("hello").html) == word
    draft = Files({part.resolve(): TEXT.encode()})
    assert visible(renderer.render("hello", files=draft).html) == "Hi"
