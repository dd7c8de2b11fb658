"""Run the shop on a private PostgreSQL, with the studio as its worker and its inbox."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import click
import uvicorn

from courriel_studio.postgres import PrivatePostgres


@click.command(help=__doc__)
@click.option("--port", default=8000, help="The shop's port.")
def main(port: int) -> None:
    os.chdir(Path(__file__).parent)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as on Ctrl+C
    with PrivatePostgres(Path(".courriel/postgres")) as postgres:
        os.environ.update(COURRIEL_DATABASE_URL=postgres.url, SHOP_URL=f"http://127.0.0.1:{port}")
        subprocess.run([sys.executable, "seed.py"], check=True)
        studio = subprocess.Popen([sys.executable, "-m", "courriel", "studio"])
        try:
            uvicorn.run("app:app", port=port, access_log=False)
        finally:
            studio.terminate()
            studio.wait()


if __name__ == "__main__":
    main()
