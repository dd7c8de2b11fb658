"""Where mrml differs from the reference compiler. Most is mended, and `check` reports the rest.

An element that needs mending is given a class of its own, by which it is found in mrml's HTML.
This works on a skeleton, so it runs once for many renders, and never sees the author's own HTML.
"""

import re
from collections.abc import Callable, Iterator, Mapping

from courriel.english import English
from courriel.html import TokenKind, scan, splice, with_attributes
from courriel.rendering.mjml.tree import Element
from courriel.rendering.mjml.vocabulary import SIDES

Given = Mapping[str, str]
"""An element's attributes, with those that `mj-attributes` gives it."""

_BORDERS = tuple(f"border-{side}" for side in SIDES)
_INNER_PADDINGS = ("inner-padding", *(f"inner-padding-{side}" for side in SIDES))

# mrml repeats some classes for Outlook, with a suffix. Without one, each label is found once.
_LABEL = re.compile("\U000f0005(\\d+)\U000f0006(?!-outlook)")
_LABEL_IN_CLASS = re.compile(
    ' class="\U000f0005\\d+\U000f0006(?:-outlook)?"| \U000f0005\\d+\U000f0006(?:-outlook)?'
)


class _MrmlOutput:
    """mrml's HTML, with the changes to make. A tag is known by its index among the tokens."""

    def __init__(self, html: str) -> None:
        self._html = html
        self.tokens = list(scan(html, conditions=True))
        self._edits: list[tuple[int, int, str]] = []

    def find(self, start: int, *names: str) -> int:
        """The first start tag, from `start` on, that has one of these names."""
        indexes = range(start, len(self.tokens))
        return next(n for n in indexes if self.tokens[n].name in names and self._opens(n))

    def end_of(self, start: int) -> int:
        """The end tag of this start tag. The author's HTML is not in yet, so there is one."""
        index, depth = start, 1
        while depth:
            index += 1
            if self.tokens[index].name == self.tokens[start].name:
                depth += 1 if self._opens(index) else -1
        return index

    def change(
        self, index: int, attributes: Mapping[str, str | None], styles: Mapping[str, str | None]
    ) -> None:
        """`None` removes an attribute or a style."""
        tag = self.tokens[index]
        if styles:
            written = next((each.raw_value for each in tag.attributes if each.name == "style"), "")
            kept = [old for old in written.split(";") if old.partition(":")[0] not in styles]
            added = [f"{name}:{value};" for name, value in styles.items() if value]
            attributes = {**attributes, "style": "".join([";".join(kept), *added])}
        self.replace(index, index, with_attributes(tag, attributes))

    def text(self, first: int, last: int) -> str:
        return self._html[self.tokens[first].start : self.tokens[last].end]

    def replace(self, first: int, last: int, text: str) -> None:
        self._edits.append((self.tokens[first].start, self.tokens[last].end, text))

    def insert(self, before: int, text: str) -> None:
        self._edits.append((self.tokens[before].start, self.tokens[before].start, text))

    def finished(self) -> str:
        return splice(self._html, sorted(self._edits, key=lambda edit: edit[:2]))

    def _opens(self, index: int) -> bool:
        return self.tokens[index].kind is TokenKind.START_TAG


_Mend = Callable[[_MrmlOutput, int], None]


