"""The child process in which `courriel worker` runs handlers."""

import json
import multiprocessing
import os
import signal
import sys
import textwrap
from pathlib import Path
from uuid import uuid4

import psutil
import pytest

from courriel_worker.queue.housekeeping import MOST_LOST_LEASES
from tests.support.processes import COURRIEL, Process, is_gone, run_courriel
from tests.support.projects import write_file
from tests.support.waiting import wait_until

PREAMBLE = """
import asyncio, multiprocessing, os, re, signal, subprocess, sys, time
from pathlib import Path
import courriel

def wait_for_file(name):
    while not Path(name).exists():
        time.sleep(0.01)
"""


def write_handlers(source):
    write_file("chores.py", PREAMBLE + textwrap.dedent(source))


def drain(outbox, **settings):
    return run_courriel("worker", "--drain", handlers="chores", **outbox.options | settings)


def start_worker(outbox, **settings):
    """In a process group of its own, as a shell starts it."""
    settings = outbox.options | {"handlers": "chores"} | settings
    variables = {f"COURRIEL_{name.upper()}": value for name, value in settings.items()}
    return Process(
        [*COURRIEL, "worker"], "courriel worker ready", env=os.environ | variables, process_group=0
    )


def job_process(worker):
    (child,) = psutil.Process(worker.pid).children()
    return child


def test_cpu_bound_handlers_hold_up_no_mail(outbox, relay):
    # The pattern never lets go of the GIL, so no thread of its process runs again.
    write_handlers("""
        @courriel.handler("crunch")
        def crunch(job):
            Path("started").touch()
            re.match("(a+)+b", "a" * 99)
    """)
    for _ in range(8):
        outbox.enqueue("crunch")
    with start_worker(outbox) as worker:
        wait_until(Path("started").exists)
        addresses = outbox.send_many(200)
        wait_until(lambda: outbox.states().get("sent") == 200)
        child = job_process(worker)
        assert child.nice() > psutil.Process(worker.pid).nice()
        worker.kill()
    assert sorted(relay.recipients) == sorted(addresses)
    if sys.platform != "linux":
        child.kill()  # only Linux can end a process whose GIL is held when its parent dies
    wait_until(lambda: is_gone(child))


def test_job_that_kills_its_process_fails_alone_and_repeats_no_mail(outbox, relay):
    write_handlers("""
        courriel.handler("poison")(lambda job: os.kill(os.getpid(), signal.SIGKILL))
        courriel.handler("innocent")(lambda job: time.sleep(0.1))
    """)
    for _ in range(3):
        outbox.enqueue("innocent")
    poison = outbox.enqueue("poison")
    addresses = outbox.send_many(300)
    done = drain(outbox, lease="1h", max_send_rate=100)
    assert done.returncode == 0, done.stderr
    assert outbox.states() == {"sent": 303, "failed": 1}
    assert sorted(relay.recipients) == sorted(addresses)
    assert outbox.row(poison).cause == "kept killing workers"
    assert outbox.attempts(poison) == ["lost"] * MOST_LOST_LEASES
    assert done.stderr.count('job_process_died how="signal 9') == MOST_LOST_LEASES


def test_job_process_that_a_handler_freezes_is_replaced(outbox):
    write_handlers("""
        @courriel.handler("crunch")
        def crunch(job):
            if not Path("started").exists():
                Path("started").touch()
                re.match("(a+)+b", "a" * 99)
    """)
    row_id = outbox.enqueue("crunch")
    assert "job_process_frozen" in drain(outbox, job_timeout="1s").stderr
    assert outbox.attempts(row_id) == ["lost", "sent"]


@pytest.mark.parametrize("seconds", [2.5, 3600], ids=["for a while", "for ever"])
def test_async_handler_that_blocks_the_loop_costs_other_jobs_no_attempt(outbox, seconds):
    write_handlers("""
        @courriel.handler("blocker")
        async def block(job):
            Path("blocked").touch()
            time.sleep(job.payload)

        @courriel.handler("innocent")
        async def wait_for_the_blocker(job):
            Path("started").touch()
            while not Path("blocked").exists():
                await asyncio.sleep(0.01)
            await asyncio.sleep(0.01)
    """)
    with start_worker(outbox, job_timeout="2s", retry_delays="1h"):
        interrupted = outbox.enqueue("innocent")
        wait_until(Path("started").exists)
        blocker = outbox.enqueue("blocker", seconds)
        wait_until(Path("blocked").exists)
        never_started = outbox.enqueue("innocent")
        outbox.wait_for(sent=2, retrying=1)
    assert outbox.row(blocker).cause == "timed out"
    assert outbox.attempts(interrupted) == outbox.attempts(never_started) == ["sent"]


