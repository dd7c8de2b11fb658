import csv
import io
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import CourrielError
from courriel_worker.suppressions.exports import MAX_FILE_BYTES, read_export
from courriel_worker.suppressions.records import (
    NewSuppression,
    SuppressionType,
    find_suppressions,
    lift,
    suppress,
)

ZOE = "zoe@example.com"


def stops(conn, mailing_list=None, environment="development", address="Zoe@example.com"):
    sql = "SELECT courriel.suppression_reason(%s, %s, %s)"
    return conn.execute(sql, [environment, address, mailing_list]).fetchone()[0] is not None


def test_each_reason_stops_its_own_mail_in_its_own_environment(conn):
    for reason, its_list, stopped in [
        (SuppressionType.BLOCKED, "", [None, "digest", "news"]),
        (SuppressionType.BOUNCED, "", [None, "digest", "news"]),
        (SuppressionType.COMPLAINED, "", ["digest", "news"]),
        (SuppressionType.UNSUBSCRIBED, "", ["digest", "news"]),
        (SuppressionType.UNSUBSCRIBED, "digest", ["digest"]),
    ]:
        suppress(conn, "development", [NewSuppression(reason, ZOE, None, its_list)], by="test")
        assert [name for name in (None, "digest", "news") if stops(conn, name)] == stopped
        assert not stops(conn, "digest", "production")
        conn.rollback()


def test_a_bounce_lapses_and_a_late_one_does_not_undo_a_lift(conn):
    def bounce(days_ago):
        at = datetime.now(UTC) - timedelta(days=days_ago)
        new = NewSuppression(SuppressionType.BOUNCED, ZOE, happened_at=at)
        return suppress(conn, "development", [new, new], by="test")

    conn.autocommit = True
    bounce(31)
    assert not stops(conn)
    assert (bounce(29), bounce(2), bounce(40)) == (1, 0, 0)
    [found] = find_suppressions(conn, "development")
    assert found.until > datetime.now(UTC) + timedelta(days=27)
    assert [lift(conn, "development", [found.id], by="Camille") for _ in "12"] == [1, 0]
    assert (bounce(1), stops(conn)) == (0, False)
    assert (bounce(0), stops(conn)) == (1, True)


def test_the_commands_record_who_and_why_and_keep_what_the_person_chose(run):
    assert "now blocked" in run("suppressions", "add", f"Zoé <{ZOE}>", "--why=asked by phone")
    assert "already blocked" in run("suppressions", "add", ZOE.upper())
    run("suppressions", "add", ZOE, "--list=digest")
    assert "is not valid" in run("suppressions", "add", "zoe", status=1)
    for no_list in ("--list=", "--list= digest"):
        assert "1 to 64" in run("suppressions", "add", "marie@example.com", no_list, status=1)
    assert "asked by phone" in run("suppressions", "list")

    said = run("suppressions", "remove", ZOE, "--why=a mistake")
    assert said.endswith("blocked. Still in force: unsubscribed from digest.\n")
    [left] = run("suppressions", "list", ZOE, "--json")
    assert (left["address"], left["mailing_list"]) == (ZOE, "digest")
    assert "a mistake" in run("suppressions", "list", "--all", "--type=blocked")
    run("suppressions", "remove", ZOE)
    assert run("suppressions", "list", "--json") == []
    assert "No suppression matches" in run("suppressions", "list")


