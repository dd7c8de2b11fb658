import os
import subprocess
import sys

import pytest

from tests.support.doc_samples import samples
from tests.support.processes import run_courriel
from tests.support.projects import REPOSITORY, write_file

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]

# Calls what a page only defines.
THEN = {
    "sending.md": """
from courriel.testing import read_outbox
from fastapi.testclient import TestClient

with TestClient(app) as client:
    assert client.post("/login-code?email=fastapi@example.com").status_code == 202
read_outbox(conn).assert_sent("login_code", to="fastapi@example.com")

conn.execute("DROP SCHEMA courriel CASCADE")
conn.commit()
with connection.schema_editor() as editor:
    Migration("courriel", "shop").apply(migrations.state.ProjectState(), editor)
send_reset_link(user, url)
read_outbox(conn).assert_sent("password_reset", locale="en")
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
def test_the_python_samples_run_in_a_new_project(page, database_url):
    assert run_courriel("init").returncode == 0
    result = run_samples(page, database_url)
    assert result.returncode == 0, result.stdout


def test_a_broken_sample_fails_at_its_line(database_url):
    page = write_file("page.md", "# Title\n\n```python\nawait aconn.commit()\ncourriel.sned\n```\n")
    result = run_samples(page, database_url)
    assert result.returncode == 1
    assert 'page.md", line 5' in result.stdout
