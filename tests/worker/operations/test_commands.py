import os
import re
import subprocess
from datetime import UTC, datetime

import click

from tests.support.events import tell
from tests.support.holds import hold
from tests.support.processes import COURRIEL


def test_list_and_show_tell_each_recipients_fate(outbox, relay, run):
    relay.on_rcpt = {"gone@example.com": "550 5.1.1 [bold]unknown"}.get
    row_id = outbox.send(["zoe@example.com", "gone@example.com"])
    outbox.drain()
    outbox.send("later@example.com")

    [_, line] = run("outbox", "list", "gone@example.com").splitlines()
    assert "(1 missed)" in line
    assert line.endswith("550 5.1.1 [bold]unknown")
    assert "add --before 2" in run("outbox", "list", "--limit=1")
    assert [row["id"] for row in run("outbox", "list", "--state=SENT", "--json")] == [row_id]
    assert run("outbox", "list", "--until=2001-01-01") == "No row matches.\n"
    assert "gone@example.com  refused" in run("outbox", "show", row_id)
    shown = run("outbox", "show", row_id, "--json")
    assert (shown["state"], [each["outcome"] for each in shown["attempts"]]) == ("sent", ["sent"])


def test_list_names_who_lacks_the_mail_or_who_was_looked_for(outbox, relay, run):
    relay.on_rcpt = {"gone@example.com": "550 5.1.1 unknown"}.get
    outbox.send(["zoe@example.com", "gone@example.com", "marie@example.com"])
    outbox.drain()
    assert "gone@example.com +2" in run("outbox", "list")
    assert "marie@example.com +2" in run("outbox", "list", "Marie@example.com")
    assert "such as 'marie@example.com'" in run("outbox", "list", "marie")


def test_list_gives_a_long_error_one_line_of_a_narrow_terminal(outbox, relay, run, monkeypatch):
    relay.on_rcpt = lambda _: "550 5.1.1 " + "no such user " * 30
    outbox.send()
    outbox.drain()
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    [_, line, error] = click.unstyle(run("outbox", "list")).splitlines()
    assert "zoe@example.com" in line
    assert error.startswith("    550 5.1.1 no such user")
    assert (len(error), error[-1]) == (80, "…")


def test_stats_check_is_silent_until_a_row_is_overdue(outbox, run):
    outbox.send()
    assert run("outbox", "stats", "--check") == ""
    outbox.conn.execute("UPDATE courriel.outbox SET due_at = now() - interval '1 hour'")
    assert "No worker runs" in run("outbox", "stats", "--check", status=1)
    stats = run("outbox", "stats", "--json")
    assert (stats["queued"], stats["failed"]) == (1, 0)
    assert stats["oldest_due_seconds"] >= 3600
    assert "oldest due  60m" in run("outbox", "stats")


def test_actions_are_recorded_under_the_users_name(outbox, run, monkeypatch):
    monkeypatch.setenv("SUDO_USER", "camille")
    row_id = outbox.send()
    run("outbox", "cancel", row_id)
    assert "already cancelled" in run("outbox", "cancel", row_id, status=1)
    run("outbox", "resend", row_id)
    assert run("outbox", "forget", "zoe@example.com", "--json")["erased"] == 1
    assert "erased" in run("outbox", "resend", row_id, status=1)
    actions = run("outbox", "show", row_id, "--json")["actions"]
    assert [each["action"] for each in actions] == ["cancel", "resend", "cancel", "forget"]
    assert all(each["actor"].startswith("camille on ") for each in actions)


def test_a_user_with_no_name_can_still_act(outbox, run, monkeypatch):
    for name in ("SUDO_USER", "LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(os, "getuid", lambda: 1_234_567)  # as a container may be given
    run("outbox", "cancel", row_id := outbox.send())
    [action] = run("outbox", "show", row_id, "--json")["actions"]
    assert action["actor"].startswith("someone on ")


def test_forget_asks_first_on_a_terminal(outbox):
    outbox.send()
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    done = subprocess.run(
        [*COURRIEL, "outbox", "forget", "zoe@example.com"],
        env=os.environ | {"COURRIEL_DATABASE_URL": outbox.options["database_url"]},
        stdin=terminal,
        capture_output=True,
        text=True,
    )
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, outbox.states()) == (1, {"queued": 1})
    assert "Erase this person's data for good? [y/N]" in done.stderr


def test_show_marks_the_events_of_a_copy_that_was_sent_before(outbox, run):
    row_id = outbox.send()
    outbox.drain()
    tell(outbox, "soft_bounced", row_id)
    run("outbox", "resend", row_id, "--to=zoe@example.com")
    outbox.drain()
    tell(outbox, "delivered", row_id)
    shown = run("outbox", "show", row_id)
    assert "soft_bounced (earlier copy)" in shown
    assert re.search(r"^ *delivered  ", shown, re.MULTILINE)


def test_bulk_resend_gives_the_count_and_waits_for_a_yes(outbox, relay, run):
    relay.on_rcpt = lambda _: "550 5.1.1 unknown"
    outbox.send_many(2)
    outbox.drain()
    assert "Resend 2 rows?" in run("outbox", "resend", "--cause=550 5.1.1", input="n\n", status=1)
    assert outbox.states() == {"failed": 2}
    run("outbox", "resend", "--cause=550 5.1.1", input="y\n")
    assert outbox.states() == {"queued": 2}


