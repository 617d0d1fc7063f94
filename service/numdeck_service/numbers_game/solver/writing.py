"""An expression tree as text: the expression, and the steps of reading it from left to right.

A solution is one line of fields: four for each step, then the expression and its value. In postfix
it is the same expression's cards and signs, each sign after its two operands. Where there is no
solution, the line is empty.
"""

from typing import Annotated

import numpy as np

from .arithmetic import quotient
from .compiling import compiled, inlined, recursive
from .ratios import DIVIDE, SUBTRACT, Ratio
from .records import Array, Byte, Record
from .tree import CARD, Tree, needs_brackets, value_of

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


class Output(Record):
    """The lines for Python to read, and the scratch space for writing one."""

    lines: Text
    expression: Text
    message: Text


@inlined
def has_room(output: Output) -> bool:
    return output.lines.length + _LONGEST_LINE <= _TEXT_LENGTH


@inlined
def end_line(output: Output) -> None:
    put(output.lines, _LINE_END)


@compiled
def write_solution(output: Output, tree: Tree, root: int) -> None:
    output.expression.length = 0
    _write_node(output, tree, root)
    append(output.lines, output.expression)
    put(output.lines, _FIELD_END)
    _put_number(output.lines, tree.nodes[root].numerator)


@recursive
def _write_node(output: Output, tree: Tree, index: int) -> None:
    node, expression = tree.nodes[index], output.expression
    if node.operator == CARD:
        _put_number(expression, node.numerator)
        return
    left, right = node.left, node.right
    left_in_brackets, right_in_brackets = needs_brackets(tree, index)
    _put_if(expression, _OPEN, left_in_brackets)
    _write_node(output, tree, left)
    _put_if(expression, _CLOSE, left_in_brackets)
    for character in (_SPACE, node.operator, _SPACE):
        put(expression, character)
    _put_if(expression, _OPEN, right_in_brackets)
    _write_node(output, tree, right)
    _put_if(expression, _CLOSE, right_in_brackets)
    _put_field(output.lines, value_of(tree, left))
    put(output.lines, node.operator)
    put(output.lines, _FIELD_END)
    _put_field(output.lines, value_of(tree, right))
    _put_field(output.lines, value_of(tree, index))


@recursive
def write_postfix(output: Output, tree: Tree, index: int) -> None:
    node = tree.nodes[index]
    if node.operator == CARD:
        _put_field(output.lines, value_of(tree, index))
        return
    for operand in (node.left, node.right):
        write_postfix(output, tree, operand)
    put(output.lines, node.operator)
    put(output.lines, _FIELD_END)


@compiled
def _put_field(text: Text, value: Ratio) -> None:
    numerator, denominator = value
    if numerator < 0:
        put(text, SUBTRACT)
    _put_number(text, abs(numerator))
    if denominator > 1:
        put(text, DIVIDE)
        _put_number(text, denominator)
    put(text, _FIELD_END)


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
def append(text: Text, more: Text) -> None:
    start, length = text.length, more.length
    for index in range(length):
        text.characters[start + index] = more.characters[index]
    text.length = start + length


@inlined
def put(text: Text, character: int) -> None:
    text.characters[text.length] = character
    text.length += 1


@inlined
def _put_if(text: Text, character: int, is_wanted: bool) -> None:
    text.characters[text.length] = character
    text.length += is_wanted
