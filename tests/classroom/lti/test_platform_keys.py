"""The cache of a platform's keys, on a clock that the test turns."""

import asyncio
from types import SimpleNamespace

import pytest
from joserfc.jwk import ECKey, RSAKey

from numdeck_service.classroom.lti.outbound import PlatformError
from numdeck_service.classroom.lti.platform_keys import (
    FETCH_GAP,
    FRESH_FOR,
    USABLE_FOR,
    PlatformKeys,
)
from numdeck_service.classroom.lti.platforms import Platform
from tests.classroom.lti.web import Response, as_json, serving

KEY = RSAKey.generate_key(2048).as_dict(private=False)


def key_set(*kids):
    return as_json({"keys": [KEY | {"kid": kid} for kid in kids]})


@pytest.fixture
def lms():
    lms = SimpleNamespace(now=0, fetches=0, response=key_set("old"))

    def answer(request):
        lms.fetches += 1
        return lms.response

    with serving(answer) as origin:
        urls = dict.fromkeys(["issuer", "auth_url", "token_url", "jwks_url"], origin)
        lms.keys = PlatformKeys(Platform(client_id="1", deployment_ids=[], **urls), lambda: lms.now)
        yield lms


def found(lms, kid):
    return [key.kid for key in asyncio.run(lms.keys.named(kid))]


def test_a_class_that_launches_at_once_makes_one_fetch(lms):
    async def together():
        return await asyncio.gather(*(lms.keys.named("old") for _ in range(30)))

    assert all(asyncio.run(together()))
    assert lms.fetches == 1


def test_a_fetch_outlasts_the_launch_that_began_it(lms):
    async def hang_up():
        launch = asyncio.create_task(lms.keys.named("old"))
        await asyncio.sleep(0)
        launch.cancel()
        await asyncio.wait([launch])
        return launch

    assert asyncio.run(hang_up()).cancelled()
    lms.response = Response(503)
    assert (found(lms, "old"), lms.fetches) == (["old"], 1)


def test_only_so_many_keys_are_read_and_none_that_is_huge(lms):
    keys = [KEY | {"kid": "huge", "n": "_" * 4000}, *(KEY | {"kid": str(n)} for n in range(200))]
    lms.response = as_json({"keys": keys})
    assert found(lms, None) == [str(n) for n in range(99)]


def test_an_unknown_kid_is_fetched_at_a_bounded_rate(lms):
    assert found(lms, "old") == ["old"]
    lms.response = key_set("old", "new")
    assert (found(lms, "new"), lms.fetches) == ([], 1)
    lms.now += FETCH_GAP
    assert (found(lms, "old"), lms.fetches) == (["old"], 1)
    assert (found(lms, "new"), lms.fetches) == (["new"], 2)
    assert found(lms, None) == ["old", "new"]


def test_a_withdrawn_key_stops_working(lms):
    found(lms, "old")
    lms.response, lms.now = key_set("new"), FRESH_FOR + 1
    assert found(lms, "old") == []


def test_keys_outlast_an_outage_of_up_to_a_day(lms):
    found(lms, "old")
    lms.response, lms.now = Response(503), FRESH_FOR + 1
    assert found(lms, "old") == found(lms, "old") == ["old"]
    assert lms.fetches == 2
    lms.now = USABLE_FOR + 1
    with pytest.raises(PlatformError, match="HTTP 503"):
        found(lms, "old")


def test_keys_that_cannot_be_used_do_not_spoil_the_rest(lms):
    odd = [None, {}, {"kty": "RSA", "n": 1}, ECKey.generate_key().as_dict(private=False)]
    keys = [*odd, KEY | {"kid": "secret", "use": "enc"}, KEY | {"kid": "good", "x5c": "odd"}]
    lms.response = as_json({"keys": keys})
    assert found(lms, None) == ["good"]


@pytest.mark.parametrize("response", [Response(200, b"<html>"), as_json([]), as_json({"keys": 1})])
def test_a_page_that_is_no_key_set_is_reported(lms, response):
    lms.response = response
    with pytest.raises(PlatformError, match=r"JSON|no RSA signing key"):
        found(lms, "old")
