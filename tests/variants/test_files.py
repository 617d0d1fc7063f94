import json
import tomllib
from pathlib import Path

import jsonschema
import pytest
from google.protobuf.duration_pb2 import Duration

from numdeck import Client, v1
from numdeck_service.variants import Catalogue, VariantFileError, json_schema
from numdeck_service.variants.catalogue import PRESETS
from tests.cli.running import answered
from tests.servers import start_server

FORMAT_1 = Path(__file__).with_name("format_1")
EXAMPLES = Path(__file__).parents[2] / "examples" / "variants"
SCHOOL = 'description = "Größe"\nextends = "countdown"\n\n[numbers]\nhandSize = 5\n'


@pytest.fixture
def load(tmp_path):
    def load(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Catalogue.load(tmp_path)

    return load


def test_files_of_the_first_release_open_whole():
    """The files in format_1 stand for what schools have stored. They are never edited."""
    catalogue = Catalogue.load(FORMAT_1)
    for path in FORMAT_1.iterdir():
        written = tomllib.loads(path.read_text())
        variant = catalogue.find(path.stem)
        assert written[variant.kind].items() <= variant.options.to_dict().items()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["school.toml", "school.JSON"])
def test_files_as_editors_save_them(load, encoding, newline, name):
    as_json = json.dumps(tomllib.loads(SCHOOL), indent=2, ensure_ascii=False)
    text = SCHOOL if name.endswith("toml") else as_json
    variant = load({name: text.replace("\n", newline).encode(encoding)}).find("school")
    assert (variant.description, variant.options.hand_size) == ("Größe", 5)
    assert variant.options.positive_steps


def test_a_file_may_extend_a_later_one_and_set_false(load):
    child = 'extends = "z"\n[numbers]\npositive_steps = false\nnotation = "strict"'
    options = load({"a.toml": child, "z.toml": SCHOOL}).find("a").options
    assert (options.hand_size, options.positive_steps) == (5, False)
    assert options.notation == "NOTATION_STRICT"


def test_operations_may_be_written_as_signs(load):
    options = load({"a.toml": '[numbers]\noperations = ["÷", "add", "-"]'}).find("a").options
    assert options.step_rules.operations == "+-/"


@pytest.mark.parametrize("name", ["krypto", "add-and-take"])
def test_a_schools_file_wins_over_a_later_preset(load, name, tmp_path):
    catalogue = load({f"{name}.toml": SCHOOL, "a.toml": f"extends = '{name}'"})
    assert catalogue.find(name).description == "Größe"
    assert catalogue.find("a").options == catalogue.find(name).options
    assert [game.name for game in catalogue][-2:] == ["a", name]
    assert answered("variants check", tmp_path) == {"variants": ["a", name]}
    with pytest.raises(VariantFileError, match=f"taken by {name}.toml"):
        load({"z.toml": f"name = '{name}'\n[numbers]"})


