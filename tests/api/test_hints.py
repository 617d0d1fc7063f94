import pytest

from numdeck_service.messages import word


def test_hints_give_away_more_at_each_level(client):
    hints = [client.get_hint(numbers=[3, 25, 4, 60], target=103, level=n) for n in (1, 2, 3, 4)]
    assert {hint.levels for hint in hints} == {4}
    assert hints[0].text == "103 can be made exactly, with 3 numbers."
    assert hints[1].text == "Use 25, 4 and 3."
    assert hints[2].text == "The last step is 100 + 3 = 103."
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
    for level, message_id, more in [
        (1, "hint.nearest", {}),
        (2, "hint.first_numbers", {"numbers": [75, 10, 4], "firstNumbers": [75, 4]}),
        (3, "hint.last_step", {"lastStep": last}),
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
        "The last step is 8 ÷ (1/3) = 24.",
    ]
    assert (hints[0].last_operator, hints[0].first_numbers) == ("/", [])
    assert (hints[1].first_numbers, hints[1].numbers) == ([8, 3], [8, 8, 3, 3])


@pytest.mark.parametrize(("target", "last"), [(25, 2), (100, 3), (107, 4)])
def test_the_hint_that_gives_the_solution_away_says_so(client, target, last):
    hints = [client.get_hint(numbers=[25, 7, 4, 9], target=target, level=n) for n in range(1, 5)]
    assert [hint.is_last for hint in hints] == [level >= last for level in range(1, 5)]


def test_a_hint_shows_the_gentle_solution(client):
    assert client.get_hint(numbers=[25, 7, 4], target=700, level=4).expression == "25 * 4 * 7"
