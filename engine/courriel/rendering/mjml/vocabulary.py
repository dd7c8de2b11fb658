"""MJML's elements: their attributes, and what each may hold. These are MJML 4's and 5's."""

from courriel.english import English, joined

SIDES = ("top", "right", "bottom", "left")


def _names(text: str) -> frozenset[str]:
    """The names in `text`, where `padding*` also stands for `padding-top` and the other sides."""
    names = set()
    for name in text.split():
        base = name.removesuffix("*")
        names |= {base, *(f"{base}-{side}" for side in SIDES if name != base)}
    return frozenset(names)


_FONT = "color font-family font-size font-style font-weight line-height text-decoration"
_BLOCK = "container-background-color padding*"
_SECTION = """background-color background-url background-repeat background-size
    background-position background-position-x background-position-y border* border-radius
    direction full-width gutter padding* text-align text-padding"""
_ACCORDION_ICON = """icon-align icon-width icon-height icon-position icon-wrapped-url
    icon-wrapped-alt icon-unwrapped-url icon-unwrapped-alt"""

_ATTRIBUTES = {
    "mjml": "lang dir owa",
    "mj-include": "path type css-inline",
    "mj-head": "",
    "mj-attributes": "",
    "mj-all": "",
    "mj-class": "name",
    "mj-breakpoint": "width",
    "mj-font": "name href",
    "mj-preview": "",
    "mj-style": "inline",
    "mj-title": "",
    "mj-body": "width background-color id",
    "mj-raw": "position",
    "mj-wrapper": f"{_SECTION} gap",
    "mj-section": _SECTION,
    "mj-group": "background-color direction vertical-align width",
    "mj-column": """background-color border* border-radius direction inner-background-color
        inner-border* inner-border-radius mobile-width padding* vertical-align width""",
    "mj-hero": """mode height background-url background-width background-height
        background-position background-color border-radius inner-background-color inner-padding*
        padding* vertical-align width""",
    "mj-text": f"""{_BLOCK} {_FONT} align background-color height letter-spacing text-transform
        vertical-align""",
    "mj-button": f"""{_BLOCK} {_FONT} align background-color border* border-radius height href
        inner-padding letter-spacing name rel target text-align text-transform title
        vertical-align width""",
    "mj-image": f"""{_BLOCK} align alt border* border-radius fluid-on-mobile font-size height href
        max-height name rel sizes src srcset target title usemap width""",
    "mj-divider": f"{_BLOCK} align border-color border-style border-width width",
    "mj-spacer": f"{_BLOCK} border* height vertical-align width",
    "mj-table": f"""{_BLOCK} align border cellpadding cellspacing color font-family font-size
        font-weight line-height role table-layout vertical-align width""",
    "mj-social": f"""{_BLOCK} {_FONT} align border border-radius icon-height icon-padding icon-size
        inner-padding mode table-layout text-padding vertical-align""",
    "mj-social-element": f"""{_FONT} align alt background-color border border-radius href
        icon-height icon-padding icon-position icon-size name padding* rel sizes src srcset target
        text-padding title vertical-align""",
    "mj-navbar": """align base-url hamburger ico-align ico-close ico-color ico-font-family
        ico-font-size ico-line-height ico-open ico-padding* ico-text-decoration
        ico-text-transform padding*""",
    "mj-navbar-link": f"{_FONT} href letter-spacing name padding* rel target text-transform",
    "mj-accordion": f"{_BLOCK} {_ACCORDION_ICON} border font-family",
    "mj-accordion-element": f"{_ACCORDION_ICON} background-color border font-family",
    "mj-accordion-title": "background-color color font-family font-size font-weight padding*",
    "mj-accordion-text": """background-color color font-family font-size font-weight
        letter-spacing line-height padding*""",
    "mj-carousel": f"""{_BLOCK} align border-radius icon-width left-icon right-icon tb-border
        tb-border-radius tb-hover-border-color tb-selected-border-color tb-width thumbnails""",
    "mj-carousel-image": """alt border-radius href rel src target tb-border tb-border-radius
        thumbnails-src title""",
}
ATTRIBUTES = {tag: _names(f"{names} css-class mj-class") for tag, names in _ATTRIBUTES.items()}

_COMPONENTS = """mj-accordion mj-button mj-carousel mj-divider mj-image mj-navbar mj-raw mj-social
    mj-spacer mj-table mj-text"""
_CHILDREN = {
    "mjml": "mj-head mj-body mj-raw",
    "mj-head": "mj-attributes mj-breakpoint mj-font mj-preview mj-raw mj-style mj-title",
    "mj-attributes": "mj-all mj-class",
    "mj-body": "mj-wrapper mj-section mj-hero mj-raw",
    "mj-wrapper": "mj-section mj-hero mj-raw",
    "mj-section": "mj-column mj-group mj-raw",
    "mj-group": "mj-column mj-raw",
    "mj-column": _COMPONENTS,
    "mj-hero": _COMPONENTS,
    "mj-social": "mj-social-element mj-raw",
    "mj-navbar": "mj-navbar-link mj-raw",
    "mj-accordion": "mj-accordion-element mj-raw",
    "mj-accordion-element": "mj-accordion-title mj-accordion-text mj-raw",
    "mj-carousel": "mj-carousel-image",
}
CHILDREN = {tag: _names(names) for tag, names in _CHILDREN.items()}

INHERITED = {
    "mj-social-element": _names(
        f"{_FONT} border border-radius icon-height icon-padding icon-size text-padding"
    ),
    "mj-accordion-element": _names(f"{_ACCORDION_ICON} border"),
    "mj-accordion-title": _names(f"{_ACCORDION_ICON} border font-family"),
    "mj-accordion-text": _names(f"{_ACCORDION_ICON} border font-family"),
    "mj-carousel-image": _names("border-radius tb-border tb-border-radius tb-width"),
}
"""The attributes that an element takes from its parent."""

CONTENT_TAGS = _names(
    """mj-accordion-text mj-accordion-title mj-button mj-navbar-link mj-preview mj-raw
    mj-social-element mj-style mj-table mj-text mj-title"""
)
"""The elements that hold HTML, CSS or text, and no MJML."""

VOID_TAGS = _names("mj-all mj-breakpoint mj-carousel-image mj-divider mj-font mj-image mj-spacer")

UNSUPPORTED = {
    "mj-html-attributes": (
        English("<mj-html-attributes> is not supported by mrml, the MJML compiler"),
        English("Use css-class, or write the HTML with its attributes in an mj-raw."),
    ),
    "mj-comment": (English("this <!-- comment is not closed"), English("End it with -->.")),
}


def where_it_goes(tag: str) -> str:
    parents = [f"<{parent}>" for parent, children in CHILDREN.items() if tag in children]
    if not parents:
        return English("Remove it.")
    return English("It goes inside %(names)s.", names=joined(parents, English(" or ")))
