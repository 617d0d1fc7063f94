import pytest

from numdeck_service.messages import word


def test_hints_give_away_more_at_each_level(client):
    hints = [client.get_hint(numbers=[3, 25, 4, 60], target=103, level=n) for n in (1, 2, 3, 4)]
    assert {hint.levels for hint in hints} == {4}
    assert hints[0].text == "103 can be made exactly, with 3 numbers."
    assert hints[1].text == "Use 25, 4 and 3."
    assert hints[2].text == "The first step is 25 × 4 = 100."
    assert hints[3].text.startswith("25 × 4 = 100; 100 + 3 = 103.")


def test_hints_for_a_target_out_of_reach_and_a_single_card(client):
    first, *_, last = (client.get_hint(numbers=[100, 25], target=99, level=n) for n in (1, 2, 3, 4))
    assert first.text == "99 cannot be made exactly. The nearest is 100, with just 1 number."
    assert last.text == "The answer is 100."


def test_a_hint_holds_only_the_parts_that_its_level_gives_away(call):
    request = {"numbers": [75, 10, 4], "target": 291}
    first = {"left": "75", "operator": "*", "right": "4", "result": "300"}
    last = {"left": "300", "operator": "-", "right": "10", "result": "290"}
    parts = {"levels": 4, "exact": False, "value": 290, "numbersUsed": 3}
    parts |= {"numbers": [], "steps": [], "expression": ""}
    parts |= {"lastOperator": "", "firstNumbers": [], "isLast": False}
    parts |= {"numbersAsText": [], "firstNumbersAsText": [], "solved": False}
    named = {"numbers": [75, 10, 4], "numbersAsText": ["75", "10", "4"]}
    named |= {"firstNumbers": [75, 4], "firstNumbersAsText": ["75", "4"]}
    for level, message_id, more in [
        (1, "hint.nearest", {}),
        (2, "hint.first_numbers", named),
        (3, "hint.first_step", {"nextStep": first, "lastStep": last}),
        (4, "hint.working", {"steps": [first, last], "expression": "75 * 4 - 10", "isLast": True}),
    ]:
        parts |= more | {"level": level, "messageId": message_id}
        hint = call("GetHint", request | {"level": level})
        assert hint.pop("text") == word(message_id, **hint.pop("arguments"))
        assert hint == parts


def test_where_all_cards_are_used_the_first_hints_do_not_count_or_name_them(client):
    hand = {"variant": "twenty-four", "numbers": [3, 3, 8, 8], "target": 24}
    hints = [client.get_hint(**hand, level=level) for level in (1, 2, 3)]
    assert [hint.text for hint in hints] == [
        "24 can be made exactly. The last step is a division.",
        "Start with 8 and 3.",
        "The first step is 8 ÷ 3 = 8/3.",
    ]
    assert (hints[0].last_operator, hints[0].first_numbers) == ("/", [])
    assert (hints[1].first_numbers, hints[1].numbers) == ([8, 3], [8, 8, 3, 3])


@pytest.mark.parametrize(("target", "last"), [(25, 2), (100, 3), (107, 4)])
def test_the_hint_that_gives_the_solution_away_says_so(client, target, last):
    hints = [client.get_hint(numbers=[25, 7, 4, 9], target=target, level=n) for n in range(1, 5)]
    assert [hint.is_last for hint in hints] == [level >= last for level in range(1, 5)]


def test_a_hint_shows_the_gentle_solution(client):
    assert client.get_hint(numbers=[25, 7, 4], target=700, level=4).expression == "25 * 4 * 7"


def test_a_hint_goes_on_from_the_working(client):
    asked = {"numbers": [75, 10, 7, 6, 4, 2], "target": 274, "working": "75*4=300\n300 -"}
    hints = [client.get_hint(**asked, level=level) for level in (1, 2, 3, 4)]
    assert [hint.text for hint in hints] == [
        "274 can be made exactly from here, in 3 more steps.",
        "Use 300, 10, 6 and 2.",
        "The next step is 10 × 2 = 20.",
        "10 × 2 = 20; 300 − 20 = 280; 280 − 6 = 274. On one line: 75 × 4 − 10 × 2 − 6 = 274.",
    ]
    assert (hints[2].next_step.result, hints[2].last_step.result) == ("20", "274")


def test_a_line_to_take_back_comes_with_its_place_and_the_markers_problem(call):
    asked = {"numbers": [75, 10, 7, 6, 4, 2], "target": 274, "language": "de"}
    working = "75·4=300 👍\n10·2=21"
    hint = call("GetHint", asked | {"working": working})
    [problem] = call("ValidateExpression", asked | {"expression": working})["verdict"]["problems"]
    assert hint["takeBack"] == {"line": 2, "start": 16, "end": 18, "problem": problem}
    assert hint["text"] == "In Zeile 2 stimmt ein Ergebnis nicht. Verbessere „21“."


@pytest.mark.parametrize(
    ("variant", "numbers", "working", "named", "whole"),
    [
        ("twenty-four", [3, 3, 8, 8], "3-8/3", ["8", "1/3"], []),
        ("ordinals", [2, 7, 29], "2-7=-5", ["29", "-5"], [29, -5]),
        (
            "ordinals",
            [10_000] * 6 + [24],
            "10000*10000*10000*24; 10000*10000*10000",
            ["24000000000000", "1000000000000"],
            [],
        ),
    ],
)
def test_results_that_no_card_could_be_are_named_as_text(
    client, variant, numbers, working, named, whole
):
    hint = client.get_hint(variant=variant, numbers=numbers, target=24, working=working, level=2)
    assert (hint.numbers_as_text, hint.numbers) == (named, whole)
    assert hint.text == f"Use {named[0]} and {named[1]}.".replace("-", "−")
