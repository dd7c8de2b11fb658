"""The functions that run jobs, by topic."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from courriel.errors import CourrielError
from courriel.outbox.entries import check_name


@dataclass(frozen=True)
class Job:
    """What a handler is given."""

    id: int
    """The same on every attempt: pass it to other services as their idempotency key."""
    topic: str
    payload: Any = field(repr=False)
    """What was enqueued, as read back from JSON."""
    attempt: int = 1
    """From 1."""


Handler = Callable[[Job], object]
_AnyHandler = TypeVar("_AnyHandler", bound=Handler)

HANDLERS: dict[str, Handler] = {}


def handler(topic: str) -> Callable[[_AnyHandler], _AnyHandler]:
    """Make a function, sync or async, the one that runs the jobs of a topic."""
    if callable(topic):
        raise CourrielError("the handler has no topic", hint='Write @courriel.handler("topic").')
    check_name(topic, "the topic")

    def register(function: _AnyHandler) -> _AnyHandler:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise CourrielError(
                f"the handler {_origin(function)} is a generator, so its code would never run",
                hint="Remove its `yield`.",
            )
        known = HANDLERS.get(topic, function)
        if _origin(known) != _origin(function):  # A reloaded module may register again.
            raise CourrielError(
                f"the topic {topic!r} already has the handler {_origin(known)}",
                hint="Give each handler a topic of its own.",
            )
        HANDLERS[topic] = function
        return function

    return register


def _origin(function: Handler) -> str:
    return f"{function.__module__}.{getattr(function, '__qualname__', type(function).__name__)}"
