"""Small projects on disk."""

import json
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]


def mjml(content):
    """A whole document around the content of one `mj-text`."""
    return (
        "<mjml><mj-body><mj-section><mj-column>\n"
        f"<mj-text>{content}</mj-text>\n"
        "</mj-column></mj-section></mj-body></mjml>\n"
    )


def write_file(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_mail(name="hello", *, subject="Hello", text="Hello", body=None, sample=None, root="."):
    """Write a mail under `root`/templates and return its folder.

    `body` is the whole of body.mjml; by default it shows `text`.
    """
    folder = Path(root, "templates", name).resolve()
    write_file(folder / "subject.txt", subject)
    write_file(folder / "body.txt", text)
    write_file(folder / "body.mjml", mjml(text) if body is None else body)
    write_file(folder / "samples" / "default.json", json.dumps(sample or {}))
    return folder
