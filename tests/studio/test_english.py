"""Errors, findings and stored reasons in the reader's language, and in English everywhere else."""

import ast
import copy
import json
import pickle
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from courriel import Settings, SettingsError, TemplateError
from courriel.english import English, joined
from courriel.i18n.placeholders import PLACEHOLDER
from courriel.message.addresses import parse_addresses
from courriel.project.samples import parse_sample
from courriel.rendering.renderer import Renderer
from courriel_studio.shell.known_texts import STORED
from courriel_studio.shell.language import interface_translator, translated
from scripts.interface_strings import ROOT, english_calls

# The code whose errors and findings the studio shows.
SHOWN = [
    *(
        f"engine/courriel/{name}/**/*.py"
        for name in ("checks", "editing", "i18n", "project", "rendering", "scaffold", "translating")
    ),
    "engine/courriel/changes/git.py",
    *(
        f"engine/courriel/message/{name}.py"
        for name in ("addresses", "attachments", "builder", "embedding", "headers")
    ),
    "engine/courriel/outbox/recipients.py",
    "engine/courriel/outbox/unsubscribe.py",
    "engine/courriel/settings/*.py",
    "engine/courriel/utf8.py",
    "studio/courriel_studio/**/*.py",
]
# What only a command, or a program that starts, can meet.
NOT_SHOWN = re.compile(r"/(commands/.*|leftovers|mo|report|site)\.py$")
REPORTS = re.compile(
    r"(Courriel|Template|Message|Settings|Exchange|Runaway|UnsuitableValue|MissingVariable)Error"
    r"|Finding|Fault|_?error|_misuse"
)


def french(what):
    return translated(interface_translator("fr"), what).replace("\xa0", " ").replace("\u202f", " ")


def test_english_is_its_own_text():
    text = English("%(a)r is 5% of {% x %} %(b)d, %(c)s", a="é'", b=12345, c="%(a)s")
    assert text == '"é\'" is 5% of {% x %} 12,345, %(a)s'
    assert json.loads(json.dumps({text: text})) == {str(text): str(text)}
    assert joined(["a", None, "", text], ", ") == f"a, {text}"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_error_keeps_its_patterns_when_it_is_copied(clone):
    message = English("invalid JSON: %(reason)s", reason=English("a trailing comma"))
    hint = English("Did you mean %(name)r?", name="%(name)s")
    error = clone(TemplateError(message, path=Path("a.json"), line=2, hint=hint))
    assert str(error) == "a.json:2: invalid JSON: a trailing comma. Did you mean '%(name)s'?"
    assert french(error) == (
        "a.json:2: JSON non valide : une virgule en trop à la fin. Vouliez-vous dire '%(name)s' ?"
    )
    assert translated(interface_translator("de"), error) == str(error)


def test_numbers_follow_the_language_and_the_users_words_stay():
    assert french(English("%(a)d %(b)s %(name)s", a=12345, b=4.5, name="expired")) == (
        "12 345 4,5 expired"
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ usre }}", "'usre' n’est pas dans le contexte. Vouliez-vous dire 'user' ?"),
        ("{{ user ", "fin inattendue du modèle, là où il faut la fin de l’expression"),
        ("{{ user name }}", "il faut la fin de l’expression (}}), et non 'name'"),
        ("{{ }}", "il faut une expression, et non la fin de l’expression"),
        ("{{ user }", "élément inattendu : '}'"),
        ("{{ (user] }}", "']' inattendu, là où il faut ')'"),
        ("{{ user ? }}", "caractère '?' inattendu"),
        ("{% iff user %}", "la balise 'iff' est inconnue"),
        ("{% if user %}{% iff %}{% endif %}", "'else' ou 'endif'. Le dernier bloc à fermer"),
        ("{# user", "ce commentaire n’est pas fermé"),
        ("{{ user is big }}", "il n’y a pas de test 'big'"),
        ("{{ 1 / 0 }}", "ZeroDivisionError : division par zéro"),
        ("{{ user.upper }}", "'upper' est une méthode"),
    ],
)
def test_template_error_in_french(tmp_path, source, expected):
    (tmp_path / "hello").mkdir()
    (tmp_path / "hello/subject.txt").write_text("Hello")
    (tmp_path / "hello/body.txt").write_text(source)
    with pytest.raises(TemplateError) as caught:
        Renderer(Settings.isolated(templates=tmp_path)).render("hello", {"user": "Zoé"})
    assert expected in french(caught.value)


