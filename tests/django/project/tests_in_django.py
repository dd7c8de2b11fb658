"""Run by `manage.py test`, in the project that tests/django/conftest.py makes."""

import gc
import io
import logging
import pickle
import re
import weakref
from contextlib import redirect_stderr, suppress
from importlib import import_module
from pathlib import Path
from unittest import mock

import allauth
from allauth.account.adapter import get_adapter
from allauth.core.context import request_context
from asgiref.sync import sync_to_async
from django.conf import global_settings, settings
from django.contrib.auth.models import Permission, User
from django.core import checks, mail
from django.core.management import CommandError, call_command
from django.db import connection, connections, transaction
from django.test import (
    AsyncClient,
    Client,
    RequestFactory,
    TestCase,
    TransactionTestCase,
    modify_settings,
    override_settings,
)
from django.views.debug import ExceptionReporter
from psycopg.conninfo import conninfo_to_dict

import courriel
from courriel.django import EmailBackend, conf
from courriel.outbox.schema import LATEST_VERSION
from courriel.testing import read_outbox
from courriel_worker.jobs import load_handlers

BACKEND = "courriel.django.EmailBackend"
real_backend = override_settings(
    **{"MAILERS": {"default": {"BACKEND": BACKEND}}}
    if hasattr(settings, "MAILERS")
    else {"EMAIL_BACKEND": BACKEND}
)


def with_courriel(**values):
    return override_settings(COURRIEL=settings.COURRIEL | values)


def message(to="zoe@example.com", **more):
    return mail.EmailMessage("Hello", "Héllo", to=[to], **more)


def send_code(conn=connection, **options):
    context = {"code": "482913", "valid_minutes": 10}
    options.setdefault("to", "zoe@example.com")
    return courriel.render_and_enqueue(conn, "login_code", context=context, **options)


class BackendTests(TestCase):
    def test_the_envelope_is_djangos_and_not_the_headers(self):
        email = mail.EmailMessage(
            "Hello",
            "Héllo",
            "bounces@example.com",
            bcc=["Zoé <zoe@example.com>"],
            headers={"To": "list@example.com", "From": "Acme <hello@example.com>"},
        )
        assert EmailBackend().send_messages([email, mail.EmailMessage("To no one")]) == 1
        [sent] = read_outbox(connection).mails
        assert sent.recipients == ("zoe@example.com",)
        assert sent.message["Message-ID"].endswith("@example.com>")
        assert (sent.message["From"], sent.message["Bcc"]) == ("Acme <hello@example.com>", None)

    def test_the_apps_own_from_and_message_id_stay(self):
        headers = {"From": "al@example.com", "Message-ID": "<7@shop.example>"}
        EmailBackend().send_messages([message(from_email="root@localhost", headers=headers)])
        [sent] = read_outbox(connection).mails
        assert {name: sent.message[name] for name in headers} == headers

    def test_options_and_the_receipt_ride_on_the_message(self):
        emails = [message(), message()]
        for email in emails:
            email.courriel_options = {"name": "welcome", "idempotency_key": "7"}
        assert EmailBackend().send_messages(emails) == 2
        assert [email.courriel_receipt.outcome for email in emails] == ["queued", "duplicate"]
        read_outbox(connection).assert_sent("welcome", text="Héllo")

    def test_a_bad_mail_raises_or_in_silence_is_logged_and_spares_the_others(self):
        emails = [message("zoe@"), message()]
        with self.assertRaisesMessage(ValueError, "zoe@"):
            EmailBackend().send_messages(emails)
        with self.assertLogs("courriel.django", "ERROR"):
            assert EmailBackend(fail_silently=True).send_messages(emails) == 1

    def test_a_silent_failure_of_the_database_leaves_the_transaction_usable(self):
        with connection.cursor() as cursor:
            cursor.execute("ALTER SCHEMA courriel RENAME TO elsewhere")
        with self.assertLogs("courriel.django", "ERROR"):
            assert EmailBackend(fail_silently=True).send_messages([message()]) == 0
        assert User.objects.count() == 0

    @real_backend
    def test_a_report_goes_to_standard_error_when_the_database_is_down(self):
        nowhere = {"HOST": str(settings.BASE_DIR), "PORT": "1"}  # a folder with no socket in it
        client, errors = Client(raise_request_exception=False), io.StringIO()
        client.cookies["basket"] = "a private value"
        handlers = logging.getLogger("django").handlers
        with (
            mock.patch.dict(connection.settings_dict, nowhere),
            mock.patch.object(logging.getLogger("courriel"), "handlers", handlers),
            redirect_stderr(errors),
        ):
            assert client.get("/crash/").status_code == 500
        assert "cannot reach PostgreSQL" in errors.getvalue()
        assert "the till is jammed" in errors.getvalue()
        assert "a private value" not in errors.getvalue()

    @real_backend
    @with_courriel(allowed_recipients=["qa@example.com"])
    def test_a_report_that_no_admin_may_get_goes_to_standard_error(self):
        with redirect_stderr(io.StringIO()) as errors:
            mail.mail_admins("Low on ink", "The printer has stopped.")
        assert "The printer has stopped." in errors.getvalue()

    @real_backend
    def test_mail_to_managers_who_are_the_admins_is_rolled_back(self):
        with self.settings(MANAGERS=settings.ADMINS), transaction.atomic():
            mail.mail_managers("New order", "Number 7")
            read_outbox(connection).assert_sent("message", subject="New order")
            transaction.set_rollback(True)
        read_outbox(connection).assert_not_sent(subject="New order")


