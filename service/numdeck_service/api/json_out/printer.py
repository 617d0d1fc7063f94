"""The loop that prints protobuf bytes as JSON, by following a table of rows.

It keeps to the Python that Numba can compile, but does not import Numba: a command runs it as it
is. Nothing here checks bounds, so the bytes must come from a serializer, with fields in order.
"""

from array import array

# A row's columns, as `tables.Row` explains them. Each of the last five holds a place in the table.
TAG, KIND, PREFIX, NEXT, FALLBACK, FALLBACK_NEXT, NAMES = range(7)
# Tags that no field has: for an item of a packed list, and for a row that only prints its fallback.
UNTAGGED, NO_FIELD = 0, -1
# A row's kind. Python prints the last three, and any text that is long or needs escapes.
INTEGER, OPEN, CLOSE, TEXT, DOUBLE, DURATION, MAP = range(7)
# Where a job has got to. From ENDS on is a stack: where each message or list that is open ends.
ROW, READ, WRITTEN, VALUE_START, DEPTH, ENDS = range(6)
# Why the loop stopped, unless it was for the value in a row.
DONE, FULL = -1, -2

ROOM = 1024
"""The most bytes that one row may print."""
_LONGEST_TEXT = ROOM // 2
_AROUND_TEXT = len('"",')
_COMMA, _QUOTE, _BACKSLASH, _SPACE, _MINUS, _ZERO, _LIST_END, _OBJECT_END = b',"\\ -0]}'


def print_rows(encoded: bytes, out: bytearray, table: "array[int]", job: "array[int]") -> int:
    """Go on with a job until it is DONE, `out` is FULL, or a value needs Python.

    In the last case it gives the value's row. Every value, the outermost too, ends in a comma.
    """
    row, read, written, depth = job[ROW], job[READ], job[WRITTEN], job[DEPTH]
    outcome = FULL
    while outcome == FULL and written + ROOM <= len(out):
        kind = table[row + KIND]
        start = _after_tag(encoded, read, job[ENDS + depth], table[row + TAG])
        if start < 0:
            written = _put_fallback(out, written, table, table[row + FALLBACK])
            if kind == CLOSE:
                read = job[ENDS + depth]  # past any fields that this release does not know
                depth -= 1
                outcome = DONE if depth < 0 else FULL
            row = table[row + FALLBACK_NEXT]
            continue

        written = _put_constant(out, written, table, table[row + PREFIX])
        number, start = (8, start) if kind == DOUBLE else _varint(encoded, start)
        if kind == INTEGER:
            read, written = start, _put_integer(out, written, table, table[row + NAMES], number)
        elif kind == OPEN:
            read, depth = start, depth + 1
            job[ENDS + depth] = start + number
        elif kind == TEXT and _quote(out, written, encoded, start, number):
            read, written = start + number, written + number + _AROUND_TEXT
        elif kind == MAP:
            outcome, job[VALUE_START] = row, read
            read = _after_entries(encoded, read, job[ENDS + depth], table[row + TAG])
        else:
            outcome, job[VALUE_START], read = row, start, start + number
        row = table[row + NEXT]
    job[ROW], job[READ], job[WRITTEN], job[DEPTH] = row, read, written, depth
    return outcome


def _varint(encoded: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = shift = 0
    while encoded[at] >= 0x80:
        value |= (encoded[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return value | encoded[at] << shift, at + 1


def _after_tag(encoded: bytes, at: int, end: int, tag: int) -> int:
    """Where the next field's value begins, or -1 unless that field has this tag."""
    if at >= end:
        return -1
    if tag == UNTAGGED:
        return at
    found, start = _varint(encoded, at)
    return start if found == tag else -1


def _after_entries(encoded: bytes, at: int, end: int, tag: int) -> int:
    """Where a map ends: each of its entries is a field with the same tag."""
    while True:
        start = _after_tag(encoded, at, end, tag)
        if start < 0:
            return at
        size, entry = _varint(encoded, start)
        at = entry + size


def _quote(out: bytearray, at: int, encoded: bytes, start: int, size: int) -> bool:
    """Write a text in quotes, or give False if it is long or needs escapes."""
    if size > _LONGEST_TEXT:
        return False
    out[at] = _QUOTE
    for index in range(start, start + size):
        at += 1
        out[at] = byte = encoded[index]
        if byte < _SPACE or byte in (_QUOTE, _BACKSLASH):
            return False
    out[at + 1], out[at + 2] = _QUOTE, _COMMA
    return True


# Each of these writes at a place in `out`, and gives the place after what it wrote.


def _put_constant(out: bytearray, at: int, table: "array[int]", constant: int) -> int:
    """A constant is its length, and then its bytes."""
    # Knowing that no index is negative, Numba copies in blocks, and prints a third faster.
    at, start, size = max(at, 0), max(constant, 0) + 1, table[constant]
    for index in range(size):
        out[at + index] = table[start + index]
    return at + size


def _put_fallback(out: bytearray, at: int, table: "array[int]", constant: int) -> int:
    """A closing bracket takes the place of the comma before it."""
    first = table[constant + 1] if table[constant] else 0
    if first in (_LIST_END, _OBJECT_END) and out[at - 1] == _COMMA:
        at -= 1
    return _put_constant(out, at, table, constant)


def _put_integer(out: bytearray, at: int, table: "array[int]", names: int, number: int) -> int:
    """Its name, if it has one, or else its digits. `names` is a count, and then constants."""
    number = (number & 0xFFFF_FFFF ^ 0x8000_0000) - 0x8000_0000  # as a signed 32-bit number
    if 0 <= number < table[names]:
        return _put_constant(out, at, table, table[names + 1 + number])
    if number < 0:
        out[at] = _MINUS
        at, number = at + 1, -number
    digits, power = 1, 10
    while power <= number:
        digits, power = digits + 1, power * 10
    for place in range(digits):
        out[at + digits - 1 - place] = _ZERO + number % 10
        number //= 10
    out[at + digits] = _COMMA
    return at + digits + 1


HELPERS = _varint, _after_tag, _after_entries, _quote, _put_constant, _put_fallback, _put_integer
