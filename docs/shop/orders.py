"""Checkout: the order, its confirmation and its invoice job commit together, or not at all."""

from decimal import Decimal

from database import one, transaction
from pages import page
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

import courriel

PRICES = {"Sencha": Decimal("12.50"), "Darjeeling": Decimal("16.00"), "Rooibos": Decimal("9.80")}

# Both halves of a double click post the same form_id, so the second finds the order of the first.
PLACE_ORDER = """
    INSERT INTO orders (user_id, product, form_id, total) VALUES (%s, %s, %s, %s)
    ON CONFLICT DO NOTHING RETURNING *
"""
FIND_ORDER = "SELECT * FROM orders WHERE user_id = %s AND product = %s AND form_id = %s"


class CardDeclinedError(Exception):
    pass


async def home(request: Request) -> Response:
    return page(request, "home", prices=PRICES, ordered=request.session.pop("ordered", None))


async def checkout(request: Request) -> Response:
    if not (user := request.user):
        return RedirectResponse("/login", 303)
    form = await request.form()
    product = str(form.get("product"))
    if product not in PRICES:
        return RedirectResponse("/", 303)
    purchase = (user.id, product, form.get("form_id"))
    try:
        async with transaction() as conn:
            if order := await one(conn, PLACE_ORDER, *purchase, PRICES[product]):
                await courriel.arender_and_enqueue(
                    conn,
                    "order_confirmation",
                    to=f"{user.name} <{user.email}>",
                    context={"name": user.name, "order": order},
                    locale=user.locale,
                )
                await courriel.aenqueue(conn, "invoice", {"order_id": order.id})
                if "decline" in form:  # where a real shop would charge the card
                    raise CardDeclinedError
            else:
                order = await one(conn, FIND_ORDER, *purchase)
    except CardDeclinedError:
        return page(request, "home", 402, prices=PRICES, declined=True)
    request.session["ordered"] = order.id
    return RedirectResponse("/", 303)


@courriel.handler("invoice")
async def send_invoice(job: courriel.Job) -> None:
    async with transaction() as conn:
        order = await one(conn, "SELECT * FROM orders WHERE id = %s", job.payload["order_id"])
        user = await one(conn, "SELECT * FROM users WHERE id = %s", order.user_id)
        invoice = f"order,product,total\n{order.id},{order.product},{order.total}\n"
        await courriel.arender_and_enqueue(
            conn,
            "invoice",
            to=f"{user.name} <{user.email}>",
            context={"name": user.name, "order": order},
            locale=user.locale,
            attachments=[courriel.Attachment(f"brume-{order.id}.csv", invoice)],
            idempotency_key=f"invoice-{order.id}",  # a job may run twice
        )
