"""Turning an element into a partial, which the template then includes."""

import re

from courriel.editing.jinja import imports_in
from courriel.editing.structure import replace, source_of
from courriel.editing.text_part import text_part_name
from courriel.editing.tree import Node, Tree
from courriel_studio.blocks.library import imported_names, include_of
from courriel_studio.blocks.plain_text import plain_text


def as_partial(template: str, tree: Tree, node: Node, stem: str, twin: str) -> dict[str, str]:
    """The new text of each file that changes. `twin` is the template's text part, if it has one."""
    source = source_of(tree, node)
    # Other mails may lack the imports that it needs.
    words = set(re.findall(r"\w+", source))
    imports = [line for line, names in imports_in(tree.text).items() if names & words]
    lines = plain_text(source, imported_names(tree.text))
    files = {
        template: replace(tree, node, include_of(f"{stem}.mjml")).text,
        f"{stem}.mjml": "\n".join([*imports, source]) + "\n",
    }
    if lines:
        files[f"{stem}.txt"] = f"{lines}\n"
        if f"\n{twin}\n".count(f"\n{lines}\n") == 1:
            included = f"\n{twin}\n".replace(f"\n{lines}\n", f"\n{include_of(f'{stem}.txt')}\n")
            files[text_part_name(template)] = included[1:-1]
    return files
