"""Two changes to the Python code that Jinja writes for a template. Both only save time.

Printing is changed through the two methods that Jinja's own `NativeCodeGenerator` overrides.
"""

from collections.abc import Iterable
from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame


class QuickGenerator(CodeGenerator):
    def pull_dependencies(self, nodes: Iterable[nodes.Node]) -> None:
        """Filters and tests are looked up where they are used instead.

        Jinja would walk each block to list them, and write six more lines to compile for each.
        """

    def visit_Filter(self, node: nodes.Filter, frame: Frame) -> None:
        self.filters[node.name] = f"environment.filters[{node.name!r}]"
        super().visit_Filter(node, frame)

    def visit_Test(self, node: nodes.Test, frame: Frame) -> None:
        if node.name in self.environment.tests:
            self.tests[node.name] = f"environment.tests[{node.name!r}]"
        else:  # Jinja allows an unknown test inside an `if`, until that branch is taken
            self.tests[node.name] = f'undefined("No test named {node.name!r}.")'
        super().visit_Test(node, frame)

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        """A value is printed by one call, where Jinja would make three."""
        if frame.eval_ctx.volatile:  # whether to escape is only known when the template runs
            self.write("(environment.escaped if context.eval_ctx.autoescape else ")
            self.write("environment.printed)(")
        else:
            self.write(f"environment.{'escaped' if frame.eval_ctx.autoescape else 'printed'}(")

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        self.write(")")
