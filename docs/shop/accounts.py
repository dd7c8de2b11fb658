"""Signing in, and a password reset that a double click or a flood of requests cannot repeat."""

import os
from datetime import timedelta
from hashlib import scrypt, sha256
from secrets import compare_digest, token_hex, token_urlsafe

from database import one, transaction
from pages import page
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

import courriel

# Never from the request's Host header, which its sender chooses.
SHOP_URL = os.environ.get("SHOP_URL", "http://127.0.0.1:8000")
RESET_LIFETIME = timedelta(minutes=30)
BY_EMAIL = "SELECT * FROM users WHERE email = lower(%s)"


def hash_password(password: str, salt: str = "") -> str:
    salt = salt or token_hex(16)
    return salt + scrypt(password.encode(), salt=salt.encode(), n=2**14, r=8, p=1).hex()


def digest(text: object) -> str:
    return sha256(str(text).encode()).hexdigest()


async def login(request: Request) -> Response:
    if request.method != "POST":
        return page(request, "login")
    form = await request.form()
    async with transaction() as conn:
        user = await one(conn, BY_EMAIL, form.get("email"))
    known = user.password_hash if user else ""
    if not compare_digest(known, hash_password(str(form.get("password")), known[:32])):
        return page(request, "login", 403, refused=True)
    request.session.update(user_id=user.id, name=user.name, locale=user.locale, staff=user.is_staff)
    return RedirectResponse("/", 303)


async def logout(request: Request) -> Response:
    request.session.clear()
    return RedirectResponse("/", 303)


async def forgot_password(request: Request) -> Response:
    if request.method != "POST":
        return page(request, "forgot", form_id=token_urlsafe())
    form = await request.form()
    async with transaction() as conn:
        if user := await one(conn, BY_EMAIL, form.get("email")):
            token = token_urlsafe()
            receipt = await courriel.arender_and_enqueue(
                conn,
                "password_reset",
                to=f"{user.name} <{user.email}>",
                context={"name": user.name, "url": f"{SHOP_URL}/reset/{token}"},
                locale=user.locale,
                # Both halves of a double click post the same form_id.
                idempotency_key=f"reset-{user.id}-{digest(form.get('form_id'))}",
                rate_limit=courriel.RateLimit(3, per=timedelta(hours=1)),
                expires_in=RESET_LIFETIME,
            )
            if receipt.outcome == "queued":
                insert = "INSERT INTO reset_tokens VALUES (%s, %s, now() + %s)"
                await conn.execute(insert, (digest(token), user.id, RESET_LIFETIME))
    # One answer for every outcome, so that it does not say who has an account.
    return page(request, "forgot", asked=True)


async def reset_password(request: Request) -> Response:
    if request.method != "POST":
        return page(request, "reset")
    password_hash = hash_password(str((await request.form())["password"]))
    async with transaction() as conn:
        find = "SELECT * FROM reset_tokens WHERE digest = %s AND expires_at > now() FOR UPDATE"
        token = await one(conn, find, digest(request.path_params["token"]))
        if not token:
            return page(request, "reset", 410, expired=True)
        await conn.execute("DELETE FROM reset_tokens WHERE user_id = %s", [token.user_id])
        update = "UPDATE users SET password_hash = %s WHERE id = %s RETURNING *"
        user = await one(conn, update, password_hash, token.user_id)
        await courriel.arender_and_enqueue(
            conn,
            "password_changed",
            to=f"{user.name} <{user.email}>",
            context={"name": user.name, "url": f"{SHOP_URL}/forgot"},
            locale=user.locale,
        )
    return page(request, "login", changed=True)
