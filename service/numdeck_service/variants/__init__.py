"""Variants: named sets of options, from the presets and from a school's own files."""

from numdeck_service.errors import VariantFileError
from numdeck_service.variants.catalogue import DEFAULTS, AnyGame, Catalogue
from numdeck_service.variants.loading import load_catalogue, load_game
from numdeck_service.variants.schema import json_schema

__all__ = [
    "DEFAULTS",
    "AnyGame",
    "Catalogue",
    "VariantFileError",
    "json_schema",
    "load_catalogue",
    "load_game",
]
