"""Finding and compiling templates. Contents decide what is recompiled, never timestamps."""

from collections.abc import MutableMapping
from functools import lru_cache
from typing import Any

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound, TemplateSyntaxError

from courriel.errors import TemplateError
from courriel.project.mails import Project
from courriel.rendering.jinja.rewrite import rewrite
from courriel.rendering.jinja.sandbox import Sandbox
from courriel.rendering.outline import outline
from courriel.rendering.state import current

_INCLUDE_COST = 200


class Loader(BaseLoader):
    def __init__(self, project: Project) -> None:
        self._project = project
        self._compiled = lru_cache(maxsize=4096)(self._compile)

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        state = current.get()
        data = state.files.read(self._project.path(name))
        if data is None:
            raise TemplateNotFound(name)
        state.budget.charge(len(data) + _INCLUDE_COST)
        return self._compiled(environment, name, data)

    def _compile(self, sandbox: Sandbox, name: str, data: bytes) -> Template:
        path = self._project.path(name)
        self._project.refuse_link_out(path)
        try:
            code = sandbox.compile(rewrite(outline(data, path), sandbox, name), name, str(path))
        except TemplateSyntaxError as error:
            raise TemplateError(str(error.message), path=path, line=error.lineno) from None
        except TemplateError as error:
            error.path = path
            raise
        return Template.from_code(sandbox, code, sandbox.globals)
