"""An expression tree as text: the expression, and the steps of reading it from left to right.

A run of + and - is written with all that is added first, and a run of * and / with all that
multiplies first. Then no step is lower than the run's result and every division is exact, so the
text is legal as written, and only a sum inside a product needs brackets.

A solution is one line of fields: four for each step, then the expression and its value. In postfix
it is the same expression's cards and signs, each sign after its two operands.
"""

import math
from typing import Annotated

import numpy as np

from .arithmetic import quotient
from .bounds import MAX_NUMBERS
from .compiling import compiled, inlined, recursive
from .records import Array, Byte, Record
from .tree import ADD, CARD, DIVIDE, MULTIPLY, SUBTRACT, Ratio, Tree, calculate, is_sum, value_of

FIELD_END, LINE_END = ",", "\n"
_FIELD_END, _LINE_END = ord(FIELD_END), ord(LINE_END)
_SPACE, _OPEN, _CLOSE, _ZERO = b" ()0"
_TEXT_LENGTH = 1 << 15
_LONGEST_LINE = 1 << 10
# The digits of each number below this, a byte each, the first lowest.
_TABULATED = 10_000
_SPELLINGS: Array[int] = np.arange(_TABULATED).astype("S4").view("<u4").astype(np.uint32)


class Text(Record):
    length: int
    characters: Annotated[Array[Byte], _TEXT_LENGTH]


class Operand(Record):
    """One term of a sum, or one factor of a product."""

    node: int
    is_inverted: bool  # it is subtracted, or divided by


class Output(Record):
    """The lines for Python to read, and the scratch space for writing one."""

    lines: Text
    expression: Text
    operand_count: int
    operands: Annotated[Array[Operand], 2 * MAX_NUMBERS]


@inlined
def has_room(output: Output) -> bool:
    return output.lines.length + _LONGEST_LINE <= _TEXT_LENGTH


@compiled
def write_solution(output: Output, tree: Tree, root: int) -> None:
    output.expression.length = output.operand_count = 0
    value, _ = _write_node(output, tree, root)
    start, length = output.lines.length, output.expression.length
    for index in range(length):
        output.lines.characters[start + index] = output.expression.characters[index]
    output.lines.length = start + length
    _put(output.lines, _FIELD_END)
    _put_number(output.lines, value)
    _put(output.lines, _LINE_END)


@recursive
def _write_node(output: Output, tree: Tree, index: int) -> Ratio:
    """Write a node's expression and steps, and give its value in lowest terms."""
    if tree.nodes[index].operator == CARD:
        _put_number(output.expression, tree.nodes[index].numerator)
        return value_of(tree, index)
    joins, inverts = _operators_of_run(tree, index)
    first = output.operand_count
    _gather_run(output, tree, index, joins, inverts)
    total = (0, 1)
    for position in range(first, output.operand_count):
        operand = output.operands[position]
        operator = inverts if operand.is_inverted else joins
        if position > first:
            for character in (_SPACE, operator, _SPACE):
                _put(output.expression, character)
        if is_sum(tree, operand.node):
            _put(output.expression, _OPEN)
        value = _write_node(output, tree, operand.node)
        if is_sum(tree, operand.node):
            _put(output.expression, _CLOSE)
        total = _write_step(output.lines, total, operator, value) if position > first else value
    return total


@compiled
def write_postfix(output: Output, tree: Tree, root: int) -> None:
    output.operand_count = 0
    _write_postfix_node(output, tree, root)
    output.lines.characters[output.lines.length - 1] = _LINE_END


@recursive
def _write_postfix_node(output: Output, tree: Tree, index: int) -> None:
    if tree.nodes[index].operator == CARD:
        _put_field(output.lines, value_of(tree, index))
        return
    joins, inverts = _operators_of_run(tree, index)
    first = output.operand_count
    _gather_run(output, tree, index, joins, inverts)
    for position in range(first, output.operand_count):
        operand = output.operands[position]
        _write_postfix_node(output, tree, operand.node)
        if position > first:
            _put(output.lines, inverts if operand.is_inverted else joins)
            _put(output.lines, _FIELD_END)


@inlined
def _operators_of_run(tree: Tree, index: int) -> tuple[int, int]:
    return (ADD, SUBTRACT) if is_sum(tree, index) else (MULTIPLY, DIVIDE)


@inlined
def _gather_run(output: Output, tree: Tree, index: int, joins: int, inverts: int) -> None:
    """List the operands of the run that a node heads, in the order to write them."""
    first = position = output.operand_count
    _add_operand(output, index, False)
    while position < output.operand_count:
        operand = output.operands[position]
        node = tree.nodes[operand.node]
        if node.operator in (joins, inverts):
            operand.node = node.left
            _add_operand(output, node.right, operand.is_inverted != (node.operator == inverts))
        else:
            position += 1
    for unsorted in range(first + 1, output.operand_count):
        for later in range(unsorted, first, -1):
            one, other = output.operands[later - 1], output.operands[later]
            if _rank(tree, other, joins) < _rank(tree, one, joins):
                one.node, other.node = other.node, one.node
                one.is_inverted, other.is_inverted = other.is_inverted, one.is_inverted


@inlined
def _add_operand(output: Output, node: int, is_inverted: bool) -> None:
    operand = output.operands[output.operand_count]
    operand.node = node
    operand.is_inverted = is_inverted
    output.operand_count += 1


@inlined
def _rank(tree: Tree, operand: Operand, joins: int) -> float:
    """Lower is written earlier: largest first, with all that is inverted after the rest."""
    numerator, denominator = value_of(tree, operand.node)
    if numerator == 0 and joins == MULTIPLY:
        return -math.inf  # ahead of factors that might overflow without it
    size = numerator / denominator + 1
    return 1 / size if operand.is_inverted else -size


@inlined
def _write_step(text: Text, left: Ratio, operator: int, right: Ratio) -> Ratio:
    numerator, denominator = calculate(left, operator, right)
    if denominator > 1:
        common = math.gcd(numerator, denominator) if numerator % denominator else denominator
        numerator, denominator = quotient(numerator, common), quotient(denominator, common)
    _put_field(text, left)
    _put(text, operator)
    _put(text, _FIELD_END)
    _put_field(text, right)
    _put_field(text, (numerator, denominator))
    return numerator, denominator


@compiled
def _put_field(text: Text, value: Ratio) -> None:
    numerator, denominator = value
    _put_number(text, numerator)
    if denominator > 1:
        _put(text, DIVIDE)
        _put_number(text, denominator)
    _put(text, _FIELD_END)


@inlined
def _put_number(text: Text, number: int) -> None:
    if number >= _TABULATED:
        _put_long_number(text, number)
        return
    # All four places are written, which is quicker than a loop; the spare ones are written over.
    start, spelling = text.length, _SPELLINGS[number]
    for place in range(4):
        text.characters[start + place] = spelling >> 8 * place
    text.length = start + 1 + (number >= 10) + (number >= 100) + (number >= 1000)


@compiled
def _put_long_number(text: Text, number: int) -> None:
    start, rest = text.length, number
    while rest:
        text.length += 1
        rest = quotient(rest, 10)
    for position in range(text.length - 1, start - 1, -1):
        text.characters[position] = _ZERO + number % 10
        number = quotient(number, 10)


@inlined
def _put(text: Text, character: int) -> None:
    text.characters[text.length] = character
    text.length += 1
