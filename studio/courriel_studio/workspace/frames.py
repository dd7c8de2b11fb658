"""What one preview frame shows, and its URL."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, quote, unquote, urlencode

from courriel.rendering.clients import Client
from courriel_studio.workspace.clients import as_shown_by
from courriel_studio.workspace.documents import browser_html, in_scheme, without_images
from courriel_studio.workspace.renders import Preview, Previews

MAX_LOCALES = 12
"""The most languages that a page shows side by side."""

# Without a doctype the frame would stay in quirks mode for the mail that is painted next.
_BLANK = "<!doctype html>"


@dataclass(frozen=True)
class Frame:
    name: str
    locale: str
    sample: str
    scheme: str = ""
    """`light` or `dark`. With neither, the HTML is as it is sent."""
    images: bool = True
    inspect: bool = False
    """Whether each element says where it was written."""
    client: Client | None = None

    @classmethod
    def from_query(cls, name: str, query: Mapping[str, str]) -> Self:
        return cls(
            name,
            query.get("locale", ""),
            query.get("sample") or "default",
            query.get("scheme", ""),
            query.get("images") != "off",
            query.get("inspect") == "1",
            next((each for each in Client if each == query.get("client")), None),
        )

    @classmethod
    def from_url(cls, url: str) -> Self:
        path, _, query = url.partition("?")
        name = unquote(path).removeprefix("/preview/").removesuffix(".html")
        return cls.from_query(name, dict(parse_qsl(query)))

    def url(self, suffix: str = "html") -> str:
        query = {"locale": self.locale, "sample": self.sample}
        if self.scheme and suffix == "html":
            query |= {"scheme": self.scheme} | ({} if self.images else {"images": "off"})
            query |= {"inspect": "1"} if self.inspect else {}
            query |= {"client": self.client} if self.client else {}
        return f"/preview/{quote(self.name)}.{suffix}?{urlencode(query)}"

    def preview(self, previews: Previews, drafts: Mapping[Path, bytes] | None = None) -> Preview:
        return previews.get(self.name, self.locale, self.sample, drafts, inspect=self.inspect)

    def html(self, preview: Preview) -> str:
        if preview.mail is None:
            return _BLANK
        mail = as_shown_by(self.client, preview.mail) if self.client else preview.mail
        html = browser_html(mail) if self.images or not mail.html else without_images(mail.html)
        return in_scheme(html, self.scheme) if self.scheme else html
