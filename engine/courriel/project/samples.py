"""Reading the JSON that stands in for a context."""

import json
import re
from pathlib import Path
from typing import Any

from courriel.english import English, as_reason
from courriel.errors import TemplateError
from courriel.utf8 import decode


class Sample(dict[str, Any]):
    """A context that stands in for an app's call.

    For a `Sample`, the renderer also stands in for the call's attachments and `unsubscribe_url`.
    """


def parse_sample(data: bytes, path: Path) -> dict[str, Any]:
    text = decode(data, path)
    try:
        context = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise _explain(error, path) from None
    except (RecursionError, ValueError):
        raise TemplateError(
            English("the JSON is too deep, or a number too long"), path=path
        ) from None
    if not isinstance(context, dict):
        raise TemplateError(
            English("a sample is a JSON object"),
            path=path,
            line=1,
            hint=English('Write it as {"name": "Zoé"}.'),
        )
    return context


def _explain(error: json.JSONDecodeError, path: Path) -> TemplateError:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    line, hint = error.lineno, None
    if re.match(r",\s*[]}]", after) or (before.endswith(",") and after.startswith(("]", "}"))):
        cause, hint = English("a trailing comma"), English("Remove it.")
        line = before.count("\n") + 1
    elif after.startswith(("//", "/*", "#")):
        cause, hint = English("a comment"), English("Remove it.")
    elif after.startswith(("'", "“", "”", "«")):
        cause, hint = English("the wrong kind of quote"), English('Use straight double quotes: ".')
    else:
        cause = as_reason(error.msg.removesuffix(" at").removesuffix(" starting").lower())
    return TemplateError(
        English("invalid JSON: %(reason)s", reason=cause), path=path, line=line, hint=hint
    )
