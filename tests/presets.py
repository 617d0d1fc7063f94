"""The presets' options, for tests of the games alone."""

from numdeck_service.variants import Catalogue

CATALOGUE = Catalogue.load()
NAMES = [variant.name for variant in CATALOGUE]
NUMBERS_NAMES = [variant.name for variant in CATALOGUE if variant.kind == "numbers"]


def options(name, **changes):
    return CATALOGUE.find(name).options.overridden(changes)
