"""The `--json` of every command."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


def print_json(value: object) -> None:
    def encode(item: Any) -> object:
        return item.isoformat() if isinstance(item, datetime) else asdict(item)

    click.echo(json.dumps(value, indent=2, default=encode))