def test_blocked_loop_is_reported_once_while_a_sync_job_finishes(outbox):
    write_handlers("""
        import django.db  # with no settings, as a library may import it
        from courriel_worker.jobs import runner

        runner._LOOP_PATIENCE_SECONDS = 0

        @courriel.handler("blocker")
        async def block(job):
            time.sleep(0.5)
            Path("blocked").touch()
            time.sleep(3600)

        courriel.handler("slow")(lambda job: time.sleep(3600))
    """)
    ids = [outbox.enqueue("blocker")]
    with start_worker(outbox, job_timeout="1s", retry_delays="1h") as worker:
        wait_until(Path("blocked").exists)
        ids.append(outbox.enqueue("slow"))
        outbox.wait_for(retrying=2)
    assert worker.output.count("event_loop_blocked") == 1
    assert [outbox.row(row_id).cause for row_id in ids] == ["timed out"] * 2


@pytest.mark.parametrize("ending", ["the database is back", "the worker is stopped"])
def test_job_of_a_process_that_dies_during_an_outage_is_not_lost(outbox, ending):
    write_handlers("""
        @courriel.handler("pdf")
        def make_pdf(job):
            if not Path("started").exists():
                Path("started").touch()
                time.sleep(3600)
    """)
    row_id = outbox.enqueue("pdf")
    outbox.conn.execute(
        """
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE 'the disk is full'; END $$
        """
    )
    with start_worker(outbox, lease="1h") as worker:
        wait_until(Path("started").exists)
        outbox.conn.execute(
            "CREATE TRIGGER outage BEFORE UPDATE ON courriel.outbox "
            "FOR EACH ROW EXECUTE FUNCTION refuse()"
        )
        job_process(worker).kill()
        worker.wait_for("database_error.*the disk is full")
        if ending == "the database is back":
            outbox.conn.execute("DROP FUNCTION refuse CASCADE")
            outbox.wait_for(sent=1)
            assert outbox.attempts(row_id) == ["lost", "sent"]
        else:
            assert worker.stop() == 0
            assert outbox.states() == {"sending": 1}  # until its lease ends


def test_job_process_ends_when_the_pipe_to_its_parent_closes(outbox):
    """Outside Linux, that is how it learns that its parent has died."""
    write_handlers('courriel.handler("pdf")(print)')
    ours, theirs = multiprocessing.Pipe()
    with ours, theirs:
        command = [sys.executable, "-m", "courriel_worker.jobs.child", theirs.fileno()]
        child = Process(command, pass_fds=[theirs.fileno()])
        ours.send((outbox.settings(handlers="chores"), sys.path))
        assert ours.recv() == ["pdf"]
        ours.send((uuid4(), "host:1"))
        assert ours.recv() == "alive"
    assert (child.wait(), child.output) == (1, "")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_handler_can_terminate_its_own_processes(outbox, method):
    write_handlers("""
        @courriel.handler("convert")
        def convert(job):
            context = multiprocessing.get_context(job.payload)
            for _ in range(20):
                process = context.Process(target=time.sleep, args=(3600,))
                process.start()
                process.terminate()
                process.join()
                assert process.exitcode == -signal.SIGTERM
            with context.Pool(2) as pool:
                assert pool.map(abs, [-1, -2]) == [1, 2]
    """)
    row_id = outbox.enqueue("convert", method)
    done = drain(outbox, job_timeout="30s")
    assert outbox.attempts(row_id) == ["sent"], done.stderr


@pytest.mark.parametrize("topic", ["sync", "async"])
def test_fork_that_leaves_its_handler_ends_as_a_script_would(outbox, topic):
    write_handlers("""
        @courriel.handler("sync")
        def fork(job):
            leave, status = job.payload
            if pid := os.fork():
                assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == status
            else:
                exec(leave)

        @courriel.handler("async")
        async def afork(job):
            fork(job)

        @courriel.handler("in a task")
        async def fork_in_a_task(job):
            await asyncio.wait([task := asyncio.create_task(afork(job))])
            assert not task.exception()
    """)
    ways = {"sys.exit()": 0, "sys.exit(3)": 3, "sys.exit('no')": 1, "1 / 0": 1, "pass": 0}
    ids = [outbox.enqueue(topic, way) for way in ways.items()]
    ids += [outbox.enqueue("in a task", way) for way in ways.items()]
    done = drain(outbox, job_timeout="10s", job_concurrency=1)
    assert [outbox.attempts(row_id) for row_id in ids] == [["sent"]] * len(ids), done.stderr
    assert "database_error" not in done.stderr


