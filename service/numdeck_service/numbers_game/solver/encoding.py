"""A written solution in the binary form of the API's `Solution`, which a server sends as it is.

Building that message in Python takes several times as long as solving. A test holds the two equal.
"""

from .compiling import compiled, inlined
from .records import Array
from .writing import FIELD_END, Output, Text, append, put

_FIELD_END = ord(FIELD_END)
_INTEGER, _BYTES = 0, 2
# The numbers of the fields. A step's are 1 to 4, in the order in which they are written.
_SOLUTIONS = 1
_TARGET, _VALUE, _EXACT, _DISTANCE, _POINTS, _NUMBERS_USED, _EXPRESSION, _STEPS = range(1, 9)
_STEP_FIELDS = 4


@compiled
def encode_line(output: Output, start: int, target: int, value: int, bands: Array[int]) -> None:
    """Replace the last line, which begins at `start`. `bands` alternates distances and points."""
    lines, message, distance = output.lines, output.message, abs(value - target)
    field_ends = 0
    for index in range(start, lines.length):
        field_ends += lines.characters[index] == _FIELD_END
    steps = field_ends // _STEP_FIELDS
    message.length = 0
    _put_integer(message, _TARGET, target)
    _put_integer(message, _VALUE, value)
    _put_integer(message, _EXACT, int(distance == 0))
    _put_integer(message, _DISTANCE, distance)
    if value:
        _put_integer(message, _POINTS, _points(bands, distance))
        _put_integer(message, _NUMBERS_USED, steps + 1)
        _put_bytes(message, _EXPRESSION, output.expression)
    position = start
    for _ in range(steps):
        position = _put_step(message, lines, position)
    lines.length = start
    _put_bytes(lines, _SOLUTIONS, message)


@inlined
def _points(bands: Array[int], distance: int) -> int:
    for index in range(0, len(bands), 2):
        if distance <= bands[index]:
            return bands[index + 1]
    return 0


@inlined
def _put_step(message: Text, lines: Text, position: int) -> int:
    """Gives where the next step begins. A step is under 128 bytes, so each length takes one."""
    step = _open(message, _STEPS)
    for number in range(1, _STEP_FIELDS + 1):
        field = _open(message, number)
        while lines.characters[position] != _FIELD_END:
            put(message, lines.characters[position])
            position += 1
        position += 1
        _close(message, field)
    _close(message, step)
    return position


@inlined
def _open(message: Text, number: int) -> int:
    put(message, number << 3 | _BYTES)
    message.length += 1
    return message.length


@inlined
def _close(message: Text, start: int) -> None:
    message.characters[start - 1] = message.length - start


@inlined
def _put_bytes(message: Text, number: int, content: Text) -> None:
    put(message, number << 3 | _BYTES)
    _put_varint(message, content.length)
    append(message, content)


@inlined
def _put_integer(message: Text, number: int, value: int) -> None:
    if value:
        put(message, number << 3 | _INTEGER)
        _put_varint(message, value)


@inlined
def _put_varint(message: Text, value: int) -> None:
    while value >= 0x80:
        put(message, value & 0x7F | 0x80)
        value >>= 7
    put(message, value)
