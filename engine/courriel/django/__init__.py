"""A Django app: the mail backend, the schema, the settings and `manage.py courriel`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from courriel.django.backend import EmailBackend as EmailBackend
else:
    # The backend is imported on first use, since every process of the project imports this package.
    def __getattr__(name: str) -> object:
        if name != "EmailBackend":
            raise AttributeError(f"module 'courriel.django' has no attribute {name!r}")
        from courriel.django.backend import EmailBackend

        return EmailBackend
