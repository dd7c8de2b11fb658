import ast
from collections import defaultdict

from tests.support.projects import REPOSITORY


def test_no_two_public_classes_share_a_name():
    """A reader who meets a name should not have to ask which one is meant."""
    homes = defaultdict(list)
    for top in ("engine", "worker", "studio"):
        for path in (REPOSITORY / top).rglob("*.py"):
            if "django" in path.relative_to(REPOSITORY).parts:
                continue  # Django prescribes names such as Command and Migration
            for node in ast.parse(path.read_bytes()).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(path.name)
    assert len(homes) > 100
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