def test_list_finds_scheduled_held_and_partly_refused_rows_and_a_senders(outbox, relay, run):
    relay.on_rcpt = {"gone@example.com": "550 5.1.1 unknown"}.get
    outbox.send()
    partly = outbox.send(["zoe@example.com", "gone@example.com"])
    outbox.drain()
    scheduled = outbox.send(send_at=datetime(2099, 1, 31, tzinfo=UTC))
    hold(outbox, held := outbox.send())
    tenants = outbox.send(sender="Brume <Hello@brume.example>")

    for option, row_id, words in [
        ("--refused", partly, "(1 missed)"),
        ("--scheduled", scheduled, "scheduled for 2099-01-31 00:00:00"),
        ("--held", held, "held"),
        ("--sender=hello@BRUME.example", tenants, "queued"),
    ]:
        assert [row["id"] for row in run("outbox", "list", option, "--json")] == [row_id]
        assert words in run("outbox", "list", option)
    assert "only one" in run("outbox", "list", "--held", "--refused", status=2)
    stats = run("outbox", "stats")
    assert "sent, with a recipient refused  1" in stats
    assert "held (among the queued)  1" in stats

    relay.on_rcpt = {}.get
    run("outbox", "resend", partly, "--to=gone@example.com")
    fates = run("outbox", "show", partly, "--json")["fates"]
    assert [each["fate"] for each in fates.values()] == ["accepted", "waiting"]


def test_resend_says_first_that_the_app_has_used_the_key_again(outbox, relay, run):
    relay.on_rcpt = lambda _: "550 5.1.1 unknown"
    failed = outbox.send(idempotency_key="invoice-1")
    outbox.drain()
    later = outbox.send(idempotency_key="invoice-1")
    for answer in ("n\n", ""):
        assert f"for row {later} (queued)" in run(
            "outbox", "resend", failed, input=answer, status=1
        )
    assert outbox.row(failed).state == "failed"
    assert run("outbox", "resend", failed, "--yes", "--json") == {"id": failed, "state": "queued"}


def test_doctor_names_stranded_rows_and_adopt_frees_them(outbox, run):
    outbox.send(settings={"environment": "staging"})
    assert "courriel outbox adopt staging" in run("doctor", status=1)
    assert "queued in staging" in run("outbox", "list")
    assert run("outbox", "adopt", "staging") == "Moved 1 row to development.\n"
    outbox.drain()
    assert outbox.states() == {"sent": 1}


def test_bad_input_gets_one_clear_line(run, empty_database_url):
    for arguments, settings, expected in [
        (["show", 10**30], {}, "there is no row"),
        (["list", "--state=snet"], {}, "not a state"),
        (["list", "\udcff"], {}, "refused"),
        (["forget", "marie"], {}, "not valid"),
        (["adopt", "development"], {}, "already"),
        (["resend", "--cause=none"], {}, "no dead letter"),
        (["stats"], {"database_url": ""}, "database_url is not set"),
        (["stats"], {"database_url": empty_database_url}, "courriel migrate"),
    ]:
        [line] = run("outbox", *arguments, status=1, **settings).splitlines()
        assert expected in line


def test_arguments_that_do_not_go_together_are_refused(run):
    for arguments, expected in [
        (["resend"], "Give either"),
        (["resend", "--cause=x", "--to=zoe@example.com"], "--to goes with an ID"),
        (["sned"], "No such command"),
    ]:
        assert expected in run("outbox", *arguments, status=2)


def test_commands_say_what_they_left_out(outbox, relay, run):
    relay.on_rcpt = lambda _: "550 5.1.1 unknown"
    for address in ("marie@example.com", "zoe@example.com"):
        outbox.send(address)
    outbox.drain()
    job = outbox.enqueue("crm", {"email": "marie@example.com"})
    assert f"the address: {job}." in run("outbox", "forget", "marie@example.com", status=1)
    assert "again. Left out 1:" in run("outbox", "resend", "--cause=550 5.1.1", "--yes")

    outbox.conn.execute(
        "UPDATE courriel.outbox SET state = 'sending', lease_until = now() WHERE id = 2"
    )
    assert "0 rows. Left out 1" in run("outbox", "cancel", "--sender=shop@example.com")
    assert run("outbox", "cancel", "--sender=other@example.com") == "Cancelled 0 rows.\n"

    for environment in ("development", "staging"):
        outbox.send(idempotency_key="once", settings={"environment": environment})
    assert "Cancelled 1 whose idempotency key" in run("outbox", "adopt", "staging")


def test_a_tag_or_a_sender_chooses_the_mails_to_list_resend_and_cancel(outbox, relay, run):
    def ids(*options):
        return [row["id"] for row in run("outbox", "list", "--json", *options)]

    brume = {"tenant": "brume", "plan": "a=b"}
    relay.on_rcpt = {"gone@example.com": "550 5.1.1 unknown"}.get
    sent, failed = (outbox.send(to, tags=brume) for to in ("zoe@example.com", "gone@example.com"))
    other = outbox.send("gone@example.com", tags={"tenant": "Brume"}, sender="news@example.com")
    outbox.drain()
    staged = outbox.send(tags=brume, settings={"environment": "staging"})

    assert ids("--tag=tenant=brume") == [staged, failed, sent]
    assert ids("--tag=tenant=brume", "--tag=plan=a=b", "--state=failed") == [failed]
    assert ids("--tag=tenant=brume", f"--before={failed}") == [sent]
    assert ids("--tag=tenant=Brume", "gone@example.com") == [other]
    assert "Write it as KEY=VALUE" in run("outbox", "cancel", "--tag=brume", status=1)
    assert "Give either" in run("outbox", "cancel", "--sender=", status=2)

    assert run("outbox", "resend", "--tag=tenant=brume", "--yes", "--json")["resent"] == 1
    assert run("outbox", "resend", "--sender=NEWS@example.com", "--yes", "--json")["resent"] == 1
    assert run("outbox", "cancel", "--tag=tenant=brume", "--json")["cancelled"] == 1
    states = [outbox.row(each).state for each in (sent, failed, other, staged)]
    assert states == ["sent", "cancelled", "queued", "queued"]
