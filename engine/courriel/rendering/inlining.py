"""Moving a style sheet into `style` attributes, as the reference MJML compiler does."""

import re
from collections.abc import Iterator
from functools import lru_cache

import css_inline
import tinycss2

from courriel.english import English
from courriel.html import splice, tag_at, with_attributes

# Some styles must be repeated as attributes. css-inline can do that, but it keeps an attribute that
# is already there, such as an image's width, and it also changes tags that no rule matched. So it
# is done here, and each rule gets this declaration, to mark the tags that it matches. Control
# characters are removed from sources and values, so nothing else can hold the mark.
_MARK = "--matched: \x03"
_MARK_IN_STYLE = re.compile(f"{_MARK};? ?")
# The inliner writes each attribute in one way, so this is enough. It runs on every render, and a
# property test holds it against the scanner.
_MARKED_TAG = re.compile(
    r'<[A-Za-z][^\s<>]*+(?>(?: [^ =]++="[^"\x03]*+")*) style="[^"]*+"(?>(?: [^ =]++="[^"]*+")*)>'
)

NOT_INLINABLE = re.compile(
    r"::|:(?:hover|active|focus|visited|link|checked|target|before|after|first-l)", re.IGNORECASE
)
_SIZED_TAGS = ("table", "td", "th", "img")
_TABLE_TAGS = ("table", "caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "th", "td")
_TABLE_ATTRIBUTES = {
    "background-color": "bgcolor",
    "background-image": "background",
    "text-align": "align",
    "vertical-align": "valign",
}
_URL = re.compile(r"""url\((["']?)(.*)\1\)""")


def inline_styles(html: str, css: str) -> str:
    """Raises ValueError if the CSS cannot be read."""
    try:
        inliner, for_head = _prepared(css)
        html = inliner.inline(html)
        html = splice(html, ((*tag.span(), _with_styles_repeated(tag[0])) for tag in _marked(html)))
    except RecursionError:
        raise nested_too_deeply() from None
    if "\x03" in html:  # in a tag too broken to be found
        html = _MARK_IN_STYLE.sub("", html)
    return html.replace("</head>", f"<style>{for_head}</style></head>", 1) if for_head else html


def nested_too_deeply() -> ValueError:
    """In place of the RecursionError that tinycss2 raises."""
    return ValueError(English("brackets are nested too deeply, or are never closed"))


def _marked(html: str) -> Iterator[re.Match[str]]:
    """The tags that a rule matched. Most tags have no mark, so the search starts from the marks."""
    done = 0
    while (mark := html.find("\x03", done)) >= 0:
        start = mark
        while (start := html.rfind("<", done, start)) >= 0:  # an attribute may hold a `<`
            if (tag := _MARKED_TAG.match(html, start)) and tag.end() > mark:
                yield tag
                mark = tag.end() - 1
                break
        done = mark + 1


@lru_cache(maxsize=64)
def _prepared(css: str) -> tuple[css_inline.CSSInliner, str]:
    """The inliner, which keeps at-rules in the head; and the other rules that must stay there."""
    marked, for_head = [], []
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule":
            marked.append(rule.serialize())
        elif rule.type == "qualified-rule":
            selectors, block = tinycss2.serialize(rule.prelude), tinycss2.serialize(rule.content)
            marked.append(f"{selectors}{{{_MARK};{block}}}")
            if NOT_INLINABLE.search(selectors):
                for_head.append(rule.serialize().replace("</", r"<\/"))
    inliner = css_inline.CSSInliner(
        extra_css="\n".join(marked),
        style_tags="keep",
        link_tags="keep",
        keep_important=False,  # or no media query could override it
    )
    return inliner, "\n".join(for_head)


@lru_cache(maxsize=4096)
def _with_styles_repeated(text: str) -> str:
    """Outlook reads a size or a background from an attribute, where it may ignore the style."""
    text = _MARK_IN_STYLE.sub("", text)
    tag = tag_at(text)
    attributes: dict[str, str | None] = {} if tag.get("style") else {"style": None}
    for item in tinycss2.parse_blocks_contents(tag.get("style") or ""):
        if item.type != "declaration":
            continue
        name, value = item.lower_name, tinycss2.serialize(item.value).strip()
        if name in ("width", "height") and tag.name in _SIZED_TAGS:
            if re.fullmatch(r"[\d.]+px|auto", value) or (value[-1:] == "%" and tag.name != "img"):
                attributes[name] = value.removesuffix("px")
        elif name in _TABLE_ATTRIBUTES and tag.name in _TABLE_TAGS and "gradient(" not in value:
            address = _URL.fullmatch(value)
            attributes[_TABLE_ATTRIBUTES[name]] = address[2] if address else value
    return with_attributes(tag, attributes)
