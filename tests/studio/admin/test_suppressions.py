from playwright.sync_api import expect

from tests.studio.admin.browsing import follow, press, visit_as
from tests.support.accessibility import assert_accessible
from tests.support.clicks import double_click


def test_an_operator_adds_imports_and_lifts_and_a_reader_only_looks(
    page, camille, outbox, database_url
):
    page.expected_errors.append("status of 400")
    page.goto(camille)
    follow(page, "Suppressions")
    press(page, "Add…")
    page.get_by_label("Address", exact=True).fill("zoe@example")
    page.locator("#add").get_by_label("Why").fill("<b>asked</b> by phone")
    press(page, "Suppress")
    expect(page.get_by_role("alert")).to_contain_text("is not valid")
    press(page, "Add…")
    page.get_by_label("Address", exact=True).fill("zoe@example.com")
    press(page, "Suppress")
    row = page.get_by_role("row").filter(has_text="zoe@example.com")
    expect(row).to_contain_text("<b>asked</b> by phone")
    assert outbox.send() is None
    press(page, "Add…")
    page.get_by_label("Address", exact=True).fill("zoe@example.com")
    press(page, "Suppress")
    expect(page.locator("#outcome")).to_contain_text("suppressed already")

    press(page, "Import…")
    sheet = b"email;reason\r\nmarie@example.com;hardBounce\r\nnobody;hardBounce\r\n"
    page.get_by_label("CSV file").set_input_files(
        {"name": "export.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    # The page stays, as it does during a slow import.
    page.evaluate("addEventListener('submit', (event) => event.preventDefault(), { once: true })")
    press(page, "Import")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    press(page, "Import…", "Import…", "Import")
    expect(page.get_by_role("status").first).to_contain_text(
        "1 suppression is new. In the file: Bounced 1."
    )
    expect(page.get_by_role("status").first).to_contain_text("Line 3")
    assert_accessible(page)

    page.goto(f"{camille}/suppressions?type=blocked")
    row.get_by_role("button", name="Lift…").click()
    row.get_by_label("Why").fill("a mistake")
    double_click(
        row.get_by_role("button", name="Lift", exact=True), database_url, "courriel.suppressions"
    )
    expect(page.get_by_role("status").first).to_contain_text("is lifted")
    assert page.url.endswith("?type=blocked")
    assert outbox.send() is not None

    page.goto(visit_as("reader", page, camille) + "/suppressions?all=1")
    expect(row).to_contain_text("Lifted by Camille")
    expect(page.get_by_role("button", name="Lift…")).to_have_count(0)
