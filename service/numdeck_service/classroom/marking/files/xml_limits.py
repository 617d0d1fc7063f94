"""A first pass over a workbook's XML, which refuses what would be far larger once it was read."""

from collections.abc import Mapping
from xml.parsers import expat

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.errors import FileError

_MOST_STYLE_ELEMENTS = 10_000  # each takes openpyxl many times as long as a cell
_ATTRIBUTES_OF_AN_ELEMENT = 2  # on average
_LONGEST_ATTRIBUTE = 2_000
_LONGEST_NAMESPACE = 128  # it is copied into the name of each element
_MOST_FORMULA_TEXT = 500_000  # a shared formula is copied into each cell that shares it


def check_xml(parts: Mapping[str, bytes], most_elements: int, budget: Budget) -> None:
    """Raises ExpatError for a part that is not XML."""
    count = _Count(most_elements, budget)
    for name, part in parts.items():
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = _refuse  # entities are declared in it
        parser.StartElementHandler = count.element
        parser.CharacterDataHandler = count.text
        before = count.elements
        parser.Parse(part, True)
        if name == "xl/styles.xml" and count.elements - before > _MOST_STYLE_ELEMENTS:
            _refuse()
    if count.shared_formulas * count.longest_shared_formula > _MOST_FORMULA_TEXT:
        _refuse()


class _Count:
    """What the parts have held so far."""

    def __init__(self, most: int, budget: Budget) -> None:
        self._most, self._budget = most, budget
        self._in_shared_formula = False
        self._length = 0
        self.elements = self.attributes = self.shared_formulas = self.longest_shared_formula = 0

    def element(self, name: str, attributes: dict[str, str]) -> None:
        self._budget.check()
        self.elements += 1
        self.attributes += len(attributes)
        if max(self.elements, self.attributes / _ATTRIBUTES_OF_AN_ELEMENT) > self._most:
            _refuse()
        for key, value in attributes.items():
            if len(value) > (_LONGEST_NAMESPACE if key.startswith("xmlns") else _LONGEST_ATTRIBUTE):
                _refuse()
        self._in_shared_formula, self._length = attributes.get("t") == "shared", 0
        self.shared_formulas += self._in_shared_formula

    def text(self, text: str) -> None:
        if self._in_shared_formula:
            self._length += len(text)
            self.longest_shared_formula = max(self.longest_shared_formula, self._length)


def _refuse(*_: object) -> None:
    raise FileError("mark.file.too_complex")