def test_other_files_in_the_folder_are_left_alone(load):
    catalogue = load({"._a.toml": b"\0\5", "README.md": "#", "a.toml": "[poker]\nsuits = 2"})
    assert catalogue.find("a").options.presses == (1, 2, 3)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("[numbers]\nuseAl = true", r"numbers\.useAl: .*did you mean useAll\?"),
        ("extend = 'x'", r"extend: .*did you mean extends\?"),
        ("extends = 'countdwn'", r"extends: .*did you mean countdown\?"),
        ("[poker]\ncalculator = 'scientfic'", r"did you mean CALCULATOR_SCIENTIFIC\?"),
        ("[[numbers.piles]]\nname = 'a'\ncard = [1]", r"piles\[0\]\.card: .*did you mean cards\?"),
        ("[poker]\nsuits = true", r"poker\.suits: must be a whole number"),
        ("[poker]\ncardsPerHand = 2\ncards_per_hand = 2", "given twice"),
        ("[poker]\ndecimalPlaces = 4", r"poker\.decimalPlaces: must be at most cardsPerHand"),
        ("[poker]\nnumberForm = 'fraction'", r"poker\.cardsPerHand: must be even"),
        ("[poker]\nthirdRoundSum = true\npresses = [1]", r"poker\.presses"),
        ("[numbers]\nhandSize = 2", r"numbers\.handSize: must be 3 to 8"),
        ("[numbers]\ntargetMin = 5", r"numbers\.targetMin: has no meaning"),
        ("[numbers]\ntargetSource = 'range'", r"numbers\.targetMax: is needed"),
        ("[numbers]\ntargetCount = 7", "6, 12 or 18"),
        ("[numbers]\ntargetPile = [7, 7, 7, 7, 7, 7, 7, 7, 7]", r"numbers\.targetPile"),
        ("[numbers]\ntargetPile = [0, 0, 0, 0, 0, 0, 1, 2, 3]", r"numbers\.targetPile"),
        ("[numbers]\nextends = 'countdown'", r"extends: belongs above \[numbers\]"),
        ("handSize = 5", r"handSize: belongs under \[numbers\]"),
        ("[numbers]\ntimeLimit = 30", r"numbers\.timeLimit: must be seconds as text"),
        (
            "[numbers]\nhandSize = 7\nallowFractions = true\nsolvableOnly = true",
            r"numbers\.solvableOnly",
        ),
        (
            "[numbers]\npointBands = [{within = 0, points = 1}, {within = 1, points = 2}]",
            "never pay",
        ),
        ("[numbers]\noperations = []", r"numbers\.operations: must have at least 1"),
        ("[numbers]\noperations = ['substract']", r"operations\[0\]: .*OPERATION_SUBTRACT\?"),
        ("[numbers]\nstarBands = [50, 60, 60, 70]", r"numbers\.starBands: must rise"),
        ("[numbers]\nstarBands = [50, 60]", r"numbers\.starBands: must have at least 4"),
        ("[numbers]\ntargetSource = 'piles'\ntargetCount = 7", r"piles\[2\]\.cards: must hold 11"),
        (
            "extends = 'krypto'\n[[numbers.piles]]\nname = 'a'\ncards = [0, 1, 2, 3, 4, 5]",
            r"piles\[0\]\.cards: must hold 6 cards other than 0",
        ),
        ("extends = 'countdown'\n[poker]\nsuits = 1", "poker: does not go with"),
        ("[poker]\n[numbers]", "one game"),
        ("extends = 'bad'", "lead back"),
        ("name = 'countdown'\n[numbers]", "taken by a preset"),
        ("", "extends: is needed"),
        ("name = “a”", "line 1.*curly quotes"),
        ("#\n# Größe".encode("cp1252"), "line 2 is not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_field(load, content, complaint):
    with pytest.raises(VariantFileError, match=rf"bad\.toml: .*{complaint}"):
        load({"bad.toml": content})


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.json", '{"poker": {"suits": 1, "suits": 2}}', "suits: is given twice"),
        ("a.json", "[]", "one JSON object"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.toml.txt", SCHOOL, r"named \*\.toml"),
        ("a (1).toml", SCHOOL, "name: is needed"),
    ],
    ids=range(5),
)
def test_nothing_in_a_folder_is_silently_lost(load, name, content, complaint):
    with pytest.raises(VariantFileError, match=complaint):
        load({name: content})


def test_a_server_deals_a_schools_variants():
    with start_server("--variants", EXAMPLES) as server, Client(server.grpc) as client:
        assert len(client.deal(variant="year-4").numbers_deal.targets) == 6
        assert list(client.deal(variant="science-club").poker_deal.presses) == [1, 1, 2, 2, 3]


def test_a_listed_config_can_be_sent_back(call):
    variants = call("ListVariants", {})["variants"]
    assert len(variants) == 11
    for variant in variants:
        deal = {"variant": variant["name"], "seed": "same"}
        config = {"config": variant["config"]}
        assert call("Deal", deal | config) == call("Deal", deal) | config


def test_the_published_schema_takes_good_files_and_no_misspelling(rest):
    validator = jsonschema.Draft202012Validator(rest.get("/v1/variant-schema.json").json())
    for path in [*PRESETS.iterdir(), *EXAMPLES.iterdir(), *FORMAT_1.iterdir()]:
        validator.validate((json if path.suffix == ".json" else tomllib).loads(path.read_text()))
    assert not validator.is_valid({"numbers": {"useAl": True}})
    assert not validator.is_valid({"poker": {"cardsPerHand": 7}})


def test_the_schema_is_in_step_with_the_proto():
    schema = json_schema()
    scalars = {5: "integer", 8: "boolean", 9: "string"}

    def compare(part, field, is_item=False):
        [part] = [option for option in part.get("anyOf", [part]) if option != {"type": "null"}]
        part = schema["$defs"][part["$ref"].split("/")[-1]] if "$ref" in part else part
        message = field.message_type
        if message and message.GetOptions().map_entry:
            compare(part["additionalProperties"], message.fields_by_name["value"])
        elif field.is_repeated and not is_item:
            compare(part["items"], field, is_item=True)
        elif message is Duration.DESCRIPTOR:
            assert part["type"] == "string"
        elif message:
            assert list(part["properties"]) == [inner.json_name for inner in message.fields]
            for inner in message.fields:
                assert inner.is_repeated or inner.has_presence, "an explicit 0 must override"
                compare(part["properties"][inner.json_name], inner)
        elif field.enum_type:
            assert part["enum"] == [value.name for value in field.enum_type.values[1:]]
        else:
            assert part["type"] == scalars[field.type]

    for game in v1.Config.DESCRIPTOR.fields:
        compare(schema["properties"][game.name], game)
