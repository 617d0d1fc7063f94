"""Which fields a message is sure to hold, which proto3 has no way to say.

tests/server/test_openapi.py holds these tables to what a server sends and refuses.
"""

from enum import Enum

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from numdeck import v1


class Form(Enum):
    """Where a message stands. The value ends its schema's name, if it needs a second schema."""

    REQUEST = ""
    RESPONSE = "Output"
    COMPLETE = "Complete"
    """In a listed variant, whose options leave nothing to inherit."""


_NEEDED = {
    "DealRoundRequest": {"seed"},
    "ExploreHandRequest": {"cards"},
    "GetHintRequest": {"numbers", "target"},
    "PlayMovesRequest": {"numbers", "target"},
    "RatePuzzleRequest": {"numbers", "targets"},
    "ScoreGameRequest": {"players"},
    "ScoreRoundRequest": {"numbers", "targets", "players"},
    "SolveTargetRequest": {"numbers", "targets"},
    "ValidateExpressionRequest": {"numbers", "target"},
    "ChartRow": {"combination"},
    "DealtRound": {"round", "numbers", "targets", "seen_hands"},
    "NumbersHand": {"numbers"},
    "Pile": {"name", "cards"},
    "PileConfig": {"name", "cards"},
    "PointBand": {"within", "points"},
    "Step": {"left", "operator", "right"},
    "TargetSet": {"cards", "targets"},
}
"""A request is refused without these, so a response that repeats the message has them too."""

_NEEDED_IN_ITEMS = {
    "numdeck.v1.NumbersConfig.difficulties": [v1.Difficulty.DESCRIPTOR.fields_by_name["level"]]
}
"""The same, where only one list's items need the field."""

_ALWAYS_SET = {
    "Arrangement": {"hand"},
    "ClaimCheck": {"number", "display", "combination", "points"},
    "DealRoundResponse": {"dealt_round"},
    "PlayMovesResponse": {"position"},
    "RetryInfo": {"retry_delay"},
    "ScoreHandResponse": {"hand"},
    "ValidateExpressionResponse": {"verdict"},
    "Variant": {"config"},
}
"""Fields that proto3 would let a response leave out, and that the server never does."""

_COMPLETE_BUT_FOR: dict[str, set[str]] = {
    "ChartRow": set(),
    "NumbersConfig": {"target_count", "target_min", "target_max"},
    "PokerConfig": set(),
}
"""A listed variant sets every field of these messages but those that are named."""


def is_required(field: FieldDescriptor, form: Form) -> bool:
    """Whether a request must hold the field, or a response always does."""
    if is_needed(field):
        return True
    if form is Form.REQUEST:
        return False
    message = _message_name(field)
    if form is Form.COMPLETE and message in _COMPLETE_BUT_FOR:
        return field.name not in _COMPLETE_BUT_FOR[message]
    # A response prints zero values, so only a field with presence can be missing.
    return not field.has_presence or field.name in _ALWAYS_SET.get(message, ())


def is_needed(field: FieldDescriptor) -> bool:
    """Whether a request is refused without the field. An empty list counts as none."""
    return field.name in _NEEDED.get(_message_name(field), ())


def needed_in_items(field: FieldDescriptor) -> list[FieldDescriptor]:
    """The fields that this list's items must hold, beyond what their message always must."""
    return _NEEDED_IN_ITEMS.get(field.full_name, [])


def alternatives(message: Descriptor, form: Form) -> list[FieldDescriptor]:
    """The fields of which the message holds exactly one, if it has such a choice."""
    if message.name == "ScoreHandRequest":
        return [message.fields_by_name["cards"], message.fields_by_name["number"]]
    if message.name == "Config" and form is not Form.COMPLETE:  # it may override nothing
        return []
    return [field for oneof in message.oneofs if len(oneof.fields) > 1 for field in oneof.fields]


def form_within(field: FieldDescriptor, form: Form) -> Form:
    """The form of the message that a field holds, given that of the field's own."""
    return Form.COMPLETE if field.full_name == "numdeck.v1.Variant.config" else form


def _message_name(field: FieldDescriptor) -> str:
    return field.full_name.split(".")[-2]
