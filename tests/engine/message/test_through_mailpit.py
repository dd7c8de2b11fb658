"""The awkward cases, read back by a parser that shares no code with Python's."""

import smtplib

from courriel.mail import InlineImage
from courriel.message.attachments import Attachment
from tests.support.messages import build

SUBJECT = "Zoé 🎉  votre commande n°\xa04821 =?utf-8?q?x?= a été expédiée à l’adresse indiquée"
NAME = "Éléonore-Françoise de La Tour d’Auvergne, présidente-directrice générale déléguée"
TEXT = f"{'é' * 5000}\n.\n..\nFrom here on \n"
HTML = f'<p>{"x" * 5000}</p>\n.\n<img src="cid:logo@courriel">'
UNSUBSCRIBE = f"https://shop.example/u?token={'a' * 200}"
FILES = {
    "reçu été.csv": "é;à\r\n1;2\n3;4\r".encode(),
    f"{'relevé détaillé ' * 8}🎉.bin": bytes(range(256)),
    "plain name; 100%.pdf": b"%PDF",
}


def test_mailpit_reads_back_what_was_written(mailpit):
    message = build(
        SUBJECT,
        HTML,
        TEXT,
        images=(InlineImage("logo@courriel", "logo.png", "image/png", b"\x89PNG\r\n"),),
        to=[f"{NAME} <zoe@exämple.fr>", 'Martin, "Al" <al@shop.test>'],
        bcc="audit@example.com",
        attachments=[Attachment(*file) for file in FILES.items()],
        headers={"List-Unsubscribe": f"<{UNSUBSCRIBE}>"},
    )
    with smtplib.SMTP("127.0.0.1", mailpit.smtp_port, local_hostname="localhost") as smtp:
        smtp.sendmail(message.sender, message.recipients, message.data)
    (found,) = mailpit.wait_for(1)

    def content(part):
        return mailpit.api.get(f"v1/message/{found['ID']}/part/{part['PartID']}").content

    assert found["Subject"] == SUBJECT
    assert found["To"] == [
        {"Name": NAME, "Address": "zoe@xn--exmple-cua.fr"},
        {"Name": 'Martin, "Al"', "Address": "al@shop.test"},
    ]
    assert found["Bcc"] == [{"Name": "", "Address": "audit@example.com"}]
    assert found["Text"] == TEXT.replace("\n", "\r\n")
    assert found["HTML"] == HTML.replace("\n", "\r\n")
    assert found["ListUnsubscribe"]["Links"] == [UNSUBSCRIBE]
    assert {part["FileName"]: content(part) for part in found["Attachments"]} == FILES
    assert [(part["ContentID"], content(part)) for part in found["Inline"]] == [
        ("logo@courriel", b"\x89PNG\r\n")
    ]