@pytest.mark.parametrize(
    ("number", "topic"),
    [(signal.SIGINT, "program"), (signal.SIGTERM, "program"), (signal.SIGTERM, "plain")],
    ids=["Ctrl-C", "SIGTERM to the group", "SIGTERM to each process"],
)
def test_stop_signal_lets_jobs_finish_and_repeats_nothing(outbox, number, topic):
    write_handlers("""
        @courriel.handler("program")
        def run_program(job):
            script = "touch started; until [ -e finish ]; do sleep 0.01; done"
            subprocess.run(["sh", "-c", script], check=True)

        @courriel.handler("plain")
        def plain(job):
            Path("started").touch()
            wait_for_file("finish")
    """)
    row_id = outbox.enqueue(topic)
    with start_worker(outbox) as worker:
        wait_until(Path("started").exists)
        child = job_process(worker)
        if topic == "plain":
            child.send_signal(number)
        os.killpg(worker.pid, number)
        worker.wait_for("stopping")
        Path("finish").touch()
        assert worker.wait() == 0
    assert (outbox.attempts(row_id), is_gone(child)) == (["sent"], True)
    assert " error " not in worker.output
    assert "Traceback" not in worker.output


def test_drain_waits_for_what_handlers_enqueue(outbox, relay):
    write_handlers("""
        import psycopg

        @courriel.handler("countdown")
        def countdown(job):
            time.sleep(0.1)
            with psycopg.connect(os.environ["COURRIEL_DATABASE_URL"]) as conn:
                if job.payload:
                    courriel.enqueue(conn, "countdown", job.payload - 1)
                else:
                    to, context = "zoe@example.com", {"name": "Zoé"}
                    courriel.render_and_enqueue(conn, "hello", to=to, context=context)
    """)
    outbox.enqueue("countdown", 3)
    assert drain(outbox).returncode == 0
    assert (outbox.states(), relay.recipients) == ({"sent": 5}, ["zoe@example.com"])


def test_worker_shows_as_one_and_only_its_child_imports_handlers(outbox):
    write_handlers("""
        Path(f"imported by {os.getpid()}").touch()
        courriel.handler("pdf")(print)
    """)
    outbox.enqueue("pdf")
    with start_worker(outbox) as worker:
        outbox.wait_for(sent=1)
        stats = json.loads(run_courriel("outbox", "stats", "--json", **outbox.options).stdout)
        assert list(Path().glob("imported by *")) == [
            Path(f"imported by {job_process(worker).pid}")
        ]
    assert [(each["sends_mail"], each["topics"]) for each in stats["workers"]] == [(True, ["pdf"])]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("1 / 0", "cannot import 'chores': ZeroDivisionError: division by zero"),
        ("os._exit(7)", "importing chores ended the job process, with exit status 7"),
    ],
)
def test_module_that_cannot_be_imported_ends_the_worker_in_one_line(outbox, source, said):
    write_handlers(source)
    done = run_courriel("worker", handlers="chores", **outbox.options)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert said in line


BREAKS_ITS_OWN_MODULE = """
    assert not Path("broken").exists()

    @courriel.handler("deploy")
    def deploy(job):
        if not Path("mended").exists():
            Path("broken").touch()
            os._exit(1)
"""


def test_mail_goes_on_while_the_job_process_cannot_restart(outbox):
    write_handlers(BREAKS_ITS_OWN_MODULE)
    outbox.enqueue("deploy")
    with start_worker(outbox) as worker:
        worker.wait_for("job_process_cannot_start.*AssertionError")
        outbox.send()
        outbox.wait_for(sent=1, queued=1)
        Path("mended").touch()
        Path("broken").unlink()
        outbox.wait_for(sent=2)


def test_drain_gives_up_when_the_job_process_cannot_restart(outbox):
    write_handlers(BREAKS_ITS_OWN_MODULE)
    outbox.enqueue("deploy")
    done = drain(outbox)
    assert done.returncode == 1
    assert "gave up draining: cannot import 'chores'" in done.stderr


def test_stop_does_not_wait_for_a_module_that_hangs_as_it_is_imported_again(outbox):
    write_handlers("""
        if Path("broken").exists():
            Path("importing").touch()
            time.sleep(3600)

        @courriel.handler("deploy")
        def deploy(job):
            Path("broken").touch()
            os._exit(1)
    """)
    outbox.enqueue("deploy")
    with start_worker(outbox) as worker:
        wait_until(Path("importing").exists)
        child = job_process(worker)
        assert worker.stop() == 0
    assert not child.is_running()
