import json

import pytest
from click.testing import CliRunner

from courriel.cli import main
from courriel.outbox.database import connect
from courriel_worker.operations.actions import Operator
from tests.support.projects import write_mail


@pytest.fixture
def operator(database_url):
    with connect(database_url) as conn:
        yield Operator(conn, "Camille", "development")


@pytest.fixture
def run(outbox):
    write_mail("hello", text="Hello {{ name }}", sample={"name": "Zoé"})

    def run(*arguments, status=0, input=None, **settings):
        values = outbox.options | settings
        variables = {f"COURRIEL_{name.upper()}": value for name, value in values.items()}
        result = CliRunner(env=variables, catch_exceptions=False).invoke(
            main, [str(argument) for argument in arguments], input=input
        )
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run
