"""Sessions are rows, so that signing out also ends every copy of the cookie."""

from hashlib import sha256
from secrets import token_urlsafe
from typing import Any

from database import one, transaction
from starlette.authentication import AuthCredentials, AuthenticationBackend
from starlette.requests import HTTPConnection, Request


def digest(text: object) -> str:
    return sha256(str(text).encode()).hexdigest()


class SessionUser(AuthenticationBackend):
    """Sets `request.user` to the row of whoever is signed in, or to None."""

    async def authenticate(self, request: HTTPConnection) -> tuple[AuthCredentials, Any]:
        if "token" not in request.session:
            return AuthCredentials(), None
        find = "SELECT users.* FROM sessions JOIN users ON id = user_id WHERE digest = %s"
        async with transaction() as conn:
            return AuthCredentials(), await one(conn, find, digest(request.session["token"]))


async def start_session(request: Request, user_id: int) -> None:
    await end_session(request)
    token = request.session["token"] = token_urlsafe()
    async with transaction() as conn:
        await conn.execute("INSERT INTO sessions VALUES (%s, %s)", (digest(token), user_id))


async def end_session(request: Request) -> None:
    token = request.session.get("token")
    request.session.clear()
    async with transaction() as conn:
        await conn.execute("DELETE FROM sessions WHERE digest = %s", [digest(token)])