class Amendments:
    """Gathered while a skeleton is written out for mrml, then applied to what mrml returns."""

    def __init__(self) -> None:
        self._mends: list[_Mend] = []

    def for_mrml(self, element: Element, given: dict[str, str]) -> dict[str, str]:
        """The attributes to give mrml, with a class to find the element by if it needs mending."""
        if given.get("full-width") == "false":  # mrml only asks whether it is there
            del given["full-width"]
        if _is_indirect_font(element, given):
            del given["font-family"]
        triggers, mend = _MENDS.get(element.tag, ((), None))
        if mend and not given.keys().isdisjoint(triggers):
            return self._labelled(given, lambda output, at: mend(output, at, given))
        return given

    def raw_child(self, html: str, parent: Element, given: Given) -> str:
        """A comment to stand for raw HTML among a list's items, where mrml takes nothing else."""
        # mrml wraps it as it would an icon, in a table and in a cell for Outlook.
        is_wrapped = parent.tag == "mj-social" and given.get("mode", "horizontal") == "horizontal"
        reach = 5 if is_wrapped else 0
        label = self._label(lambda output, at: output.replace(at - reach, at + reach, html))
        return f"<!--{label}-->"

    def raw_in_panel(self, given: dict[str, str], htmls: list[str]) -> dict[str, str]:
        """For an mj-accordion-element: what goes before its title, its text, and its end."""

        def mend(output: _MrmlOutput, at: int) -> None:
            panel = output.find(at, "div")
            places = panel + 1, output.end_of(panel + 1) + 1, output.end_of(panel)
            for place, html in zip(places, htmls, strict=True):
                output.insert(place, html)

        return self._labelled(given, mend)

    def applied_to(self, html: str, root: Element) -> str:
        # With a comma, the rules meant for Yahoo would hide a carousel's arrows on every screen.
        html = html.replace("@media screen, yahoo", "@media screen yahoo")
        is_for_owa = root.attributes.get("owa") == "desktop"
        if not self._mends and not is_for_owa:
            return html
        output = _MrmlOutput(html)
        for index, token in enumerate(output.tokens):
            for number in _LABEL.findall(html, token.start, token.end):
                self._mends[int(number)](output, index)
            if is_for_owa and token.text.lstrip().startswith(".moz-text-html .mj-column"):
                rules = token.text.replace(".moz-text-html", "[owa]")
                output.insert(index + 2, f'<style type="text/css">{rules}</style>')
        return _LABEL_IN_CLASS.sub("", output.finished())

    def _labelled(self, given: dict[str, str], mend: _Mend) -> dict[str, str]:
        return given | {"css-class": f"{given.get('css-class', '')} {self._label(mend)}".lstrip()}

    def _label(self, mend: _Mend) -> str:
        self._mends.append(mend)
        return f"\U000f0005{len(self._mends) - 1}\U000f0006"


def _only(given: Given, *names: str) -> dict[str, str]:
    return {name: given[name] for name in names if name in given}


def _number(text: str) -> int:
    found = re.search(r"(?<!\S)[0-9]{1,9}", text)
    return int(found[0]) if found else 0


def _body(output: _MrmlOutput, at: int, given: Given) -> None:
    output.change(at, _only(given, "id"), {})


def _section(output: _MrmlOutput, at: int, given: Given) -> None:
    """In a full-width section, mrml gives the outer band what belongs to the box inside it."""
    output.change(at, {}, {"border-radius": None})
    classes = " ".join(f"{name}-outlook" for name in given.get("css-class", "").split())
    output.change(output.find(at + 1, "table"), {"class": classes}, {})


def _column(output: _MrmlOutput, at: int, given: Given) -> None:
    table = output.find(at, "table")
    if any(name.startswith("padding") for name in given):
        if "border-radius" not in given:
            output.change(table, {}, {"border-collapse": None})
        table = output.find(table + 1, "table")
    output.change(table, {}, {"border-collapse": "separate"})


def _hero(output: _MrmlOutput, at: int, given: Given) -> None:
    cell, styles = output.find(at, "td"), _only(given, "border-radius")
    if given.get("mode") == "fluid-height":
        width, height = (_number(given.get(f"background-{n}", "")) for n in ("width", "height"))
        # A padding in percent is a share of the width, so these cells keep the image's ratio.
        ratio = f"padding-bottom:{int(height * 100 / width + 0.5)}%;" if width and height else ""
        strut = f'<td style="width:0.01%;{ratio}mso-padding-bottom-alt:0;"></td>'
        output.insert(cell, strut)
        output.insert(output.end_of(cell) + 1, strut)
        output.change(cell, {"height": None}, {**styles, "height": None})
    else:
        output.change(cell, {}, styles)
    inner = _only(given, *_INNER_PADDINGS)
    paddings = {name.removeprefix("inner-"): value for name, value in inner.items()}
    for name in ("td", "div"):
        output.change(output.find(cell + 1, name), {}, paddings)


def _button(output: _MrmlOutput, at: int, given: Given) -> None:
    link, styles = output.find(at, "a", "p"), {}
    if width := re.search(r"(?:^|;)width:(-?\d+)px", output.tokens[link].get("style") or ""):
        sides = (given.get(f"border-{n}") or given.get("border", "") for n in ("left", "right"))
        styles["width"] = f"{int(width[1]) - sum(map(_number, sides))}px"
    output.change(link, _only(given, "title"), styles)


