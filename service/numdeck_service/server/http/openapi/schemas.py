"""The JSON Schema of each message and enum."""

from collections.abc import Sequence
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from numdeck_service.checks import LONGEST_LIST
from numdeck_service.contract import comment, comments, is_duration, map_value
from numdeck_service.server.http.openapi import presence
from numdeck_service.server.http.openapi.presence import Form

Schema = dict[str, Any]

_SCALARS: dict[int, Schema] = {
    FieldDescriptor.TYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
}
_DURATION = {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"}


class Schemas:
    """The named schemas of one document, each added as it is first referred to."""

    def __init__(self) -> None:
        self.by_name: dict[str, Schema] = {}

    def add(self, name: str, schema: Schema) -> Schema:
        """Name a schema, and give a reference to it."""
        self.by_name[name] = schema
        return {"$ref": f"#/components/schemas/{name}"}

    def refer(self, message: Descriptor, form: Form) -> Schema:
        """A reference to a message in this form.

        The first form that is referred to takes the message's own name. A later one has a name
        of its own only if it differs.
        """
        schema, name = self.message(message, form), message.name
        for known in (name + other.value for other in Form):
            if self.by_name.get(known) == schema:
                return self.add(known, schema)
        return self.add(name + form.value if name in self.by_name else name, schema)

    def refer_to_enum(self, enum: EnumDescriptor) -> Schema:
        names = [value.name for value in enum.values]
        meanings = [f"- `{name}`: {comments()[f'{enum.full_name}.{name}']}" for name in names]
        description = "\n".join([comment(enum), "", *meanings])
        return self.add(enum.name, {"type": "string", "enum": names, "description": description})

    def message(self, message: Descriptor, form: Form) -> Schema:
        """A message's schema, which is not itself added."""
        fields = message.fields
        schema: Schema = {
            "type": "object",
            "description": comment(message),
            "properties": {
                field.json_name: self._property(field, form) | {"description": comment(field)}
                for field in fields
            },
            "additionalProperties": False,
        }
        if required := [field.json_name for field in fields if presence.is_required(field, form)]:
            schema["required"] = required
        if alternatives := presence.alternatives(message, form):
            schema["oneOf"] = [self._holding([field], form) for field in alternatives]
        elif any(len(oneof.fields) == len(fields) == 2 for oneof in message.oneofs):
            schema["not"] = self._holding(fields, form)
        return schema

    def _property(self, field: FieldDescriptor, form: Form) -> Schema:
        """In a request, null is the same as leaving the field out."""
        is_needed = presence.is_needed(field)
        schema = self._field(field, form, is_needed)
        if is_needed or form is not Form.REQUEST:
            return schema
        return {"oneOf": [schema, {"type": "null"}]}

    def _holding(self, fields: Sequence[FieldDescriptor], form: Form) -> Schema:
        # With `required` alone, generators of types would make nothing of a choice. The other
        # fields are not ruled out here, or openapi-fetch would let no program ask for them.
        properties = {field.json_name: self._field(field, form, is_needed=True) for field in fields}
        return {"type": "object", "properties": properties, "required": [*properties]}

    def _field(self, field: FieldDescriptor, form: Form, is_needed: bool) -> Schema:
        if value := map_value(field):
            return {"type": "object", "additionalProperties": self._value(value, form)}
        one = self._value(field, form)
        if not field.is_repeated:
            return one
        if needed := presence.needed_in_items(field):
            one = {"allOf": [one]} | self._holding(needed, form)
        listed = {"type": "array", "items": one, "maxItems": LONGEST_LIST}
        return listed | {"minItems": 1} if is_needed else listed

    def _value(self, field: FieldDescriptor, form: Form) -> Schema:
        if is_duration(field):
            return _DURATION
        if field.message_type:
            return self.refer(field.message_type, presence.form_within(field, form))
        return self.refer_to_enum(field.enum_type) if field.enum_type else _SCALARS[field.type]
