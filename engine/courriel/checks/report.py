"""Findings as text for people, JSON for scripts, and annotations for GitHub."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import click

from courriel.checks.findings import Finding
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
    counts = f"{_count(errors, 'error')}, {_count(len(findings) - errors, 'warning')}"
    lines.append(f"Checked {_count(mails, 'mail')}: {counts if findings else 'all is well'}.")
    return "\n".join(lines)


def as_json(findings: Sequence[Finding], _mails: int) -> str:
    rows = [asdict(finding) | {"path": location(finding.path)} for finding in findings]
    return json.dumps(rows, ensure_ascii=False, indent=2)


def as_github(findings: Sequence[Finding], _mails: int) -> str:
    return "\n".join(
        f"::{finding.level} file={_property(location(finding.path))},line={finding.line},"
        f"title={finding.id}::{_data(f'{finding.message}{chr(10)}{finding.hint}'.strip())}"
        for finding in findings
    )


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


FORMATS = {"text": as_text, "json": as_json, "github": as_github}
