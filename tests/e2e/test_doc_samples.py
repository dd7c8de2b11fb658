import os
import subprocess
import sys

import pytest

from tests.support.doc_samples import samples
from tests.support.processes import run_courriel
from tests.support.projects import REPOSITORY, write_file
from tests.support.relay import RecordingRelay

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
PAGES.remove(REPOSITORY / "docs/tutorial.md")  # test_firefox.py follows its steps

# Calls what a page only defines.
THEN = {
    "frameworks.md": """
from fastapi.testclient import TestClient

with TestClient(api) as client:
    assert client.post("/login-code?email=fastapi@example.com").status_code == 202
form, french = {"email": "flask@example.com"}, {"Accept-Language": "fr-CA, en;q=0.5"}
assert app.test_client().post("/forgot-password", data=form, headers=french).status_code == 202
with courriel_worker.running(drain=True):
    pass

sent = conn.execute("SELECT name, locale FROM courriel.outbox WHERE state = 'sent' ORDER BY id")
assert sent.fetchall() == [("password_reset", "en"), ("login_code", "en"), ("password_reset", "fr")]
"""
}


def run_samples(page, database_url):
    return subprocess.run(
        [sys.executable, "-m", "tests.support.doc_samples", page, THEN.get(page.name, "")],
        env=os.environ | {"COURRIEL_DATABASE_URL": database_url, "PYTHONPATH": str(REPOSITORY)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=100,
    )


@pytest.mark.parametrize("page", list(filter(samples, PAGES)), ids=lambda page: page.name)
def test_the_python_samples_run_in_a_new_project(page, database_url, monkeypatch):
    assert run_courriel("init").returncode == 0
    with RecordingRelay() as relay:
        monkeypatch.setenv("COURRIEL_SMTP_URL", relay.listen().url)
        result = run_samples(page, database_url)
    assert result.returncode == 0, result.stdout


def test_a_broken_sample_fails_at_its_line(database_url):
    page = write_file("page.md", "# Title\n\n```python\nawait aconn.commit()\ncourriel.sned\n```\n")
    result = run_samples(page, database_url)
    assert result.returncode == 1
    assert 'page.md", line 5' in result.stdout