class TransactionTests(TransactionTestCase):
    def test_a_test_leaves_no_row_and_no_key(self):
        assert send_code(idempotency_key="once").outcome == "queued"
        call_command("flush", interactive=False, verbosity=0)  # as after each such test
        assert send_code(idempotency_key="once").outcome == "queued"
        assert len(read_outbox(connection).mails) == 1

    def test_migrate_restores_a_schema_whose_migration_is_on_record(self):
        with connection.cursor() as cursor:
            cursor.execute("DROP SCHEMA courriel CASCADE")
        call_command("migrate", verbosity=0)
        with suppress(KeyError), transaction.atomic():
            send_code()
            raise KeyError
        assert read_outbox(connection).mails == []

    def test_the_admin_lets_staff_read_or_act_by_their_permissions(self):
        row, base = send_code().id, "/admin/courriel/outbox"
        client = Client(enforce_csrf_checks=True)
        assert client.get(f"{base}/").url.startswith("/admin/login/")
        staff = User.objects.create(username="sam", is_staff=True)
        client.force_login(staff)
        assert client.get(f"{base}/rows/{row}").status_code == 403

        staff.user_permissions.add(Permission.objects.get(codename="view_outbox"))
        assert f'href="{base}/"' in client.get("/admin/").text
        assert "zoe@example.com" in client.get(f"{base}/rows/{row}").text
        assert "text/css" in client.get(f"{base}/static/shell/tokens.css")["Content-Type"]

        def cancel(token, **headers):
            form = {"csrf_token": token}
            return client.post(f"{base}/rows/{row}/cancel", form, headers=headers)

        token = client.cookies["courriel_csrf"].value
        assert cancel(token).status_code == 403
        staff.user_permissions.add(Permission.objects.get(codename="change_outbox"))
        assert cancel("").status_code == 403
        assert cancel(token, Origin="https://elsewhere.example").status_code == 403
        done = cancel(token, Origin="http://testserver")
        assert done.status_code == 303
        assert re.search("[Cc]ancel.*sam", client.get(done["Location"]).text, re.DOTALL)

    async def test_the_admin_answers_under_asgi(self):
        client = AsyncClient()
        await client.aforce_login(await User.objects.acreate(is_staff=True, is_superuser=True))
        await sync_to_async(send_code)()
        page = await client.get("/admin/courriel/outbox/rows?q=zoe%40example.com")
        assert "login_code" in page.text


