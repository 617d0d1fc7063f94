"""ListVariants."""

from functools import cache, lru_cache
from importlib.metadata import version

from google.protobuf import json_format

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.api.json_out import to_dict
from numdeck_service.variants import Catalogue
from numdeck_service.variants.catalogue import complete_game


def list_variants(request: v1.ListVariantsRequest, context: Context) -> v1.ListVariantsResponse:
    return v1.ListVariantsResponse(variants=_describe(context.catalogue), version=_version())


def catalogue_of(response: v1.ListVariantsResponse) -> Catalogue:
    """The games that a server has listed."""
    games = (complete_game(v.name, v.description, to_dict(v.config)) for v in response.variants)
    return Catalogue({game.name: game for game in games})


@cache
def _version() -> str:
    return version("numdeck")


@lru_cache(maxsize=4)
def _describe(catalogue: Catalogue) -> list[v1.Variant]:
    return [
        v1.Variant(
            name=game.name,
            description=game.description,
            config=json_format.ParseDict({game.kind: game.options.to_dict()}, v1.Config()),
        )
        for game in catalogue
    ]
