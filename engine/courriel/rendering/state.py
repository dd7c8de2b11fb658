"""What differs from one render to the next.

It lives in a context variable, so that one compiled template serves every locale and thread.
"""

from contextvars import ContextVar
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from courriel.files import Files
from courriel.i18n.translator import Translator
from courriel.mail import InlineImage
from courriel.rendering.limits import Budget


@dataclass(frozen=True, slots=True)
class RenderState:
    files: Files
    translator: Translator
    timezone: ZoneInfo
    budget: Budget = field(default_factory=Budget)
    images: dict[str, InlineImage] = field(default_factory=dict)


current: ContextVar[RenderState] = ContextVar("courriel_render")
