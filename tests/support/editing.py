"""Templates with a cursor in them, for the tests of edits."""

from courriel.editing.tree import tree_of

VARIABLES = ("url", "name", "order.number")
BLOCK = "{%% block content %%}\n%s\n{%% endblock %%}"


def cursor(text):
    """The tree of the text, and the node where it has a `§`."""
    tree = tree_of(text.replace("§", ""))
    return tree, tree.node_at(text.index("§")) if "§" in text else None
