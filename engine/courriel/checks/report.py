"""Findings as text for people, JSON for scripts, and annotations for GitHub."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import click

from courriel.checks.findings import Finding
from courriel.english import counted
from courriel.errors import location


def as_text(findings: Sequence[Finding], mails: int) -> str:
    lines = []
    for finding in findings:
        level = click.style(finding.level, fg="red" if finding.level == "error" else "yellow")
        place = location(finding.path, finding.line)
        lines.append(f"{place}: {level}: {_one_line(finding.message)} [{finding.id}]")
        if finding.hint:
            lines.append(click.style(f"    {_one_line(finding.hint)}", dim=True))
    errors = sum(finding.level == "error" for finding in findings)
    counts = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    lines.append(f"Checked {counted(mails, 'mail')}: {counts if findings else 'all is well'}.")
    return "\n".join(lines)


def as_json(findings: Sequence[Finding], _mails: int) -> str:
    rows = [asdict(finding) | {"path": location(finding.path)} for finding in findings]
    return json.dumps(rows, ensure_ascii=False, indent=2)


def as_github(findings: Sequence[Finding], _mails: int) -> str:
    lines = []
    for finding in findings:
        place = f"file={_property(location(finding.path))},line={finding.line}"
        text = f"{finding.message}\n{finding.hint}".strip()
        lines.append(f"::{finding.level} {place},title={finding.id}::{_data(text)}")
    return "\n".join(lines)


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


FORMATS = {"text": as_text, "json": as_json, "github": as_github}
