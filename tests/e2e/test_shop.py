"""The example shop in Chromium, with a real worker process and Mailpit as its relay."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import psycopg
import pytest
from playwright.sync_api import expect

from courriel.testing import read_outbox
from tests.support.clicks import double_click
from tests.support.mailpit import running_mailpit
from tests.support.processes import Process, free_port, run_courriel, start_courriel
from tests.support.projects import REPOSITORY
from tests.support.waiting import wait_until

CONFIRMATION = "Votre commande n°\xa0{} est confirmée"
INVOICE = "Votre facture pour la commande n°\xa0{}"


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_shop(_isolated):
    ignored = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(REPOSITORY / "docs/shop", ".", ignore=ignored, dirs_exist_ok=True)


@pytest.fixture
def shop(database_url):
    """Its URL. It is told of no relay, so no request can wait for one."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    env = os.environ | {"COURRIEL_DATABASE_URL": database_url, "SHOP_URL": url}
    subprocess.run([sys.executable, "seed.py"], env=env, check=True)
    command = [sys.executable, "-m", "uvicorn", "app:app", "--port", port]
    with Process(command, ready="Uvicorn running", env=env):
        yield url


@pytest.fixture
def worker(database_url, mailpit):
    with start_courriel("worker", database_url=database_url, smtp_url=mailpit.smtp_url) as process:
        yield process


def sign_in(page, shop, email="zoe@example.com", password="tea"):
    page.goto(f"{shop}/login")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{shop}/")


def buy(page, number):
    page.get_by_role("button", name="Acheter").first.click()
    expect(page.get_by_role("status")).to_have_text(CONFIRMATION.format(number))


def scalar(database_url, query):
    with psycopg.connect(database_url) as conn:
        return conn.execute(query).fetchone()[0]


def delivered(database_url, mailpit):
    """Every mail, once the outbox has nothing more to send."""
    unsent = "SELECT count(*) FROM courriel.outbox WHERE state <> 'sent'"
    wait_until(lambda: scalar(database_url, unsent) == 0)
    return mailpit.wait_for(0)


def test_a_double_click_sends_one_link_that_changes_the_password(
    page, shop, worker, mailpit, database_url
):
    page.goto(f"{shop}/forgot")
    double_click(page.get_by_role("button", name="Send me a link"), database_url, "courriel.keys")
    expect(page.get_by_role("status")).to_contain_text("a link is on its way")

    (reset,) = delivered(database_url, mailpit)
    assert reset["Subject"] == "Réinitialiser votre mot de passe"
    page.goto(str(mailpit.api.base_url.join(f"/view/{reset['ID']}.html")))
    link = page.get_by_role("link", name="Choisir un nouveau mot de passe").get_attribute("href")
    page.goto(link)
    page.get_by_label("Password").fill("oolong")
    double_click(page.get_by_role("button", name="Save"), database_url, "reset_tokens")
    expect(page.get_by_role("status")).to_have_text("Your password was changed")

    _, changed = delivered(database_url, mailpit)
    assert changed["To"] == [{"Name": "Zoé", "Address": "zoe@example.com"}]
    assert changed["Subject"] == "Votre mot de passe a été modifié"
    for body in (changed["Text"], changed["HTML"]):
        assert "Bonjour Zoé," in body
        assert "Votre compte a un nouveau mot de passe." in body
    assert httpx.post(link, data={"password": "again"}, trust_env=False).status_code == 410
    sign_in(page, shop, password="oolong")


def test_a_flood_of_reset_requests_sends_three_mails_and_tells_nothing(shop, conn):
    forms = [{"email": "zoe@example.com", "form_id": number} for number in range(5)]
    forms.append({"email": "nobody@example.com", "form_id": 0})
    with httpx.Client(base_url=shop, trust_env=False, timeout=30) as client:
        answers = {client.post("/forgot", data=form).raise_for_status().text for form in forms}
    assert len(answers) == 1
    assert len(read_outbox(conn).mails) == 3


def test_asking_again_once_a_link_has_expired_or_served_sends_a_new_one(shop, conn):
    def ask():
        client.post("/forgot", data={"email": "zoe@example.com", "form_id": "reloaded"})
        return re.search(r"/reset/[\w-]+", read_outbox(conn).mails[-1].text)[0]

    def use(link):
        return client.post(link, data={"password": "oolong"}).status_code

    with httpx.Client(base_url=shop, trust_env=False, timeout=30) as client:
        expired = ask()
        conn.execute("UPDATE reset_tokens SET expires_at = now()")
        conn.commit()
        assert [use(expired), use(ask()), use(ask())] == [410, 200, 200]


def test_the_limit_on_reset_links_lapses_no_later_than_the_links(shop, conn):
    httpx.post(f"{shop}/forgot", data={"email": "zoe@example.com"}, trust_env=False, timeout=30)
    query = "SELECT period, expires_at - created_at FROM courriel.rate_limits, courriel.outbox"
    [(period, lifetime)] = conn.execute(query)
    assert period <= lifetime


