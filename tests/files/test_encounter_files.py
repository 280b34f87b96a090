import json
import os
import pickle
import unicodedata
from contextlib import suppress
from random import Random

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import after, cases

import buckler
from buckler import limits
from buckler.files.disk import write_whole
from buckler.files.schema import schema

CLEAN = """\
system: 24-system
rules: {dodge_cost: 2, repeatable: [parry]}
combatants:
  - name: Zoë
    side: party
    melee: 2d10-1
    armor: medium
    hold_cover: true
    weapons: [sword]
    tactics: {defense: [off_arm]}
    state: {stamina: -1, integrity: {armor: 2}}
"""


def sheet(text, system="24-system"):
    return f"system: {system}\ncombatants:\n  - name: A\n    side: red\n    {text}\n"


def refusal(text):
    with pytest.raises(buckler.BadInput) as refused:
        buckler.loads(text, name="fight.yaml")
    return str(refused.value)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("24-system", "24 System"),
        ("combatants", "Combatants"),
        ("dodge_cost: 2", "Dodge-Cost: 2.0"),
        ("[parry]", "PARRY"),
        ("armor", "Armour"),
        ("medium", "Medium"),
        ("hold_cover: true", "hold cover: Yes"),
        ("[sword]", "Sword"),
        ("[sword]", "{name: sword}"),
        ("defense: [off_arm]", "defence: Off Arm"),
        ("Zoë", unicodedata.normalize("NFD", "Zoë")),
        ("2d10-1", "2D10 − 1"),
        ("stamina: -1", "stamina: −1"),
        ("side: party", "side:\u00a0party"),
        ("side: party", "side: party\n    notes:"),
        ("\n", "\r\n"),
        ("system", "\ufeff---\nsystem"),
    ],
)
def test_as_people_type_it(clean, typed):
    text = CLEAN.replace(clean, typed, 1 if clean == "system" else -1)
    assert buckler.loads(text).written() == buckler.loads(CLEAN).written()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_as_editors_save_it(encoding):
    remarks = []
    read = buckler.loads(CLEAN.encode(encoding), say=remarks.append)
    assert read.written() == buckler.loads(CLEAN).written()
    assert len(remarks) == (encoding == "cp1252")


def test_utf_8_that_a_guesser_would_rank_below_mojibake():
    text = "system: 24-system\ncombatants: {name: Œ 2d10−1, side: a}"
    assert buckler.loads(text.encode()).combatants[0].name == "Œ 2d10−1"


@pytest.mark.parametrize(
    "name", ["No", "007", "1e3", "true", "2020-01-01", "Null", "0x1F", "K'tar"]
)
def test_a_bare_name_stays_as_typed(name):
    encounter = buckler.loads(sheet("").replace("name: A", f"name: {name}"))
    assert encounter.combatants[0].name == name
    assert buckler.loads(buckler.dumps(encounter)).combatants[0].name == name


@pytest.mark.parametrize("name", ["[b]K'tar", "null", "~", "a: b", "#1", "😀", '"', "{d8}", "*a"])
def test_an_awkward_name_survives_json_and_saving(name):
    text = json.dumps({"system": "24-system", "combatants": [{"name": name, "side": name}]})
    assert buckler.loads(buckler.dumps(buckler.loads(text)))[name].side == name


def test_finding_a_name():
    names = ["Daniel", "Dan", "Zoë"]
    encounter = buckler.build(
        {"system": "24-system", "combatants": [{"name": n, "side": "a"} for n in names]}
    )
    assert [encounter[typed].name for typed in ("Dan", "dan", "ZOE\u0308")] == ["Dan", "Dan", "Zoë"]
    with pytest.raises(buckler.BadInput, match="Did you mean 'Daniel'"):
        encounter["Danial"]


def test_a_side_is_one_side_however_it_is_typed():
    sheets = [{"name": n, "side": side} for n, side in enumerate(["Party", "party", "PARTY."])]
    assert buckler.build({"system": "24-system", "combatants": sheets}).sides == ("Party",)


@pytest.mark.parametrize("dice", ["{d8, d8, d6}", "[d8, d6, d8]", "'{d8, d8, d6}'", "2d8 + d6"])
def test_a_list_of_dice_needs_no_quotes(dice):
    encounter = buckler.loads(sheet(f"tier: 1\n    natural_armor: {dice}", "echelon"))
    assert buckler.check(encounter)["combatants"][0]["passive"] == "2d8+1d6"


