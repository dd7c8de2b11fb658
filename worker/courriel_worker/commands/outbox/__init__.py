"""`courriel outbox`"""

import click

from courriel_worker.commands.outbox import acting, reading


@click.group(commands=[*reading.COMMANDS, *acting.COMMANDS])
def outbox() -> None:
    """Look into the outbox, and act on it. Subjects, bodies and payloads are never shown."""
