"""`courriel worker`"""

import signal
import threading

import click

from courriel.settings import Settings
from courriel_worker.jobs import JobProcess
from courriel_worker.logs import log_to_stderr
from courriel_worker.worker import Worker


@click.command()
@click.option("--drain", is_flag=True, help="Exit when nothing is due.")
@click.option("--port", type=click.IntRange(0, 65535), help="Serve /health and /metrics here.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address for --port.")
def worker(drain: bool, port: int | None, host: str) -> None:
    """Send the outbox's mails and run its jobs.

    Run as many as you like, on any hosts. SIGTERM or Ctrl-C lets what is on the wire finish; a
    second one ends the worker at once.
    """
    settings = Settings()
    log_to_stderr(as_json=settings.log_format == "json")
    job_process = None
    if settings.handlers:
        job_process = click.get_current_context().with_resource(JobProcess(settings))
    running = Worker(settings, job_process)
    ready = "courriel worker ready"
    if port is not None:
        # This import takes 30 ms, with Prometheus's client.
        from courriel_worker.monitoring.probes import ProbeServer

        server = ProbeServer(host, port, running.status)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        ready += f" at {server.url}"

    def on_signal(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        # The signal may have interrupted code that holds a lock which `stop` needs, hence a thread.
        threading.Thread(target=running.stop).start()

    signal.signal(signal.SIGTERM, on_signal)
    signal.signal(signal.SIGINT, on_signal)
    running.run(drain=drain, on_ready=lambda: click.echo(ready))
