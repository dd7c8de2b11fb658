"""Install, inside the virtual environment, those of the named programs that the machine lacks.

Usage: python -m scripts.install_programs NAME...
"""

import asyncio
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from courriel.errors import CourrielError
from courriel_studio.postgres.programs import CHOICE_VARIABLE, VENV_PROGRAMS, installed_programs
from tests.support.programs import locate

CONDA_PACKAGES = {
    "node24": "nodejs=24",
    "postgresql": "postgresql",
    "mailpit": "mailpit",
    "msgfmt": "gettext-tools",
}
# We found neither on conda-forge. For each: its path, and the Debian packages that hold its files.
DEBIAN_PROGRAMS = {
    "pgbouncer": ("usr/sbin/pgbouncer", ["pgbouncer"]),
    "chromium": ("usr/lib/chromium/chromium", ["chromium", "chromium-common"]),
}


def is_installed(name: str) -> bool:
    if name == "node24":  # for the benchmarks; the machine's own may be older
        return (VENV_PROGRAMS / name / "bin/node").exists()
    if name != "postgresql":
        return locate(name) is not None
    try:
        return bool(installed_programs())
    except CourrielError as error:
        if os.environ.get(CHOICE_VARIABLE):
            sys.exit(str(error))
        return False


def from_conda_forge(name: str) -> None:
    if not importlib.util.find_spec("rattler"):
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "py-rattler"], check=True)
    import rattler

    prefix = VENV_PROGRAMS / name
    if name == "postgresql" and os.geteuid() == 0:
        # Root's server runs as another user, who may be unable to enter the checkout.
        prefix = Path("/var/cache/courriel", name)

    async def install() -> None:
        machine = rattler.VirtualPackage.detect()
        specs = [CONDA_PACKAGES[name]]
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
        await rattler.install(records, prefix, show_progress=False)

    asyncio.run(install())
    if prefix != VENV_PROGRAMS / name:
        (VENV_PROGRAMS / name).unlink(missing_ok=True)
        (VENV_PROGRAMS / name).symlink_to(prefix)


def from_debian(name: str) -> None:
    """Unpack the package, and what it needs, without installing them: any user may do that."""
    path, own_packages = DEBIAN_PROGRAMS[name]
    prefix = VENV_PROGRAMS / name
    shutil.rmtree(prefix, ignore_errors=True)
    (prefix / "bin").mkdir(parents=True)
    plan = _output("apt-get", "install", "--simulate", "--no-install-recommends", name)
    packages = {*own_packages, *re.findall(r"^Inst (\S+)", plan, re.MULTILINE)}
    with tempfile.TemporaryDirectory() as downloads:
        _output("apt-get", "download", *packages, cwd=downloads)
        for archive in Path(downloads).glob("*.deb"):
            _output("dpkg", "--extract", str(archive), str(prefix / "root"))
    libraries = ":".join(sorted({str(file.parent) for file in prefix.rglob("lib*.so.*")}))
    program = shlex.quote(str(prefix / "root" / path))
    launcher = prefix / "launcher"
    launcher.write_text(
        f'#!/bin/sh\nLD_LIBRARY_PATH={shlex.quote(libraries)} exec {program} "$@"\n'
    )
    launcher.chmod(0o755)
    _output(str(launcher), "--version")
    launcher.rename(prefix / "bin" / name)


def _output(*command: str, cwd: str | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def main(names: list[str]) -> int:
    failures = 0
    for name in names:
        if is_installed(name):
            continue
        print(f"Installing {name} in {sys.prefix}", file=sys.stderr)
        VENV_PROGRAMS.mkdir(exist_ok=True)
        try:
            (from_conda_forge if name in CONDA_PACKAGES else from_debian)(name)
        except Exception as error:  # rattler's errors share no base class
            failures += 1
            print(f"Could not install {name}: {error}", file=sys.stderr)
            print(f"Install {name} with this system's package manager.", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
