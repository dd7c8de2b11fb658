"""The outbox's entry in Django's admin."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.views.decorators.csrf import csrf_exempt

from courriel.django.models import Outbox
from courriel.settings import Settings
from courriel_studio.django.bridge import call_asgi


@admin.register(Outbox)
class OutboxAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Staff with `courriel.view_outbox` may read, and with `courriel.change_outbox` also act."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        # The admin view has its own CSRF token, which it checks along with the request's origin.
        view = self.admin_site.admin_view(csrf_exempt(self._serve), cacheable=True)
        view = transaction.non_atomic_requests(view)  # it has its own connection
        return [path("", view, name="courriel_outbox_changelist"), path("<path:rest>", view)]

    def _serve(self, request: HttpRequest, rest: str = "") -> HttpResponse:
        # Imported here, since that takes 150 ms which the rest of the site should not pay.
        from courriel_studio.admin import Link, User, create_admin

        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        site = self.admin_site
        home = Link(str(site.site_header), reverse("admin:index", current_app=site.name))
        user = User(request.user.get_username(), self.has_change_permission(request), home)
        prefix = request.path.removesuffix(rest).removesuffix("/")
        return call_asgi(create_admin(Settings(), authorize=lambda _: user), request, prefix)
