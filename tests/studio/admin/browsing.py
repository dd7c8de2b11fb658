"""What an operator does in the browser."""


def visit_as(who, page, url):
    page.context.add_cookies([{"name": "who", "value": who, "url": url.partition("/back")[0]}])
    return url


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
