"""Transactional e-mail: render three files, and enqueue the mail in your own transaction."""

from courriel.errors import (
    CourrielError,
    MessageError,
    PermanentError,
    SettingsError,
    TemplateError,
)

__all__ = ["CourrielError", "MessageError", "PermanentError", "SettingsError", "TemplateError"]