def test_anchors_and_merges():
    text = "system: echelon\ncombatants:\n- &a {name: A, side: x, tier: 3}\n- {<<: *a, Name: B}"
    assert [c["passive"] for c in buckler.check(buckler.loads(text))["combatants"]] == ["3d6"] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            sheet("athletcs: 2"),
            "line 5, combatants[1].athletcs: Unknown field: 'athletcs'. Did you mean 'athletics'?",
        ),
        (
            sheet("armor: meduim"),
            "line 5, combatants[1].armor: Unknown armor: 'meduim'. Did you mean 'medium'?",
        ),
        (
            sheet("weapons:\n      - sword\n      - swrod"),
            "line 7, combatants[1].weapons[2]: Unknown weapon: 'swrod'. Did you mean 'sword'?",
        ),
        (sheet("body: {hed: 1}"), "line 5, combatants[1].body.hed: Unknown field"),
        (sheet("armor: {converts: 1, weight: 2}"), "combatants[1].armor.weight: Unknown field"),
        (sheet("tier: 2"), "Unknown field: 'tier'"),
        (
            sheet("tier: 2\n    tactics: {attack: wild}", "echelon"),
            "line 6, combatants[1].tactics.attack",
        ),
        (sheet("", "echelon"), "line 3, combatants[1].tier: This field is required"),
        (sheet("tier: 9", "echelon"), "the range is 1 to 8"),
        (sheet("tier: 1\n    armor: 2d12+1", "echelon"), "dice alone"),
        (sheet("tier: 1\n    state: {hp: 5}", "echelon"), "line 6, combatants[1].state.hp"),
        (sheet("melee: 7"), "the range is 0 to 6"),
        (sheet("melee: 2.5"), "combatants[1].melee"),
        (sheet("melee: 3d6"), "two dice and a bonus"),
        (sheet("melee: 2d10 4"), "'2d10 4'"),
        (sheet("stamina: true"), "Expected a whole number"),
        (sheet("stamina: 1.000"), "Expected a whole number"),
        (sheet("count: 0"), "too low"),
        (sheet("body: {core: 0}"), "too low"),
        (sheet("state: {stamina: -4}"), "-3 to 3"),
        (sheet("state: {wounds: {head: 4}}"), "holds 0 to 3"),
        (sheet("state: {integrity: {shield: 1}}"), "state.integrity.shield: Unknown item"),
        (sheet("shield: 2\n    state: {integrity: {shield: 3}}"), "more than its full integrity"),
        (sheet("body: {legs: 0}\n    state: {wounds: {legs: 1}}"), "no legs track"),
        (sheet("body: {arms: 0}\n    state: {spent: main_arm}"), "no arms"),
        (sheet("state: {held: {legs: cover}}"), "Holding cover takes"),
        (sheet("tactics: {weapon: axe}"), "tactics.weapon: Unknown weapon"),
        (sheet("tactics: {defense: [dodg]}"), "Did you mean 'dodge'?"),
        (sheet("tactics: {defense: [dodge, greedy]}"), "stands alone"),
        (sheet("weapons: [sword, Sword]"), "Two weapons"),
        (sheet("weapons: [{name: shield}]"), "can't be called 'shield'"),
        (
            sheet("count: 2") + "  - {name: A 2, side: b}",
            "line 6, combatants[2].name: Two combatants",
        ),
        (
            sheet("armor: light\n    Armour: heavy"),
            "line 6, combatants[1].armor: 'Armour' is given twice, first on line 5",
        ),
        (sheet('notes: "\\e[2J"'), "'\\x1b[2J' has a control character"),
        (sheet("melee: !!python/object:os.system x"), "isn't allowed"),
        (sheet("").replace("name: A", "name: [b]K'tar"), "quote any text"),
        (sheet("weapons: [sword"), "not valid YAML"),
        (sheet("") + "\tshield: true", "a tab"),
        (sheet("") + "---\n" + sheet(""), "second document"),
        (sheet("") + "rules: {dodge_cots: 1}", "line 6, rules.dodge_cots: Unknown house rule"),
        (sheet("", "echlon"), "line 1, system: Unknown system: 'echlon'. Did you mean 'echelon'?"),
        ("system: echelon\ncombatants: []", "at least one"),
        ("- a list", "Expected a mapping"),
        ("# nothing\n", "empty"),
    ],
)
def test_bad_input_is_located_and_explained(text, message):
    said = refusal(text)
    assert said.startswith("fight.yaml") and message in said


def test_each_faulty_field_is_reported():
    assert len(refusal(sheet("melee: 9\n    cover: wall")).splitlines()) == 2


