"""ListVariants."""

from functools import cache

from google.protobuf import json_format

from numdeck import v1
from numdeck_service.api.work import Work
from numdeck_service.variants import Variant


def list_variants(request: v1.ListVariantsRequest, work: Work) -> v1.ListVariantsResponse:
    return v1.ListVariantsResponse(variants=[_describe(variant) for variant in work.catalogue])


@cache
def _describe(variant: Variant) -> v1.Variant:
    config = json_format.ParseDict({variant.game: variant.options.written()}, v1.Config())
    return v1.Variant(name=variant.name, description=variant.description, config=config)