class MailOutboxTests(TestCase):
    databases = ("default", "other")

    def test_a_queued_mail_reads_as_djangos_own_do(self):
        files = [courriel.Attachment("a.pdf", b"%PDF")]
        for _ in range(2):
            send_code(bcc="al@example.com", attachments=files, locale="fr", idempotency_key="1")
        [sent] = mail.outbox
        assert (sent.to, sent.bcc) == (["zoe@example.com"], ["al@example.com"])
        assert sent.from_email == settings.DEFAULT_FROM_EMAIL
        assert "connexion" in sent.subject
        assert sent.body_contains("482913")
        assert sent.attachments == [("a.pdf", b"%PDF", "application/pdf")]

    @with_courriel(database="other")
    def test_on_sqlite_mails_and_keys_are_kept_in_memory(self):
        receipts = [send_code(connections["other"], idempotency_key="1") for _ in range(2)]
        assert [receipt.outcome for receipt in receipts] == ["queued", "duplicate"]
        assert (len(mail.outbox), read_outbox(connection).mails) == (1, [])

    @real_backend
    @with_courriel(database="other")
    def test_on_sqlite_a_report_is_kept_too(self):
        mail.mail_admins("Low on ink", "The printer has stopped.")
        assert [sent.to for sent in mail.outbox] == [["ops@example.com"]]

    @with_courriel(database="other")
    def test_outside_tests_sqlite_is_refused_and_no_mail_is_kept_in_memory(self):
        self.addCleanup(setattr, mail, "outbox", mail.outbox)
        del mail.outbox
        with self.assertRaisesMessage(courriel.CourrielError, "PostgreSQL"):
            send_code(connections["other"])

    @modify_settings(INSTALLED_APPS={"append": "django.contrib.humanize"})
    def test_a_mail_shows_once_after_a_test_has_changed_the_installed_apps(self):
        send_code()
        assert len(mail.outbox) == 1

    @with_courriel(templates="none")
    def test_with_no_mail_for_it_allauth_sends_its_own(self):
        with request_context(RequestFactory().get("/")):
            get_adapter().send_mail("account/email/login_code", "z@example.com", {"code": "KX4"})
        [sent] = mail.outbox
        assert "KX4" in sent.body
        assert not hasattr(sent, "courriel_name")

    def test_every_mail_of_allauth_gets_the_layout(self):
        folder = Path(allauth.__file__).with_name("templates")
        names = [path.relative_to(folder).as_posix() for path in folder.rglob("*_subject.txt")]
        link = "https://shop.example/k7"
        context = {
            "user": User(username="<b>zoe"),
            "activate_url": link,
            "password_reset_url": link,
        }
        with request_context(RequestFactory().get("/")):
            for name in names:
                get_adapter().send_mail(name.removesuffix("_subject.txt"), "z@example.com", context)
        assert len(mail.outbox) == len(names) > 15
        for sent in mail.outbox:
            html = sent.alternatives[0].content
            assert "Any questions?" in html
            assert "<b>zoe" not in html
            assert "Hello from" not in html


