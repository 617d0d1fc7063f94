"""Expressions: what an answer, a hint and an alternative solution are all made of."""

from collections.abc import Iterable
from functools import lru_cache

from numdeck_service.numbers_game.operations import Number, Operation
from numdeck_service.numbers_game.steps import Step, make_step


class Expression:
    """A card, or an operation on two expressions. Make one with `card` or `combine`.

    It is immutable, and equal to any other with the same text.
    """

    # Read-only properties over slots, as in Fraction: marking makes one of these for every step,
    # and a named tuple or a frozen dataclass is slower to make and to read.
    __slots__ = ("_left", "_operation", "_right", "_text", "_value")
    _value: Number
    _operation: Operation | None
    _left: "Expression"
    _right: "Expression"
    _text: str  # empty until it is first asked for

    @property
    def value(self) -> Number:
        return self._value

    @property
    def operation(self) -> Operation | None:
        """The operation of its last step. A card has none."""
        return self._operation

    @property
    def operands(self) -> tuple["Expression", ...]:
        """The left and right operands of its last step. A card has none."""
        return (self._left, self._right) if self._operation else ()

    @property
    def text(self) -> str:
        """The expression on one line, with only the brackets that keep its steps as they are."""
        if not self._text and (operation := self._operation):
            left, right = self._left, self._right
            before, after = left._text or left.text, right._text or right.text
            if left._operation and left._operation.precedence < operation.precedence:
                before = f"({before})"
            if right._operation and right._operation.precedence <= operation.precedence:
                after = f"({after})"
            self._text = f"{before} {operation.sign} {after}"
        return self._text

    @property
    def cards(self) -> tuple[Number, ...]:
        """The numbers that it uses, from left to right."""
        return tuple([part._value for part in self.parts() if not part._operation])

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps of working out its text from left to right."""
        return last_steps(self.parts())

    def parts(self) -> list["Expression"]:
        """Every expression inside it, each after its own operands, and last of all itself."""
        return [*self._left.parts(), *self._right.parts(), self] if self._operation else [self]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"<Expression {self.text} = {self._value}>"

    def __str__(self) -> str:
        return self.text


@lru_cache(maxsize=1024)
def card(number: Number) -> Expression:
    """The expression that is just this number."""
    made = Expression()
    made._value, made._operation, made._text = number, None, str(number)
    return made


def combine(
    left: Expression, operation: Operation, right: Expression, value: Number | None = None
) -> Expression:
    """The expression `left operation right`, whose value the caller may already know.

    Raises ZeroDivisionError for a division by zero.
    """
    made = Expression()
    made._left, made._operation, made._right = left, operation, right
    made._value = operation.calculate(left._value, right._value) if value is None else value
    made._text = ""
    return made


def last_steps(expressions: Iterable[Expression]) -> tuple[Step, ...]:
    """The last step of each of these expressions. A card has none."""
    steps = []
    for each in expressions:
        if operation := each._operation:
            left, right = each._left._value, each._right._value
            steps.append(make_step((str(left), operation.sign, str(right), str(each._value))))
    return tuple(steps)
