"""Finding and compiling templates. Contents decide what is recompiled, never timestamps."""

from collections.abc import Hashable, Mapping, MutableMapping
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any
from weakref import WeakValueDictionary

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound, TemplateSyntaxError

from courriel.english import as_reason
from courriel.errors import TemplateError
from courriel.project.mails import Project
from courriel.rendering.jinja.rewrite import rewrite
from courriel.rendering.jinja.sandbox import Sandbox
from courriel.rendering.outline import outline
from courriel.rendering.state import current
from courriel.rendering.syntax import too_deep

_INCLUDE_COST = 200

# Loaders share their compiled code, since `courriel diff` loads most templates in two revisions.
_codes: WeakValueDictionary[Hashable, CodeType] = WeakValueDictionary()


class Loader(BaseLoader):
    def __init__(self, project: Project, app_filters: Mapping[str, object]) -> None:
        self._project = project
        self._filters = frozenset(app_filters.items())
        self._compiled = lru_cache(maxsize=4096)(self._compile)

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        state = current.get()
        data = state.files.read(self._project.path(name))
        if data is None:
            raise TemplateNotFound(name)
        state.budget.charge(len(data) + _INCLUDE_COST)
        return self._compiled(environment, name, data)[0]

    def _compile(self, sandbox: Sandbox, name: str, data: bytes) -> tuple[Template, CodeType]:
        """The code is returned too, so that the loader's cache keeps it alive in `_codes`."""
        path = self._project.path(name)
        self._project.refuse_link_out(path)
        key = sandbox.part, self._filters, name, data
        known = _codes.get(key)
        code = _in_file(known, str(path)) if known else _code_of(sandbox, name, data, path)
        _codes[key] = code
        return Template.from_code(sandbox, code, sandbox.globals), code


def _code_of(sandbox: Sandbox, name: str, data: bytes, path: Path) -> CodeType:
    try:
        return sandbox.compile(rewrite(outline(data, path), sandbox, name), name, str(path))
    except TemplateSyntaxError as error:
        raise TemplateError(str(error.message), path=path, line=error.lineno) from None
    except RecursionError:
        raise too_deep(path) from None
    except SyntaxError as error:  # from Python, which has limits and rules of its own
        if error.msg.startswith("too many"):
            raise too_deep(path) from None
        raise TemplateError(as_reason(error.msg), path=path, line=1) from None
    except TemplateError as error:
        error.path = path
        raise


def _in_file(code: CodeType, filename: str) -> CodeType:
    """The same code under another file's name, which is the one that its errors will give."""
    inner = (_in_file(c, filename) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_filename=filename, co_consts=tuple(inner))
