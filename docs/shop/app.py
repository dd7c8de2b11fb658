"""The shop's routes, with courriel's admin view behind the shop's own login."""

from secrets import token_urlsafe

import accounts
import orders
from sessions import SessionUser
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

import courriel
from courriel_studio.admin import User, create_admin


def staff_only(request: Request) -> User | Response | None:
    if not request.user:
        return RedirectResponse("/login", 303)
    return User(request.user.name, can_act=True) if request.user.is_staff else None


courriel.check()  # a broken mail stops the start-up, and not a checkout

app = Starlette(
    routes=[
        Route("/", orders.home),
        Route("/checkout", orders.checkout, methods=["POST"]),
        Route("/login", accounts.login, methods=["GET", "POST"]),
        Route("/logout", accounts.logout, methods=["POST"]),
        Route("/forgot", accounts.forgot_password, methods=["GET", "POST"]),
        Route("/reset/{token}", accounts.reset_password, methods=["GET", "POST"]),
        Mount("/admin", create_admin(authorize=staff_only)),
        Mount("/static", StaticFiles(directory="static")),
    ],
    middleware=[
        Middleware(SessionMiddleware, secret_key=token_urlsafe()),
        Middleware(AuthenticationMiddleware, backend=SessionUser()),
    ],
)
