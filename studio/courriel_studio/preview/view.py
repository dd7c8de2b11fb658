"""The state of a mail's page. All of it is in the URL."""

from dataclasses import dataclass
from typing import Self

from starlette.datastructures import QueryParams

from courriel.i18n.locales import normalize
from courriel.rendering.clients import Client
from courriel_studio.workspace.clients import ALL_CLIENTS, clients_named
from courriel_studio.workspace.frames import MAX_LOCALES, Frame

MIN_WIDTH, MAX_WIDTH = 240, 1600


@dataclass(frozen=True)
class View:
    name: str
    locales: list[str]
    sample: str
    part: str
    width: int | None
    dark: bool
    images: bool
    panel: str
    edit: str
    line: int | None
    pane: str
    client: str
    """A client's name, `all`, or nothing for the mail as it is sent."""

    @classmethod
    def from_query(cls, name: str, query: QueryParams, locales: list[str], sample: str) -> Self:
        """`locales` are the project's, and `sample` is the mail's first."""
        width = _number(query.get("width", ""))
        part = _one_of(query.get("view"), "html", "text", "source", "raw")
        client = query.get("client", "") if part == "html" else ""
        panels = ["findings", "variables", "closed"]  # the first is the default
        if client == ALL_CLIENTS:
            panels.append("client")  # closed at first, since six frames need the room
        elif client:
            panels.insert(0, "client")
        return cls(
            name=name,
            locales=_side_by_side(query, locales)[: 1 if client == ALL_CLIENTS else None],
            sample=query.get("sample") or sample,
            part=part,
            width=width and min(max(width, MIN_WIDTH), MAX_WIDTH),
            dark=query.get("scheme") == "dark" and not client,
            images=query.get("images") != "off",
            panel=_one_of(query.get("panel"), *panels),
            edit=query.get("edit", ""),
            line=_number(query.get("line", "")),
            pane=_one_of(query.get("pane"), "both", "design", "code"),
            client=client,
        )

    def frames(self) -> list[Frame]:
        scheme = "dark" if self.dark else "light"
        clients: list[Client | None] = [None] if self.client in ("", ALL_CLIENTS) else []
        return [
            Frame(self.name, locale, self.sample, scheme, self.images, bool(self.edit), client)
            for locale in self.locales
            for client in (*clients, *clients_named(self.client))
        ]


def _side_by_side(query: QueryParams, available: list[str]) -> list[str]:
    asked = (normalize(each) for value in query.getlist("locale") for each in value.split(","))
    chosen = list(dict.fromkeys(filter(None, asked)))[:MAX_LOCALES] or available[:1]
    if len(chosen) == 1 and not query.get("alone"):
        chosen += [locale for locale in available if locale not in chosen][:1]
    return chosen


def _one_of(value: str | None, *choices: str) -> str:
    return value if value and value in choices else choices[0]


def _number(text: str) -> int | None:
    return int(text) or None if text.isdecimal() and len(text) < 8 else None
