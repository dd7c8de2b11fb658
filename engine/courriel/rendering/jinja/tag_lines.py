"""In a text part, a line that holds nothing but Jinja tags leaves no blank line.

Jinja's `trim_blocks` drops every line end after a tag, which runs words together. Here such a line
end is marked, and dropped only if the line has come out empty.
"""

import re

from jinja2 import nodes

_MARK = "\x1f"  # `trim` takes it for white space, and no value can hold it
_AFTER_TAG = re.compile(r"[ \t]*\n")
_EMPTY_LINE = re.compile(rf"\n[ \t]*{_MARK}(?=\n)")  # a search for `^` would be far slower


def mark_tag_lines(output: nodes.Output) -> None:
    follows_tag = True
    for node in output.nodes:
        if isinstance(node, nodes.TemplateData):
            if follows_tag and (line_end := _AFTER_TAG.match(node.data)):
                node.data = f"{_MARK}\n{node.data[line_end.end() :]}"
            follows_tag = True  # two runs of text in a row had a comment between them
        else:
            follows_tag = False


def drop_tag_lines(text: str) -> str:
    return _EMPTY_LINE.sub("", f"\n{text}")[1:].replace(_MARK, "")
