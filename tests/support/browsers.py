"""Start the machine's own Chromium or Firefox, cut off from everything but loopback."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.programs import find, locate

# Playwright's own profile already turns off updates, safe browsing and most telemetry.
_FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # no DNS over HTTPS
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.region.update.enabled": False,
    "browser.topsites.contile.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.blocklist.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "toolkit.telemetry.unified": False,
}
# Fewer processes and fewer frames, since all is drawn in software.
_FIREFOX_FRUGAL = {
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "layout.frame_rate": 15,
    "ui.caretBlinkTime": 0,
    "ui.prefersReducedMotion": 1,
}

_MIDDLE_IN_THE_PAGE = """(element) => {
  const box = element.getClientRects()[0];
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  if (!frameElement) return [x, y];
  const frame = frameElement.getBoundingClientRect(), scale = frame.width / innerWidth;
  return [frame.left + x * scale, frame.top + y * scale];
}"""


@contextmanager
def running_browser(name):
    """While this runs, `asyncio.run` fails in the same thread."""
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = {"chromium": _chromium, "firefox": _firefox}[name](playwright)
        yield browser
        browser.close()


def _chromium(playwright):
    return playwright.chromium.launch(
        # The shell draws pages as the browser does, and spends no time on a window around them.
        executable_path=locate("chromium-headless-shell") or find("chromium"),
        args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
    )


def _firefox(playwright):
    # This channel speaks WebDriver BiDi, so it drives a Firefox that Playwright has not patched.
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=find("firefox-esr"),
        firefox_user_prefs=_FIREFOX_OFFLINE | _FIREFOX_FRUGAL,
    )


def is_firefox(page):
    return page.context.browser.browser_type.name == "firefox"


def double_click_on(element):
    """In Firefox, Playwright can neither aim into a scaled frame nor join two clicks into one."""
    if not is_firefox(element.page):
        element.dblclick()
        return
    element.page.mouse.click(*element.evaluate(_MIDDLE_IN_THE_PAGE))
    element.dispatch_event("dblclick")
