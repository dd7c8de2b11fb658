"""What an action did, carried over its redirect in a cookie, so that it is shown only once."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

_COOKIE = "courriel_outcome"
_LIFETIME_SECONDS = 60

UNCHANGED = "unchanged"


def redirect_with(request: Request, path: str, outcome: str, query: str = "") -> Response:
    target = request.scope.get("root_path", "") + path + (query and f"?{query}")
    response = RedirectResponse(target, 303)
    response.set_cookie(_COOKIE, f"{path}:{outcome}", _LIFETIME_SECONDS, httponly=True)
    return response


def pending_outcome(request: Request) -> str | None:
    """Only for the page that the action led to, and not for its refresh in another tab."""
    path, _, outcome = request.cookies.get(_COOKIE, "").partition(":")
    meant_here = outcome and request.url.path.endswith(path)
    return outcome if meant_here and "hx-request" not in request.headers else None


def mark_shown(request: Request, response: Response) -> None:
    if request.method == "GET" and pending_outcome(request):
        response.delete_cookie(_COOKIE)
