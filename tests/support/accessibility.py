"""axe-core, on whatever a page shows now."""

from tests.support.projects import REPOSITORY

AXE = REPOSITORY / "tests/studio/vendor/axe-core/axe.min.js"

# The frames hold users' mails and run no script.
RUN = (
    "axe.run({exclude: ['iframe']}, {iframes: false, preload: false, resultTypes: ['violations']})"
)


def assert_accessible(page):
    """No violation, of any impact."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in page.evaluate(RUN)["violations"]
        for node in violation["nodes"]
    ]
    assert not found, "\n".join(found)