def _image(output: _MrmlOutput, at: int, given: Given) -> None:
    output.change(output.find(at, "img"), _only(given, "sizes"), _only(given, *_BORDERS))
    if given.get("href"):
        output.change(output.find(at, "a"), _only(given, "title"), {})


def _table(output: _MrmlOutput, at: int, given: Given) -> None:
    is_spaced = _number(given.get("cellspacing", "")) > 0
    width = {"width": given["width"].removesuffix("px")} if "width" in given else {}
    styles = {"border-collapse": "separate" if is_spaced else None}
    output.change(output.find(at, "table"), width, styles)


def _social_element(output: _MrmlOutput, at: int, given: Given) -> None:
    output.change(output.find(at, "img"), _only(given, "srcset", "sizes"), {})
    words, row_end = output.end_of(at + 1) + 1, output.end_of(at)
    if given.get("icon-position") == "right" and words < row_end:
        output.insert(at + 1, output.text(words, row_end - 1))
        output.replace(words, row_end - 1, "")


def _accordion_title(output: _MrmlOutput, at: int, given: Given) -> None:
    output.change(at, {}, _only(given, "font-weight"))


# For each element: the attributes that call for mending, and how.
_MENDS: dict[str, tuple[tuple[str, ...], Callable[[_MrmlOutput, int, Given], None] | None]] = {
    "mj-body": (("id",), _body),
    "mj-wrapper": (("full-width",), _section),
    "mj-section": (("full-width",), _section),
    "mj-column": (("inner-border-radius",), _column),
    "mj-hero": (("mode", "border-radius", *_INNER_PADDINGS), _hero),
    "mj-button": (("title", "width"), _button),
    "mj-image": (("sizes", "title", *_BORDERS), _image),
    "mj-table": (("border", "cellspacing", "width"), _table),
    "mj-social-element": (("srcset", "sizes", "icon-position"), _social_element),
    "mj-accordion-title": (("font-weight",), _accordion_title),
}

_IGNORED = {"mj-wrapper": ("gap",), "mj-section": ("gutter",)}
_ACROSS = ("padding", "padding-left", "padding-right")
# The reference reads 5% as 5px when it works out sizes for Outlook and images, and mrml as nothing.
_PIXELS_ONLY = {
    **dict.fromkeys(("mj-wrapper", "mj-section", "mj-column", "mj-image", "mj-divider"), _ACROSS),
    "mj-button": ("inner-padding",),
    "mj-carousel": ("tb-width",),
    "mj-hero": (*_ACROSS, "padding-top", "padding-bottom", "height"),
}
_SIZED_BY_COLUMN = ("mj-image", "mj-divider", "mj-carousel")


def unmended(element: Element, given: Given) -> Iterator[tuple[str, str, str]]:
    """Each attribute that is not applied as the reference applies it: its name, how, and a hint."""
    for name in _only(given, *_IGNORED.get(element.tag, ())):
        yield name, English("is ignored by mrml, the MJML compiler"), English("Use padding.")
    for name, value in _only(given, *_PIXELS_ONLY.get(element.tag, ())).items():
        sides = value.split()
        if "%" in "".join(sides[1::2] if sides[1:] and element.tag != "mj-hero" else sides):
            yield (
                name,
                English("is in percent, which mrml leaves out of the sizes it works out"),
                English("Use px."),
            )
    if element.tag == "mj-body" and given.get("width", "").endswith(("%", "auto")):
        yield (
            "width",
            English("is not in pixels, so the widths within it cannot be worked out"),
            English("Use px."),
        )
    if element.tag == "mj-carousel" and given.get("thumbnails") == "supported":
        yield (
            "thumbnails",
            English("cannot be 'supported' in mrml, the MJML compiler"),
            English("Use 'visible'."),
        )
    if element.tag == "mj-column" and any(c.tag in _SIZED_BY_COLUMN for c in element.children):
        for name in _only(given, "inner-border", "inner-border-left", "inner-border-right"):
            hint = English("Outlook may widen the column. Give them a width.")
            yield name, English("is not taken off the width of its images and dividers"), hint
    if _is_indirect_font(element, given):
        yield (
            "font-family",
            English("only counts when the element itself has it"),
            English("Set it there."),
        )


def _is_indirect_font(element: Element, given: Given) -> bool:
    is_in_panel = element.tag in ("mj-accordion-title", "mj-accordion-text")
    return is_in_panel and "font-family" in given.keys() - element.attributes.keys()
