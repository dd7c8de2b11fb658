"""The attributes that an element ends up with, once the rules of `mj-attributes` are applied.

mrml's own cascade forgets some elements and orders others wrongly, so it only gets the result.
"""

from collections import defaultdict

from courriel.rendering.mjml.marks import SPOT
from courriel.rendering.mjml.tree import Element
from courriel.rendering.mjml.vocabulary import INHERITED


class Cascade:
    def __init__(self, root: Element) -> None:
        # By the tag, or by `.class`, or by `.class tag` for an element inside an mj-class.
        self._rules: dict[str, list[Element]] = defaultdict(list)
        heads = [child for top in root.children if top.tag == "mj-head" for child in top.children]
        for rule in (r for group in heads if group.tag == "mj-attributes" for r in group.children):
            if rule.tag == "mj-class":
                key = f".{rule.attributes.get('name')}"
                self._rules[key].append(rule)
                for nested in rule.children:
                    self._rules[f"{key} {nested.tag}"].append(nested)
            else:
                self._rules[rule.tag].append(rule)
        self._merged = {key: _merge(rules) for key, rules in self._rules.items()}
        self._keys: dict[Element, list[str]] = {}
        self.body: dict[Element, dict[str, str]] = {}
        """Each element of the body, in order, with its attributes."""
        for body in (top for top in root.children if top.tag == "mj-body"):
            self._visit(body, root, [])

    def source_of(self, element: Element, name: str) -> Element:
        """The element itself, or the rule that gives it this attribute."""
        keys = ["mj-all", *self._keys[element]]
        setters = [*(rule for key in keys for rule in self._rules.get(key, ())), element]
        return next((each for each in reversed(setters) if name in each.attributes), element)

    def _visit(self, element: Element, parent: Element, around: list[str]) -> None:
        """`around` has the classes of the nearest ancestor that has any."""
        own = [f".{name}" for name in element.attributes.get("mj-class", "").split()]
        # The weakest rule comes first.
        self._keys[element] = [element.tag, *own, *(f"{key} {element.tag}" for key in around)]
        self.body[element] = self._resolve(element, parent)
        for child in element.children:
            self._visit(child, element, own if "mj-class" in element.attributes else around)

    def _resolve(self, element: Element, parent: Element) -> dict[str, str]:
        attributes = dict(self._merged.get("mj-all", ()))
        # What a parent hands down is stronger than mj-all, and mrml does that part.
        for name in INHERITED.get(element.tag, ()):
            attributes.pop(name, None)
        if parent.tag == "mj-social" and self.body[parent].get("inner-padding"):
            attributes.pop("padding", None)
        css_classes = []
        for key in self._keys[element]:
            rule = self._merged.get(key, {})
            attributes |= rule
            if key[0] == "." and " " not in key and rule.get("css-class"):
                css_classes.append(rule["css-class"])
                attributes["css-class"] = " ".join(css_classes)
        attributes |= element.attributes
        attributes.pop("mj-class", None)
        if spot := element.attributes.get(SPOT):
            attributes["css-class"] = f"{spot} {attributes.get('css-class', '')}".rstrip()
        return attributes


def _merge(rules: list[Element]) -> dict[str, str]:
    return {
        name: value
        for rule in rules
        for name, value in rule.attributes.items()
        if (rule.tag, name) != ("mj-class", "name")
    }
