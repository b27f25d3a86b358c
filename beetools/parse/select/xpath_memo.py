"""XPath functions that work out once, in an evaluation, what many elements would each ask."""

from __future__ import annotations

from typing import Any

from beetools.parse.select.xpath import XPath


class Memo:
    """Writes calls of the functions, and compiles the expressions that hold them."""

    def __init__(self, is_xml: bool) -> None:
        self._is_xml = is_xml
        self._paths: list[XPath] = []

    def compiled(self, expression: str) -> XPath:
        return XPath(
            expression, is_xml=self._is_xml, functions={"place": self._place, "passes": self._passes}
        )

    def place_among(self, path: str, *, from_end: bool = False) -> str:
        """How many come before the element in what `path` finds from its parent; 0 if it is not there."""
        return f"place({self._number_for(path)}, {-1 if from_end else 1})"

    def passes(self, step: str) -> str:
        return f"passes({self._number_for(f'self::{step}')})"

    def _number_for(self, path: str) -> int:
        self._paths.append(self.compiled(path))
        return len(self._paths) - 1

    def _place(self, context: Any, number: float, direction: float) -> int:
        element, known = context.context_node, context.eval_context
        parent = element.getparent()
        if (number, parent) not in known:
            found = [] if parent is None else self._paths[int(number)](parent)
            known[number, parent] = {each: place for place, each in enumerate(found[:: int(direction)])}
        return int(known[number, parent].get(element, 0))

    def _passes(self, context: Any, number: float) -> bool:
        element, known = context.context_node, context.eval_context
        if (number, element) not in known:
            known[number, element] = self._paths[int(number)](element)
        return bool(known[number, element])
