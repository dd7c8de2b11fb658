import fcntl
import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import psycopg
import pytest

from courriel import CourrielError
from courriel_studio.postgres import PrivatePostgres, programs
from courriel_studio.postgres.account import Account
from tests.support.processes import Process, is_gone
from tests.support.projects import write_file
from tests.support.waiting import wait_until

HOLDER = """
import sys, time
from courriel_studio.postgres import PrivatePostgres
with PrivatePostgres(sys.argv[1]) as server:
    print("ready", server.socket_folder, flush=True)
    time.sleep(100)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Deep, oddly named, and closed to other users, so that root has to move the data."""
    folder = tmp_path_factory.mktemp("private") / ("l'été à 100% " * 9) / "postgres"
    with PrivatePostgres(folder) as server, psycopg.connect(server.url) as conn:
        conn.execute("CREATE TABLE kept AS SELECT 'Zoé' AS name")
    yield folder
    shutil.rmtree(data_of(folder).parent)


def data_of(folder):
    return next(folder.glob("moved/data"), folder / "data").resolve()


def ask(server, query="SELECT name FROM kept"):
    with psycopg.connect(server.url) as conn:
        return conn.execute(query).fetchone()[0]


def test_server_is_private_keeps_its_data_and_tidies_up(folder, monkeypatch):
    monkeypatch.setenv("PGPORT", "1")
    with PrivatePostgres(folder) as server:
        assert ask(server, "SHOW listen_addresses") == ""
        assert server.socket_folder.stat().st_mode & 0o777 == 0o700
        started = ask(server, "SELECT pg_postmaster_start_time()")
        server.restart()
        assert ask(server, "SELECT pg_postmaster_start_time()") > started
        assert ask(server) == "Zoé"
    assert not server.socket_folder.exists()
    assert not (data_of(folder) / "postmaster.pid").exists()


def test_server_stops_when_its_parent_is_killed(folder):
    with Process([sys.executable, "-c", HOLDER, folder], ready="ready") as holder:
        family = psutil.Process(holder.pid).children(recursive=True)
        assert "postgres" in [process.name() for process in family]
        holder.kill()
    wait_until(lambda: all(map(is_gone, family)))
    assert not Path(holder.output.split()[1]).exists()


def test_server_left_behind_without_its_supervisor_is_replaced(folder):
    with Process([sys.executable, "-c", HOLDER, folder], ready="ready") as holder:
        for process in psutil.Process(holder.pid).children(recursive=True):
            if process.name() != "postgres":
                process.send_signal(signal.SIGKILL)
        holder.kill()
    with PrivatePostgres(folder) as server:
        assert ask(server) == "Zoé"
    shutil.rmtree(holder.output.split()[1])


def test_stale_pid_file_and_loose_permissions_do_not_stop_it(folder):
    (data_of(folder) / "postmaster.pid").write_text(f"{os.getpid()}\nready\n")
    data_of(folder).chmod(0o755)
    with PrivatePostgres(folder) as server:
        assert ask(server) == "Zoé"


def test_second_studio_on_one_folder_is_refused_and_harms_nothing(folder):
    with PrivatePostgres(folder) as server:
        with pytest.raises(CourrielError, match="another studio"), PrivatePostgres(folder):
            pass
        assert ask(server) == "Zoé"


def test_an_earlier_server_that_does_not_stop_is_named(folder, monkeypatch):
    monkeypatch.setattr("courriel_studio.postgres.server._PATIENCE_SECONDS", -1)
    with (folder / "server.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(CourrielError, match="does not stop"), PrivatePostgres(folder):
            pass


def test_folder_of_another_version_is_named_and_kept(folder):
    version = data_of(folder) / "PG_VERSION"
    original = version.read_text()
    version.write_text("12\n")
    with pytest.raises(CourrielError, match="PostgreSQL 12 made"), PrivatePostgres(folder):
        pass
    assert version.read_text() == "12\n"
    version.write_text(original)


def test_server_that_cannot_start_says_why(folder):
    with pytest.raises(CourrielError, match="no_such"), PrivatePostgres(folder, {"no_such": "1"}):
        pass


def test_the_newest_programs_are_chosen_and_a_failed_initdb_says_why(monkeypatch):
    monkeypatch.delenv(programs.CHOICE_VARIABLE, raising=False)
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)  # as root, another user runs these programs
        for major in (13, 99, 14):
            scripts = {"postgres": f"echo '(PostgreSQL) {major}.1'", "initdb": f"echo {major} >&2"}
            for program, script in scripts.items():
                path = write_file(Path(name, str(major), program), f"#!/bin/sh\n{script}; exit 1")
                path.chmod(0o755)
                path.parent.chmod(0o755)
        monkeypatch.setattr(programs, "_USUAL_PLACES", [f"{name[1:]}/*"])
        assert 13 not in [each.major for each in programs.installed_programs()]
        with pytest.raises(CourrielError, match="database: 99"), PrivatePostgres(Path(name, "db")):
            pass


def test_missing_programs_say_what_to_install(tmp_path, monkeypatch):
    monkeypatch.delenv(programs.CHOICE_VARIABLE, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "_USUAL_PLACES", ())
    monkeypatch.setattr(programs, "VENV_PROGRAMS", tmp_path)
    with pytest.raises(CourrielError, match="apt install postgresql"), PrivatePostgres(tmp_path):
        pass


def test_wrong_choice_of_programs_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv(programs.CHOICE_VARIABLE, str(tmp_path))
    with pytest.raises(CourrielError, match=programs.CHOICE_VARIABLE), PrivatePostgres(tmp_path):
        pass


def test_programs_that_the_servers_account_cannot_reach_are_named(tmp_path, monkeypatch):
    for program in ("postgres", "initdb"):
        write_file(tmp_path / program, "#!/bin/sh\necho '(PostgreSQL) 99.1'; exit 1").chmod(0o755)
    monkeypatch.setenv(programs.CHOICE_VARIABLE, str(tmp_path))
    # Only root runs the server under another account, which a test's folder is closed to.
    cause = "cannot enter" if os.geteuid() == 0 else "database"
    with pytest.raises(CourrielError, match=cause), PrivatePostgres(tmp_path / "db"):
        pass


def test_an_ordinary_user_runs_the_server_and_root_looks_for_another_account(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    child = Account.for_server().spawn(["id", "-u"], stdout=subprocess.PIPE)
    assert int(child.communicate()[0]) == os.getuid()

    users = {"nobody": pwd.getpwnam("nobody")}
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(pwd, "getpwnam", users.__getitem__)
    assert Account.for_server().name == "nobody"
    users.clear()
    with pytest.raises(CourrielError, match="ordinary user"):
        Account.for_server()
