"""Writing the typed module, and telling whether a file is up to date."""

import ast
import keyword
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from courriel.errors import CourrielError
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel.typed.contexts import Variable, context_of

MARK = "Written by `courriel types`"


@dataclass(frozen=True)
class _TypedMail:
    name: str
    stem: str
    """What the names of its classes start with."""
    variables: list[Variable]

    @property
    def required(self) -> list[Variable]:
        return [variable for variable in self.variables if variable.is_required]


def module_source(settings: Settings) -> str:
    renderer, files = Renderer(settings), Files()
    mails: dict[str, _TypedMail] = {}
    for name in renderer.project.mails():
        wanted = _stem(name)
        stems = (f"{wanted}{number if number > 1 else ''}" for number in count(1))
        stem = next(each for each in stems if each not in mails)
        mails[stem] = _TypedMail(name, stem, context_of(renderer, name, files))
    if not mails:
        hint = "Run the command from the project's root, or set `templates`."
        raise CourrielError("there is no mail here", path=settings.templates, hint=hint)
    jinja = Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    jinja.filters["literal"] = repr
    jinja.tests["keyword"] = keyword.iskeyword
    template = Path(__file__).with_name("module.py.jinja").read_text(encoding="utf-8")
    return jinja.from_string(template).render(mark=MARK, mails=list(mails.values()))


def is_same_code(stored: bytes, source: str) -> bool:
    """Compares syntax trees, so that a formatter or git's line ends do not make a file stale."""
    try:
        return ast.dump(ast.parse(stored)) == ast.dump(ast.parse(source))
    except (SyntaxError, ValueError):
        return False


def _stem(mail: str) -> str:
    stem = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", mail))
    return stem if stem.isidentifier() else "Mail" + re.sub(r"\W", "", stem, flags=re.ASCII)
