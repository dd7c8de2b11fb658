"""The studio's pages on a large project, and the workbench on a large catalog."""

import random
import re
import tempfile
from pathlib import Path

import httpx

from tests.benchmarks.projects import sentence, write_project
from tests.benchmarks.timing import median_ms
from tests.support.processes import start_courriel

ENTRIES = 10_000


def add_entries(catalog):
    generator = random.Random(2)
    texts = (f"{sentence(generator, generator.randint(2, 14))} {n}" for n in range(ENTRIES))
    with catalog.open("a") as file:
        for number, text in enumerate(texts):
            file.write(f'#: app.py:{number}\nmsgid "{text}"\nmsgstr "{text.upper()}"\n\n')


def time_pages(client, *paths):
    for path in paths:
        [first], [later] = (
            median_ms(lambda _, path=path: client.get(path).raise_for_status(), runs=runs)
            for runs in (1, 7)
        )
        print(f"{path}: {first:.0f} ms the first time, then {later:.0f} ms")


def time_saves(client):
    card = client.get("/translate?locale=fr&q=9871").text

    def save(run):
        nonlocal card
        string, version = (
            re.search(rf'name="{name}" value="(\w+)', card)[1] for name in ("string", "version")
        )
        form = {"locale": "fr", "string": string, "version": version, f"forms.{string}": f"é{run}"}
        card = client.post("/translate/_save", data=form).raise_for_status().text
        assert f"é{run}" in card

    print(f"saves, one straight after another: {median_ms(save, runs=7)[0]:.0f} ms each")


def time_matches(client):
    page = client.get("/translate?locale=fr&start=5000").text
    strings = re.findall(r'name="string" value="(\w+)', page)

    def ask(run):
        answer = client.get("/translate/_matches", params={"locale": "fr", "string": strings[run]})
        return answer.raise_for_status().text

    [first], [later] = (median_ms(ask, runs=runs) for runs in (1, 30))
    assert any("data-match" in ask(run) for run in range(5))
    print(f"close matches: {first:.0f} ms the first time, then {later:.0f} ms")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o711)
        large, widest, small = (
            write_project(Path(scratch, "a"), 500, 10),
            write_project(Path(scratch, "b"), 500, 21),
            write_project(Path(scratch, "c"), 6),
        )
        add_entries(small / "locales/fr/LC_MESSAGES/messages.po")

        print("500 mails × 10 locales")
        with (
            start_courriel("studio", "--port", "0", cwd=large) as studio,
            httpx.Client(base_url=studio.url, trust_env=False, timeout=60) as client,
        ):
            searches = "/?q=parcel", "/?q=parcel&whole=1"
            time_pages(client, "/", "/templates/mail_250", *searches, "/translate")

        print("500 mails × 20 locales, in a studio that has just started")
        with (
            start_courriel("studio", "--port", "0", cwd=widest) as studio,
            httpx.Client(base_url=studio.url, trust_env=False, timeout=60) as client,
        ):
            time_pages(
                client, "/translate", "/translate/mail_250?locale=fr", "/translate?locale=fr"
            )

        print(f"A catalog of {ENTRIES:,} entries")
        with (
            start_courriel("studio", "--port", "0", cwd=small) as studio,
            httpx.Client(base_url=studio.url, trust_env=False, timeout=60) as client,
        ):
            time_pages(client, "/translate?locale=fr", "/translate?locale=fr&q=parcel+today")
            time_saves(client)
            time_matches(client)


if __name__ == "__main__":
    main()
