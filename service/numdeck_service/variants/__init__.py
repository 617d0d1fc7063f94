"""Variants: named sets of options, from the presets and from a school's own files."""

from numdeck_service.errors import VariantFileError
from numdeck_service.variants.catalogue import DEFAULTS, Catalogue, GameOptions, Variant
from numdeck_service.variants.schema import json_schema

__all__ = ["DEFAULTS", "Catalogue", "GameOptions", "Variant", "VariantFileError", "json_schema"]
