"""The studio against Maizzle: command to first paint, save to paint, and memory.

It also times a keystroke in our editor, where Maizzle has none.
Ours shows two locales and Maizzle one. Each starts once unmeasured, to fill its caches.
"""

import random
import socket
import statistics
import string
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Error, sync_playwright

from tests.benchmarks.maizzle import write_maizzle_project
from tests.benchmarks.projects import write_project
from tests.benchmarks.timing import compare
from tests.support.processes import COURRIEL, Process, free_port
from tests.support.programs import find
from tests.support.projects import REPOSITORY

MAILS, STARTS, SAVES, KEYS = 100, 5, 15, 60
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

# The clock is read in the first animation frame in which enough previews hold the text.
SHOWN = """([text, count]) => [...document.querySelectorAll("iframe")]
  .filter((frame) => frame.contentDocument?.body?.innerText.includes(text)).length >= count
  && Date.now()"""

WATCH_KEY = """(text) => {
  const shown = (holders, pressed) => new Promise(function look(resolve) {
    requestAnimationFrame(() => holders().every((holder) => holder.textContent.includes(text))
      ? resolve(performance.now() - pressed) : look(resolve));
  });
  const code = () => [document.querySelector(".cm-content")];
  const previews = () => [...document.querySelectorAll("mail-frame[live]")]
    .map((frame) => frame.document.body);
  window.painted = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) =>
    resolve(Promise.all([shown(code, timeStamp), shown(previews, timeStamp)])), { once: true }));
}"""


@dataclass
class Side:
    folder: Path
    command: list
    url: str
    previews: int
    files: dict
    """For each kind of save: the file, the text that it changes, and how many previews show it."""


def painted_at(page, text, previews):
    shown = page.wait_for_function(SHOWN, arg=[text, previews], polling="raf", timeout=60_000)
    return shown.json_value()


@contextmanager
def started(side, port, browser):
    """The running server, its open page, and the milliseconds to the first paint."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    start = time.time() * 1000
    server = Process(side.command, cwd=side.folder)
    try:
        while not (is_listening(port) and opens(page, side.url)):
            assert server.popen.poll() is None, server.output
            time.sleep(0.005)
        yield server, page, painted_at(page, "mail-marker", side.previews) - start
    finally:
        page.close()
        server.stop()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def opens(page, url):
    """Maizzle listens on its port for a moment, to see that it is free, before it serves there."""
    with suppress(Error):
        return page.goto(url, wait_until="commit")


def save_to_paint(page, path, marker, previews):
    original, times = path.read_text(), []
    for number in range(SAVES):
        page.wait_for_timeout(random.uniform(600, 800))  # a person's pace, out of step with frames
        token = f"{marker} saved{number}x"
        start = time.time() * 1000
        path.write_text(original.replace(marker, token))
        times.append(painted_at(page, token, previews) - start)
    path.write_text(original)
    return statistics.median(times)


def keystroke_to_paint(page, url):
    """Milliseconds from each key to the frame that shows it, in the code and in both previews."""
    page.goto(f"{url}?edit=templates/mail_0/body.mjml")
    page.locator(".cm-content").press("Control+f")
    page.keyboard.type("mail-marker\n")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    page.wait_for_timeout(2000)
    typed, times = "mail-marker", []
    for key in random.choices(string.ascii_lowercase, k=KEYS):
        typed += key
        page.evaluate(WATCH_KEY, typed)
        page.keyboard.press(key)
        times.append(page.evaluate("painted"))
        page.wait_for_timeout(random.uniform(80, 200))  # a fast typist
    return dict(zip(("the code", "the previews"), zip(*times, strict=True), strict=True))


def print_keystrokes(side, port, browser):
    with started(side, port, browser) as (_, page, _):
        for where, times in keystroke_to_paint(page, side.url).items():
            median, worst = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"keystroke to paint, {where}: median {median:.0f} ms, 95% within {worst:.0f} ms")


def memory_mib(pid, kind):
    root, total = psutil.Process(pid), 0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += getattr(process.memory_full_info(), kind)
    return total / 2**20


def measure(side, port, browser):
    starts = []
    for _ in range(STARTS + 1):
        with started(side, port, browser) as (_, page, first_paint):
            starts.append(first_paint)
            page.wait_for_timeout(2000)
    figures = {"command to first paint": (statistics.median(starts[1:]), "ms")}
    with started(side, port, browser) as (server, page, _):
        page.wait_for_timeout(5000)
        for kind in ("rss", "pss"):
            figures[f"memory after start ({kind})"] = memory_mib(server.pid, kind), "MiB"
        for kind, (name, marker, previews) in side.files.items():
            taken = save_to_paint(page, side.folder / name, marker, previews)
            figures[f"save to paint, {kind}"] = taken, "ms"
        figures["memory after the saves (rss)"] = memory_mib(server.pid, "rss"), "MiB"
    return figures


def main():
    port, peer_folder = free_port(), REPOSITORY / ".benchmarks/maizzle"
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        Path(scratch).chmod(0o711)
        ours = Side(
            write_project(scratch, MAILS),
            [*COURRIEL, "studio", "--port", port],
            f"http://127.0.0.1:{port}/templates/mail_0",
            2,
            {
                "mail": ("templates/mail_0/body.mjml", "mail-marker", 2),
                "layout": ("templates/_layouts/base.mjml", "layout-marker", 2),
                "catalog": ("locales/fr/LC_MESSAGES/messages.po", "fr catalog-marker", 1),
            },
        )
        theirs = Side(
            peer_folder,
            write_maizzle_project(peer_folder, MAILS, port),
            f"http://127.0.0.1:{port}/emails/mail_0",
            1,
            {
                "mail": ("emails/mail_0.vue", "mail-marker", 1),
                "layout": ("components/Shell.vue", "layout-marker", 1),
                "catalog": ("locales/en.json", "fr catalog-marker", 1),
            },
        )
        browser = playwright.chromium.launch(executable_path=find("chromium"), args=[ONLY_LOOPBACK])
        print_keystrokes(ours, port, browser)
        our_figures, their_figures = (measure(side, port, browser) for side in (ours, theirs))
    for what, (figure, unit) in our_figures.items():
        compare(what, figure, "Maizzle", their_figures[what][0], unit)


if __name__ == "__main__":
    main()