def test_a_double_click_on_buy_places_one_order_and_the_next_click_another(
    page, shop, conn, database_url
):
    sign_in(page, shop)
    double_click(page.get_by_role("button", name="Acheter").first, database_url, "orders")
    expect(page.get_by_role("status")).to_contain_text("est confirmée")
    [(number,)] = conn.execute("SELECT id FROM orders")
    expect(page.get_by_role("status")).to_have_text(CONFIRMATION.format(number))
    assert len(read_outbox(conn).mails) == 1

    page.go_back()
    page.get_by_role("button", name="Acheter").first.click()
    wait_until(lambda: len(read_outbox(conn).mails) == 2)


@pytest.mark.parametrize("ending", ["sign out", "new password"])
def test_a_copied_cookie_is_refused_once_its_session_has_ended(shop, conn, ending):
    with httpx.Client(base_url=shop, trust_env=False, timeout=30) as client:
        client.post("/login", data={"email": "staff@example.com", "password": "tea"})
        copy = dict(client.cookies)
        assert client.get("/admin/").status_code == 200
        if ending == "sign out":
            client.post("/logout")
        else:
            client.post("/forgot", data={"email": "staff@example.com"})
            link = re.search(r"/reset/[\w-]+", read_outbox(conn).mails[0].text)[0]
            client.post(link, data={"password": "oolong"})
        client.cookies = copy
        for response in (client.get("/admin/"), client.post("/checkout")):
            assert response.headers["location"] == "/login"


def test_only_a_checkout_that_commits_sends_mail(page, shop, worker, mailpit, database_url):
    page.expected_errors.append("status of 402")
    sign_in(page, shop)
    page.get_by_label("carte qui sera refusée").check()
    page.get_by_role("button", name="Acheter").first.click()
    expect(page.get_by_role("alert")).to_contain_text("Votre carte a été refusée")
    assert scalar(database_url, "SELECT count(*) FROM courriel.outbox") == 0

    buy(page, 4822)
    assert scalar(database_url, "SELECT min(id) FROM courriel.outbox") == 3  # two rolled back
    mails = {mail["Subject"]: mail for mail in delivered(database_url, mailpit)}
    assert len(mailpit.messages()) == 2
    assert "Vous avez réglé 12,50\xa0€." in mails[CONFIRMATION.format(4822)]["Text"]
    assert mails[INVOICE.format(4822)]["Attachments"][0]["FileName"] == "brume-4822.csv"


def test_checkout_goes_on_while_the_relay_is_stopped_and_its_mail_arrives_later(
    page, shop, database_url
):
    port = free_port()
    smtp_url = f"smtp+insecure://127.0.0.1:{port}"
    with start_courriel("worker", database_url=database_url, smtp_url=smtp_url):
        sign_in(page, shop)
        with running_mailpit(Path.cwd(), smtp_port=port) as mailpit:
            buy(page, 4821)
            assert len(delivered(database_url, mailpit)) == 2

        buy(page, 4822)
        paused = "SELECT paused_reason FROM courriel.workers"
        wait_until(lambda: scalar(database_url, paused))

        with running_mailpit(Path.cwd(), smtp_port=port) as mailpit:
            subjects = [mail["Subject"] for mail in delivered(database_url, mailpit)]
    assert sorted(subjects) == [
        subject.format(number) for subject in (CONFIRMATION, INVOICE) for number in (4821, 4822)
    ]


def test_the_admin_is_behind_the_shops_own_login(page, shop):
    page.expected_errors.append("status of 403")
    page.goto(f"{shop}/admin/rows")
    assert page.url == f"{shop}/login"

    sign_in(page, shop)
    buy(page, 4821)
    assert page.goto(f"{shop}/admin/rows").status == 403

    page.context.clear_cookies()
    sign_in(page, shop, "staff@example.com")
    page.get_by_role("link", name="Outbox").click()
    page.wait_for_url(f"{shop}/admin/")
    page.goto(f"{shop}/admin/rows")
    expect(page.get_by_role("row").filter(has_text="order_confirmation")).to_be_visible()


def test_one_command_runs_the_shop_a_worker_and_an_inbox(page):
    port = free_port()
    with Process([sys.executable, "run.py", "--port", port], ready="Uvicorn running") as process:
        studio = process.url
        sign_in(page, f"http://127.0.0.1:{port}")
        buy(page, 4821)
        page.goto(f"{studio}/inbox")
        expect(page.get_by_text(INVOICE.format(4821)).first).to_be_visible()
        page.close()  # or it would report the studio's end as an error
    with pytest.raises(httpx.ConnectError):
        httpx.get(studio, trust_env=False)


def test_the_shops_mails_pass_every_check_and_leave_its_catalog_as_it_is():
    catalog = Path("locales/fr/LC_MESSAGES/messages.po")
    before = catalog.read_text()
    assert run_courriel("i18n", "update").returncode == 0
    assert catalog.read_text() == before
    assert "html/home.html" in before
    result = run_courriel("check", "--format", "github")
    assert result.returncode == 0
    assert "::" not in result.stdout