def test_an_import_takes_the_good_rows_names_the_bad_and_leaves_a_lift_alone(run):
    Path("list.csv").write_text(f"email\n{ZOE}\nnot an address\n\nmarie@example.com\n")
    said = run("suppressions", "import", "list.csv", status=1)
    assert "Read 2 blocked. Added 2." in said
    assert "list.csv:3: the address 'not an address' is not valid" in said
    run("suppressions", "remove", ZOE)
    assert "Added 0." in run("suppressions", "import", "list.csv", status=1)
    Path("list.csv").write_text(f"email,reason\n{ZOE},softBounce")
    assert "Left out 1: soft bounces" in run("suppressions", "import", "list.csv")


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.csv", "{}", "blocked"),
        ("a.csv", "{},BOUNCE", "bounced"),
        ("a.csv", "EmailAddress,Reason,LastUpdateTime\n{},COMPLAINT,2030-01-31", "complained"),
        ("a.csv", "Email Address,SuppressionReason,Origin\n{},HardBounce,Recipient", "bounced"),
        ("a.csv", "Email,Reason,Origin\n{},ManualSuppression,Recipient", "unsubscribed"),
        ("a.csv", "Email,Reason,Origin\n{},ManualSuppression,Customer", "blocked"),
        ("a.csv", "senderEmail;email;reason\nus@example.com;{};contactFlaggedAsSpam", "complained"),
        ("a.csv", "email;reason\n{};unsubscribedViaEmail", "unsubscribed"),
        ("a.csv", "email;reason\n{};softBounce", None),
        ("a.csv", "address,code,error\n{},550,no such mailbox here", "bounced"),
        ("a.csv", 'status,reason,email\n5.1.1,"550 5.1.1 unknown, sorry",{}', "bounced"),
        ("a.csv", "status,reason,email\n5.7.1,550 5.7.1 we think this is spam,{}", None),
        ("a.csv", "status,reason,email\n5.7.1,550 5.7.1 spam,{}", None),
        ("a.csv", "status,reason,email\n5.2.2,552 mailbox full,{}", None),
        ("suppression_blocks.csv", "status,reason,email\n550,550 not from your network,{}", None),
        ("suppression_spam_reports.csv", "ip,email,created\n192.0.2.1,{},1", "complained"),
        ("Unsubscribes.csv", "address,tags\n{},*", "unsubscribed"),
        ("microsoft.csv", "email\n{}", "blocked"),
        ("bounces.csv", "sep=;\nOur list, by date\n\nName;E-mail\nZoé;{};\n;", "bounced"),
    ],
)
def test_an_export_says_why_by_its_rows_or_its_name(name, text, reason):
    export = read_export(text.format(ZOE).encode("cp1252"), Path(name))
    read = [(each.address, each.reason) for each in export.suppressions]
    assert read == ([(ZOE, reason)] if reason else [])
    assert (export.passing, export.unreadable) == (0 if reason else 1, {})


@given(
    names=st.lists(st.text(' ,;\t"\néa@'), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;\t"),
    newline=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_way_to_save_a_sheet_gives_the_same_addresses(
    names, delimiter, newline, encoding, quoting
):
    addresses = [f"user{number}@example.com" for number in range(len(names))]
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator=newline, quoting=quoting)
    writer.writerows([("Name", "EMAIL"), *zip(names, addresses, strict=True)])
    export = read_export(out.getvalue().encode(encoding), Path("a.csv"))
    assert [each.address for each in export.suppressions] == addresses


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no column of addresses"),
        (b"name\nZoe", "no column of addresses"),
        (f"email\n{ZOE}".encode("utf-16"), "Save it as CSV UTF-8"),
        (f"us@example.com,{ZOE}".encode(), "several columns"),
        (f'email,name\n{ZOE},"Zoe\nmarie@example.com,Marie'.encode(), "never closed"),
    ],
)
def test_a_file_that_is_not_a_list_is_refused_with_its_cause(data, message):
    with pytest.raises(CourrielError, match=message):
        read_export(data, Path("a.csv"))


def test_a_reply_with_no_code_in_a_file_of_blocks_suppresses_no_one():
    rows = b"email,reason\na@example.com,Your IP is listed by Spamhaus\nb@example.com,Hard bounce\n"
    export = read_export(rows, Path("suppression_blocks.csv"))
    assert ([each.address for each in export.suppressions], export.passing) == (
        ["b@example.com"],
        1,
    )


def test_an_unsubscribe_from_a_list_that_no_mail_can_have_is_not_imported():
    rows = f"email,mailing_list\n{ZOE},digest\n{ZOE},{'x' * 65}".encode()
    export = read_export(rows, Path("unsubscribes.csv"))
    assert [each.mailing_list for each in export.suppressions] == ["digest"]
    assert "1 to 64" in export.unreadable[3]


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(CourrielError, match="over 50 MiB"):
        read_export(bytes(MAX_FILE_BYTES + 1), Path("a.csv"))
