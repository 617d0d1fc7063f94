"""The presets' options, for tests of the games alone."""

from numdeck_service.variants import Catalogue

CATALOGUE = Catalogue.load()
NAMES = [variant.name for variant in CATALOGUE]


def options(name, **changes):
    return CATALOGUE.find(name).options.overridden(changes)