class SettingsTests(TestCase):
    def test_the_database_and_the_root_are_djangos(self):
        ours = courriel.Settings()
        assert conninfo_to_dict(ours.database_url)["dbname"].startswith("test_")
        assert ours.templates == settings.BASE_DIR / "mails"

    @override_settings(DEFAULT_FROM_EMAIL=global_settings.DEFAULT_FROM_EMAIL)
    def test_no_setting_is_needed_and_djangos_placeholder_is_no_sender(self):
        del settings.COURRIEL
        conf.hide_secrets()
        assert courriel.Settings().sender != settings.DEFAULT_FROM_EMAIL

    @with_courriel(handlers="shop.jobs")
    def test_handlers_load_in_a_process_that_has_set_django_up(self):
        assert list(load_handlers(courriel.Settings())) == ["count"]

    def test_migrate_installs_the_schema_inside_a_transaction_too(self):
        with connection.cursor() as cursor:
            cursor.execute("DROP SCHEMA courriel CASCADE")
        call_command("migrate", "courriel", verbosity=0)
        assert send_code().outcome == "queued"

    def test_any_name_and_password_survive_in_the_url(self):
        options = {"sslmode": "require", "pool": True, "assume_role": "the shop"}
        odd = {"NAME": "a/b?", "USER": "é@", "PASSWORD": "p@:/ %", "HOST": "::1", "PORT": 6432}
        with mock.patch.dict(connection.settings_dict, odd, OPTIONS=options):
            assert conninfo_to_dict(conf.database_url(connection)) == {
                "dbname": "a/b?",
                "user": "é@",
                "password": "p@:/ %",
                "host": "::1",
                "port": "6432",
                "sslmode": "require",
                "options": r"-c role=the\ shop",
            }

    def test_checks_name_what_is_wrong(self):
        for values, expected in [
            ({}, []),
            ({"tempaltes": "x"}, ["courriel.E001"]),
            ({"database": "defualt"}, ["courriel.E001"]),
            ({"database_url": "postgresql:///another"}, ["courriel.W001"]),
            ({"database_url": "not a URL"}, ["courriel.W001"]),
            ({"database_url": f"postgresql:///{connection.settings_dict['NAME']}"}, []),
        ]:
            with with_courriel(**values):
                assert [each.id for each in checks.run_checks(tags=["courriel"])] == expected

    def test_deployment_checks_name_what_is_wrong(self):
        for values, expected in [
            ({}, ["courriel.W003"]),
            ({"environment": "production"}, []),
            ({"environment": "production", "database": "other"}, ["courriel.W002"]),
            ({"handlers": 7}, ["courriel.E001"]),
        ]:
            with with_courriel(**values), self.settings(DEBUG=True):
                found = checks.run_checks(tags=["courriel"], include_deployment_checks=True)
                assert [each.id for each in found] == expected

    def test_a_wrong_setting_says_where_django_has_it(self):
        with with_courriel(lease=5), self.assertRaisesMessage(ValueError, 'COURRIEL["lease"]'):
            courriel.Settings()
        with self.settings(COURRIEL=[]), self.assertRaisesMessage(ValueError, "is not a dict"):
            courriel.Settings()

    @with_courriel(smtp_url="smtp://shop:hunter2@127.0.0.1", hook_secrets={"dsn": "me:hunter2"})
    def test_error_reports_hold_no_secret(self):
        conf.hide_secrets()
        report = ExceptionReporter(None, None, None, None)
        assert "hunter2" not in report.get_traceback_text() + report.get_traceback_html()
        assert "hunter2" in courriel.Settings().smtp_url
        assert b"django" not in pickle.dumps(courriel.Settings().hook_secrets)

    def test_the_migrations_are_up_to_date(self):
        call_command("makemigrations", "courriel", check=True, verbosity=0)
        call_command("dumpdata", "courriel", all=True, stdout=io.StringIO())
        folder = Path(import_module("courriel.django.migrations").__file__).parent
        assert list(folder.glob(f"*_schema_{LATEST_VERSION}.py"))

    def test_call_command_leaves_the_apps_garbage_collection_alone(self):
        thresholds, request = gc.get_threshold(), RequestFactory().get("/")
        request.itself = request
        watched = weakref.ref(request)
        with self.assertRaisesMessage(CommandError, "git"):
            call_command("courriel", "diff", "no-such-revision")
        del request
        gc.collect()
        assert (watched(), gc.get_threshold()) == (None, thresholds)

    def test_call_command_runs_a_command_and_raises_for_its_failure(self):
        call_command("courriel", "i18n", "update", stdout=io.StringIO())
        call_command("courriel", "i18n", "status", "--json", stdout=(output := io.StringIO()))
        assert '"missing": 0' in output.getvalue()
        with self.assertRaisesMessage(CommandError, "Did you mean 'login_code'"):
            call_command("courriel", "render", "login_cod")
        with (
            with_courriel(templates="broken"),
            self.assertRaisesMessage(CommandError, "courriel check failed"),
        ):
            (settings.BASE_DIR / "broken/hello").mkdir(parents=True)
            (settings.BASE_DIR / "broken/hello/subject.txt").write_text("{{ name")
            call_command("courriel", "check", stdout=io.StringIO())
