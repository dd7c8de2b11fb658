"""Signing in, and a password reset that a double click or a flood of requests cannot repeat."""

import os
from datetime import timedelta
from hashlib import scrypt
from secrets import compare_digest, token_hex, token_urlsafe

from database import one, transaction
from pages import page
from sessions import digest, end_session, start_session
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

import courriel

# Links never use the request's Host header, since its sender can choose that.
SHOP_URL = os.environ.get("SHOP_URL", "http://127.0.0.1:8000")
RESET_LIFETIME = timedelta(minutes=30)
BY_EMAIL = "SELECT * FROM users WHERE email = lower(%s)"
DEAD_LINKS = "SELECT count(*) AS links FROM reset_tokens WHERE user_id = %s AND expires_at <= now()"


def hash_password(password: str, salt: str = "") -> str:
    salt = salt or token_hex(16)
    return salt + scrypt(password.encode(), salt=salt.encode(), n=2**14, r=8, p=1).hex()


async def login(request: Request) -> Response:
    if request.method != "POST":
        return page(request, "login")
    form = await request.form()
    async with transaction() as conn:
        user = await one(conn, BY_EMAIL, form.get("email"))
    known = user.password_hash if user else ""
    if not compare_digest(known, hash_password(str(form.get("password")), known[:32])):
        return page(request, "login", 403, refused=True)
    await start_session(request, user.id)
    return RedirectResponse("/", 303)


async def logout(request: Request) -> Response:
    await end_session(request)
    return RedirectResponse("/", 303)


async def forgot_password(request: Request) -> Response:
    if request.method != "POST":
        return page(request, "forgot")
    form = await request.form()
    async with transaction() as conn:
        if user := await one(conn, BY_EMAIL, form.get("email")):
            token, dead = token_urlsafe(), await one(conn, DEAD_LINKS, user.id)
            receipt = await courriel.arender_and_enqueue(
                conn,
                "password_reset",
                to=f"{user.name} <{user.email}>",
                context={"name": user.name, "url": f"{SHOP_URL}/reset/{token}"},
                locale=user.locale,
                # Both halves of a double click post the same form_id. So does a reload, which must
                # get a new link once the first has expired or been used.
                idempotency_key=f"reset-{user.id}-{dead.links}-{digest(form.get('form_id'))}",
                # A longer period could turn away someone whose links have all expired.
                rate_limit=courriel.RateLimit(3, per=RESET_LIFETIME),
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
    form = await request.form()
    password_hash, form_id = hash_password(str(form["password"])), form.get("form_id")
    link = digest(request.path_params["token"])
    async with transaction() as conn:
        find = "SELECT *, expires_at > clock_timestamp() AS live FROM reset_tokens"
        token = await one(conn, f"{find} WHERE digest = %s FOR UPDATE", link)
        if token and form_id and token.used_by_form == form_id:  # a double click
            return page(request, "login", changed=True)
        if not token or not token.live:
            return page(request, "reset", 410, expired=True)
        use = "UPDATE reset_tokens SET expires_at = now(), used_by_form = %s WHERE user_id = %s"
        await conn.execute(use, (form_id, token.user_id))
        await conn.execute("DELETE FROM sessions WHERE user_id = %s", [token.user_id])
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
