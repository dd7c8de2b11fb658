"""Files sent as they are: downloads, and each part's `static` folder as `/static/<part>/`."""

import mimetypes
from pathlib import Path
from urllib.parse import quote

from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from courriel_studio.shell.rendering import PACKAGE

# Windows' registry can call scripts text/plain, which browsers refuse to run.
mimetypes.add_type("text/javascript", ".js")


def static_folders() -> dict[str, Path]:
    parts = {folder.parent.name: folder for folder in PACKAGE.glob("*/static")}
    return {**parts, "vendor": PACKAGE / "vendor"}


def static_route() -> Mount:
    folders = static_folders().items()
    mounts = [Mount(f"/{part}", StaticFiles(directory=folder)) for part, folder in folders]
    return Mount("/static", routes=mounts)


def download(data: bytes, filename: str, media_type: str = "application/octet-stream") -> Response:
    """Bytes that the browser saves and never displays."""
    disposition = f"attachment; filename*=UTF-8''{quote(filename, safe='', errors='replace')}"
    return Response(data, headers={"Content-Disposition": disposition}, media_type=media_type)
