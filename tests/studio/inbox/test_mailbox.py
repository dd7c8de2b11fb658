from courriel_studio.inbox import mailbox
from courriel_studio.inbox.mailbox import Mailbox


def test_the_inbox_keeps_the_newest_mails_across_restarts(tmp_path, monkeypatch):
    monkeypatch.setattr(mailbox, "MAILS_KEPT", 2)
    for subject in "abc":
        Mailbox(tmp_path).add(["zoe@example.com"], subject, subject.encode())

    inbox = Mailbox(tmp_path)
    assert [inbox.data(arrival.id) for arrival in inbox.arrivals()] == [b"c", b"b"]
    assert len(list(tmp_path.iterdir())) == 4
    assert inbox.data(1) is None


def test_a_damaged_summary_hides_only_its_own_mail(tmp_path):
    inbox = Mailbox(tmp_path)
    for subject in "ab":
        inbox.add(["zoe@example.com"], subject, b"")
    min(tmp_path.glob("*.json")).write_text("")
    assert [arrival.subject for arrival in inbox.arrivals()] == ["b"]