@pytest.mark.parametrize("text", ['{"a": }', '{"a" 1}', "{a: 1}", '{"a": "b', '{"a": "\n"}', "{}1"])
def test_sample_error_in_french(text):
    with pytest.raises(TemplateError) as caught:
        parse_sample(text.encode(), Path("a.json"))
    assert caught.value.message.removeprefix("invalid JSON: ") not in french(caught.value)


@pytest.mark.parametrize(
    "address",
    ["zoe", "zoe@", "@a.com", "zoe@a", "z..e@a.com", "zoe@a.com.", "z e@a.com", "zoe@a!.com"],
)
def test_address_error_in_french(address):
    with pytest.raises(ValueError, match="is not valid") as caught:
        parse_addresses(address, "to")
    assert not re.search(r"\b(the|an|is|be|it)\b", french(caught.value), re.IGNORECASE)


@pytest.mark.parametrize(
    "wrong", [{"lease": "soon"}, {"environment": "prod"}, {"hooks_url": "ftp://a"}, {"sendr": "a"}]
)
def test_settings_error_in_french(wrong):
    with pytest.raises(SettingsError) as caught:
        Settings(**wrong)
    assert not re.search(r"\b(the|is|be|it|set|you)\b", french(caught.value), re.IGNORECASE)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("550 5.1.1 This host refuses mail: expired", "550 5.1.1 This host refuses mail: expired"),
        (
            "expired before it could be sent; before that: held for three days: 451 no reply here",
            "expiré avant d’avoir pu partir ; auparavant : retenu trois jours : 451 no reply here",
        ),
        (
            "cannot use the relay localhost:25: it refuses the login: 535 No. "
            "Check the user and the password in smtp_url.",
            "impossible d’utiliser le relais localhost:25 : il refuse la connexion : 535 No. "
            "Vérifiez l’identifiant et le mot de passe dans smtp_url.",
        ),
    ],
)
def test_stored_reason_is_translated_around_the_relays_reply(stored, expected):
    assert french(stored) == expected


def test_workers_still_write_the_reasons_that_are_recognised():
    files = (path for path in (ROOT / "worker").rglob("*") if path.suffix in (".py", ".sql"))
    code = "".join(path.read_text(encoding="utf-8") for path in files)
    pieces = (
        piece.strip(" .:;()")
        for pattern in STORED
        for piece in re.split(r"\(at |(?<=the mail is )", PLACEHOLDER.sub("\n", pattern))
        for piece in piece.split("\n")
    )
    assert [piece for piece in pieces if piece not in code] == []


def test_every_pattern_is_a_literal_with_a_value_for_each_placeholder():
    wrong = []
    for path, call in english_calls():
        match call.args:
            case [ast.Constant(pattern)]:
                # A name that is spelt both with `r` and with `s` counts twice, and is wrong.
                names = [name for name, _ in set(PLACEHOLDER.findall(pattern))]
                if sorted(names) != sorted(keyword.arg for keyword in call.keywords):
                    wrong.append(f"{path}:{call.lineno}")
            case _ if path.name not in ("english.py", "known_texts.py"):
                wrong.append(f"{path}:{call.lineno}")
    assert not wrong


def test_every_error_and_finding_is_marked_as_english():
    """With the test of the interface's catalog, this gives each of them its French."""
    paths = {path for pattern in SHOWN for path in ROOT.glob(pattern)}
    plain = [
        f"{path.relative_to(ROOT)}:{text.lineno}"
        for path in sorted(paths)
        if not NOT_SHOWN.search(path.as_posix())
        for wording in wordings(ast.parse(path.read_bytes()))
        for text in plain_english(wording)
    ]
    assert not plain, f'Write these as English("... %(name)s", name=name): {plain}'


def wordings(tree) -> Iterator[ast.expr]:
    """The arguments of errors and findings, and whatever is named as a message or a hint."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if REPORTS.fullmatch(name):
                if not re.search("_log|logger", ast.unparse(node.func)):
                    yield from (*node.args, *(keyword.value for keyword in node.keywords))
            case ast.Assign([target]) if re.search("(?i)message|hint", ast.unparse(target)):
                yield node.value


def plain_english(node) -> Iterator[ast.expr]:
    match node:
        case ast.Constant(str(text)) if re.search("[A-Za-z]{2},? | [a-z]{2}", text):
            yield node
        case ast.JoinedStr() | ast.IfExp() | ast.BoolOp() | ast.BinOp() | ast.Tuple() | ast.Dict():
            for child in ast.iter_child_nodes(node):
                yield from plain_english(child)
