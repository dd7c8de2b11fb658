"""The attributes that an element ends up with, once `mj-attributes` has had its say."""

from collections import defaultdict

from courriel.rendering.mjml.tree import Element


class Cascade:
    def __init__(self, root: Element) -> None:
        self.body = [each for top in root.children if top.tag == "mj-body" for each in top.walk()]
        self._defaults: dict[str, dict[str, str]] = defaultdict(dict)
        for group in root.walk():
            for rule in group.children if group.tag == "mj-attributes" else ():
                is_class = rule.tag == "mj-class"
                key = f".{rule.attributes.get('name')}" if is_class else rule.tag
                self._defaults[key] |= rule.attributes

    def of(self, element: Element) -> dict[str, str]:
        defaults = self._defaults["mj-all"] | self._defaults[element.tag]
        return defaults | self.of_classes(element) | element.attributes

    def of_classes(self, element: Element) -> dict[str, str]:
        rules = [
            self._defaults[f".{name}"] for name in element.attributes.get("mj-class", "").split()
        ]
        merged = {name: value for rule in rules for name, value in rule.items() if name != "name"}
        if "css-class" in merged:
            merged["css-class"] = " ".join(filter(None, (rule.get("css-class") for rule in rules)))
        return merged
