"""Connecting courriel to Django, once the project's apps are loaded."""

import sys

from django.apps import AppConfig
from django.core import checks
from django.core.signals import setting_changed
from django.db.models.signals import post_migrate

from courriel.django import conf, mail_outbox, schema
from courriel.django.checks import check_deployment, check_settings
from courriel.outbox.store import observers
from courriel.settings.sources import gatherers


class CourrielConfig(AppConfig):
    name = "courriel.django"
    label = "courriel"
    verbose_name = "courriel"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        post_migrate.connect(schema.after_migrate, sender=self)
        if conf.GATHERER in gatherers:  # Django calls this again if a test changes INSTALLED_APPS
            return
        gatherers.append(conf.GATHERER)
        conf.hide_secrets()
        checks.register(check_settings, "courriel")
        checks.register(check_deployment, "courriel", deploy=True)
        observers.append(mail_outbox.show)
        setting_changed.connect(_follow_settings)
        _follow_settings("COURRIEL")


def _follow_settings(setting: str, **_: object) -> None:
    """Drop the default mailer, so that `override_settings` affects courriel's functions."""
    if setting in conf.DJANGO_SETTINGS:
        if mailer := sys.modules.get("courriel.mailer"):  # importing it would take 100 ms
            mailer.default_mailer.cache_clear()
        mail_outbox.choose_stand_in()
