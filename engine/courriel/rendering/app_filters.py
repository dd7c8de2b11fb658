"""The app's own template filters."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from courriel.english import English
from courriel.errors import CourrielError, SettingsError
from courriel.project.modules import import_modules
from courriel.settings import Settings

_Function = TypeVar("_Function", bound=Callable[..., Any])

_MARK = "is_courriel_filter"
_HINT = English("The setting filters lists modules, such as shop.mail_filters.")


def template_filter(function: _Function) -> _Function:
    """Make a function a filter of its name, once the `filters` setting lists its module.

    What it returns is escaped like any other value, unless it is `markupsafe.Markup`.
    """
    if not inspect.isfunction(inspect.unwrap(function)) or inspect.iscoroutinefunction(function):
        raise CourrielError(
            English("%(value)r cannot be a filter", value=function),
            hint=English("Write @courriel.template_filter, with no brackets, over a plain `def`."),
        )
    setattr(function, _MARK, True)
    return function


def app_filters(settings: Settings) -> dict[str, Callable[..., Any]]:
    """Only those of the listed modules, so that the studio and `check` see what the app sees."""
    filters: dict[str, Callable[..., Any]] = {}
    for module in import_modules(settings.filters, settings.root, _HINT):
        # A lazy object, such as Django's settings, must not be woken by the look.
        found = {
            name: member
            for name, member in vars(module).items()
            if inspect.getattr_static(member, _MARK, False) is True
        }
        if not found:
            raise SettingsError(
                English("the module %(name)r has no filter", name=module.__name__),
                hint=English("Put @courriel.template_filter over each filter's function."),
            )
        for name, function in found.items():
            if filters.setdefault(name, function) is not function:
                message = English(
                    "%(one)s and %(other)s both have a filter %(name)r",
                    one=filters[name].__module__,
                    other=module.__name__,
                    name=name,
                )
                raise SettingsError(message, hint=English("Rename one of them."))
    return filters
