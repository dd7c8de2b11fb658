"""A model with no table, which gives the outbox its permissions and its place in the admin."""

from django.db import models


class _NoRows(models.Manager["Outbox"]):
    """Never queries the missing table, since `dumpdata` and the like read every model."""

    def get_queryset(self) -> models.QuerySet["Outbox"]:
        return super().get_queryset().none()


class Outbox(models.Model):
    objects = _NoRows()

    class Meta:
        managed = False
        base_manager_name = "objects"
        default_permissions = ("view", "change")
        verbose_name_plural = "outbox"
