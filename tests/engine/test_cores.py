"""The cases run in a Python of their own, since a process with threads does not fork."""

import subprocess
import sys

import pytest

SCRIPT = """
import os, resource, signal, sys, threading
from courriel.cores import for_each_mail
from courriel.settings import Settings

os.sched_getaffinity = lambda pid: {0, 1, 2}
parent, mails, settings = os.getpid(), [str(number) for number in range(40)], Settings()

def processes(work=str, settings=settings):
    results = list(for_each_mail(lambda mail: (work(mail), os.getpid()), mails, settings))
    assert [mail for mail, _ in results] == mails
    return len({pid for _, pid in results})

def killed_in_a_fork(mail):
    if os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGKILL)
    return mail

def refusing(mail):
    if mail in ("20", "21", "22"):
        raise ValueError(mail)
    return mail

print("shared", processes())
print("killed", processes(killed_in_a_fork))
try:
    processes(refusing)
except ValueError as error:
    print("first-error", error)
try:
    os.wait()
except ChildProcessError:
    print("forks-left", 0)
limits = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
print("no-pipes", processes())
resource.setrlimit(resource.RLIMIT_NOFILE, limits)
sys.platform = "darwin"
print("macOS", processes())
sys.platform = "linux"
print("filters", processes(settings=Settings(filters=["shop.filters"])))
threading.Thread(target=threading.Event().wait, daemon=True).start()
print("threads", processes())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forks_change_neither_results_nor_errors(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stderr == ""
    assert dict(line.split() for line in done.stdout.splitlines()) == {
        "shared": "3",
        "killed": "1",
        "first-error": "20",
        "forks-left": "0",
        "no-pipes": "1",
        "macOS": "1",
        "filters": "1",
        "threads": "1",
    }