@pytest.mark.parametrize(
    "text",
    [
        "hold_cover: true",
        "state: {wounds: {legs: 3}, spent: [legs]}",
        "state: {unaware: true, helpless: true}",
        "body: {legs: 0}\n    state: {spent: [legs]}",
    ],
)
def test_odd_but_legal(text):
    assert len(buckler.loads(sheet(text)).combatants) == 1


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))
LADDER = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("#" * (limits.FILE_BYTES + 1), "1,000,000 bytes"),
        ("[" * 50_000, "20 levels"),
        (LADDER, "20 levels"),
        (BOMB, "15,000 values"),
        ("a: &a [*a]", "No anchor"),
        ("system: echelon\ncombatants:\n" + "- {name: a}\n" * 5_000, "300 combatants"),
        (sheet("count: 300") + "  - {name: B, side: b}", "300 combatants"),
        (sheet("count: 1000000000000"), "1 to 300"),
        (sheet("attacks: 21"), "1 to 20"),
        (sheet("tier: 1\n    hp: 10001", "echelon"), "1 to 10,000"),
        (sheet("tier: 1\n    hp: " + "9" * 5_000, "echelon"), "1 to 10,000"),
        (sheet("tier: 1\n    armor: 41d6", "echelon"), "40 dice"),
        (sheet("tier: 1\n    armor: 2d100", "echelon"), "20 faces"),
        (sheet("") + "rules: {max_rounds: 1001}", "1 to 1,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_limit_is_named(text, limit):
    assert limit in refusal(text)


def test_saving_keeps_the_present_state(tmp_path):
    fight = buckler.load("ambush", {"repeatable": "block"})
    fight = after(fight, buckler.resolve(fight, "Mara", "Wolf 2", "dodge", [[9, 9]]))
    fight = after(fight, buckler.resolve(fight, "Raider", "Mara", "shield", [[10, 9]]))
    buckler.save(fight, tmp_path / "saved.yaml")
    for copy in (buckler.load(tmp_path / "saved.yaml"), pickle.loads(pickle.dumps(fight))):
        assert buckler.check(copy) == buckler.check(fight)
        assert [c.state for c in copy.combatants] == [c.state for c in fight.combatants]


def test_a_failed_write_leaves_the_old_file_and_no_scraps(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    target = tmp_path / "fight.yaml"
    write_whole(target, "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(buckler.BadInput, match="No space left"):
        write_whole(target, "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("fight.yaml", "old")]


def test_the_schema_takes_real_files_and_refuses_typos():
    validator = jsonschema.Draft202012Validator(schema())
    validator.check_schema(schema())
    for case in cases("odds")[::10] + cases("solve")[::4]:
        validator.validate(case["encounter"])
    for name in buckler.examples():
        validator.validate(buckler.load(name).written())
    for fault in (
        {"athletcs": 1},
        {"melee": 7},
        {"tier": 1},
        {"weapons": ["swrod"]},
        {"cover": "x"},
    ):
        sheets = [{"name": "A", "side": "a"} | fault]
        assert not validator.is_valid({"system": "24-system", "combatants": sheets})


SCRAPS = [
    *"{}[]:,-&*!#?|>'\"%@\\\n\t\x00",
    ": ",
    "- ",
    "  ",
    "<<: ",
    "null",
    "-1",
    "1e99",
    "\\U",
    "é",
]


@pytest.mark.parametrize("name", ["ambush", "dragon", "cover"])
def test_a_mangled_file_gives_an_encounter_or_our_error(name):
    random, original = Random(name), buckler.example(name)
    loaded = 0
    for _ in range(250):
        text = original
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(text))
            scrap = random.choice([*SCRAPS, random.choice(original.split()), ""])
            text = text[:at] + scrap + text[at + random.choice([0, 1, 6]) :]
        with suppress(buckler.BadInput):
            loaded += bool(buckler.check(buckler.loads(text)))
    assert 0 < loaded < 250


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
    | st.sampled_from(["sword", "2d6", "full", "plate", "head", "greedy"]),
    lambda inner: st.lists(inner, max_size=3)
    | st.dictionaries(
        st.sampled_from(["name", "dice", "integrity", "wounds", "defense", "held", "core", 1, ""]),
        inner,
        max_size=3,
    ),
    max_leaves=6,
)  # fmt: skip


@settings(max_examples=300)
@given(st.sampled_from(["duel", "ambush"]), st.data())
def test_any_value_in_any_field_gives_an_encounter_or_our_error(name, data):
    example = EXAMPLES[name]
    document = example.written()
    field = data.draw(st.sampled_from(list(example.game.sheet.model_fields)))
    document["combatants"][0][field] = data.draw(ANYTHING)
    try:
        encounter = buckler.build(document)
    except buckler.BadInput as error:
        assert error.problems[0].path[0] == "combatants"
    else:
        assert buckler.build(encounter.written()).written() == encounter.written()


EXAMPLES = {name: buckler.load(name) for name in ("duel", "ambush")}
