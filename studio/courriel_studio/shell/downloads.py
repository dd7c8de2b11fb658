"""Bytes that the browser saves and never displays."""

from urllib.parse import quote

from starlette.responses import Response


def download(data: bytes, filename: str, media_type: str = "application/octet-stream") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(filename, safe='', errors='replace')}"
    return Response(data, headers={"Content-Disposition": disposition}, media_type=media_type)
