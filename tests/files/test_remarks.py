"""Reading tells of all that it guessed or left out, and of all that is wrong, at once."""

import warnings

import pytest
from support import echelon, twentyfour

import buckler
from buckler.files.reading import read_file, with_files
from buckler.games.twentyfour.conditions import GRABBED

HEAD = "system: 24-system\ncombatants:\n"


def read(text, system="24-system"):
    """A roster's or an encounter's sheets, and the remarks on it."""
    remarks = []
    encounter = buckler.read_roster(text, system, say=remarks.append)
    return encounter.written()["combatants"], "\n".join(remarks)


def problems(text, system="24-system"):
    with pytest.raises(buckler.BadInput) as refused:
        read(text, system)
    return [(problem.line, problem.field) for problem in refused.value.problems]


def test_python_is_warned_at_its_own_line(tmp_path):
    (tmp_path / "old.yaml").write_text(HEAD + "- {name: Zoë, side: x}", "cp1252")
    with pytest.warns(buckler.ReadingWarning) as caught:
        buckler.read_roster("name,side,count\nA,x,2\nTotal,,2", "24-system")
        buckler.load(tmp_path / "old.yaml")
    totals, encoding = caught
    assert "taken for totals" in str(totals.message) and "isn't Unicode" in str(encoding.message)
    assert totals.filename == encoding.filename == __file__
    with warnings.catch_warnings(action="error"):
        buckler.load("ambush")
        buckler.load(tmp_path / "old.yaml", say=print)


def test_a_real_word_is_a_column_of_ones_own():
    own = (
        "size,Con,armor class,HP,XP,Speed,Attack,Range,Mount,Type,Tier 2,Danger,Stats,Creature type"
    )
    cells = ",".join("abcdefghijklmn")
    (sheet,), remarks = read(f"name,side,melee,{own}\nImp,foes,1,{cells}", None)
    notes = [f"{title}: {cell}" for title, cell in zip(own.split(","), cells[::2], strict=True)]
    assert sheet == {"name": "Imp", "side": "foes", "notes": "\n".join(notes), "melee": 1}
    assert (
        "'Range' is no field of a sheet, so it was kept in the notes. If it is 'ranged'" in remarks
    )


@pytest.mark.parametrize(
    ("title", "cell", "fields"),
    [
        ("Weapon", "axe", {"weapons": ["axe"]}),
        ("Weapon 2", "axe", {"weapons": ["axe"]}),
        ("Qty", "2", {"count": 2}),
        ("Init", "2", {"initiative": 2}),
        ("Initiative roll", "21", {"initiative_total": 21}),
        ("Melee skill", "3", {"melee": 3}),
        ("Melee (0-6)", "3", {"melee": 3}),
        ("Body core", "4", {"body": {"core": 4}}),
        ("Conditions", "prone", {"state": {"conditions": ["prone"]}}),
    ],
)
def test_a_title_with_one_meaning_is_read_as_that(title, cell, fields):
    (sheet,), remarks = read(f"name,side,{title}\nA,x,{cell}")
    assert sheet == {"name": "A", "side": "x", **fields}
    assert f"The column '{title}' was read as" in remarks


@pytest.mark.parametrize("title", ["Adversary Name", "Character name", "Monster", "NPC"])
def test_the_column_of_names_is_found(title):
    (sheet,), remarks = read(f"Monsters\nPlayer name,{title},Side\nSam,Imp,foes")
    assert (sheet["name"], sheet["notes"]) == ("Imp", "Player name: Sam")
    assert f"'{title}' was read as 'name'" in remarks


def test_a_rolled_initiative_is_no_bonus():
    (sheet,), _ = read("name,side,initiative,initiative_bonus\nAna,party,21,2")
    assert (sheet["initiative"], sheet["initiative_total"]) == (2, 21)
    assert "read as a bonus" in read("name,side,initiative\nAna,party,21")[1]


@pytest.mark.parametrize("sides", [("party.", "party"), ("Party.", "Party.")])
def test_a_stray_period_leaves_the_players_their_side(sides):
    encounter = twentyfour(*({"side": side} for side in sides))
    assert encounter.players_sides == list(encounter.sides) == [sides[0][:-1]]


@pytest.mark.parametrize(
    ("line", "field", "value", "remark"),
    [
        ("name: Guard #ii", "name", "Guard #ii", "was read as 'Guard #ii'"),
        ("name: Guard #3 # the tall one", "name", "Guard #3", "was read as"),
        ("name: Guard #captain", "name", "Guard", "'#captain' was taken for a comment"),
        ("name: A\n  notes: AC 15 #boss #slow", "notes", "AC 15 #boss #slow", "was read as"),
        ("name: A\n  notes: AC 15 # a comment", "notes", "AC 15", ""),
    ],
)
def test_a_hash_in_text(line, field, value, remark):
    (sheet,), remarks = read(f"{HEAD}- {line}\n  side: x\n".replace("\n", "\r\n"))
    assert sheet[field] == value and remark in remarks and bool(remark) == bool(remarks)


@pytest.mark.parametrize("form", [buckler.dumps, lambda e: str(e.written()).replace("'", '"')])
def test_an_encounter_saved_as_text(form, run, tmp_path):
    duel, file = buckler.load("duel"), tmp_path / "duel.txt"
    file.write_text(form(duel), "utf-16")
    assert read_file(file.read_bytes(), file.name).written() == duel.written()
    assert run("import", file, "--json").json == duel.written()


@pytest.mark.parametrize(
    "text",
    [
        "```csv\nname,side,armor,shield,weapons\nA,x,light.,yes.,sword.\n```\n",
        f"```yaml\n{HEAD}- {{name: A, side: x, armor: light, shield: yes, weapons: sword}}\n```",
    ],
)
def test_text_copied_from_a_message(text):
    sheet = {"name": "A", "side": "x", "armor": "light", "shield": True, "weapons": ["sword"]}
    assert read(text) == ([sheet], "")


@pytest.mark.parametrize("typed", ["1,000", "1 000", "1\u202f000", "1'000"])
def test_a_thousand_with_its_separator(typed):
    assert twentyfour({}, max_rounds=typed).rules.max_rounds == 1000
    assert read(f'name,side,tier,hp\nA,x,1,"{typed}"', "echelon")[0][0]["hp"] == 1000


@pytest.mark.parametrize("row", ["A;x;1;3,000", "A;x;1;3.000"])
def test_thousands_that_may_be_decimals_are_refused(row):
    with pytest.raises(buckler.BadInput, match="can mean 3 or 3000"):
        read(f"name;side;tier;hp\n{row}", "echelon")


def test_all_of_a_rosters_problems_come_at_once():
    text = "name,side,sheild,atletics,melee,armor,tactics.target\n"
    text += "A,x,yes,1,9,lite,\nB,y,,,#REF!,,Nobody\n#N/A,y,,,,,\nB,y,,,,,\nC,y,,,,,A"
    assert problems(text) == [
        (1, "column 3"),
        (1, "column 4"),
        (2, "melee"),
        (2, "armor"),
        (3, "column 5"),
        (3, "tactics.target"),
        (4, "column 1"),
        (5, "name"),
    ]


def test_all_of_an_encounters_problems_come_at_once():
    text = f"""{HEAD}- {{name: A, side: x, mele: 1, sheild: yes, stamina: lots}}
- {{name: B, side: y, melee: 1, melee: 2, tactics: {{target: [A, Nobody]}}}}
rules: {{dodge_cots: 1, base_dc: high}}
tactcs: {{}}
turn: Nemo
"""
    assert sorted(problems(text)) == [
        (3, "combatants[1].mele"),
        (3, "combatants[1].sheild"),
        (3, "combatants[1].stamina"),
        (4, "combatants[2].melee"),
        (4, "combatants[2].tactics.target"),
        (5, "rules.base_dc"),
        (5, "rules.dodge_cots"),
        (6, "tactcs"),
        (7, "turn.who"),
    ]


def test_a_command_prints_every_problem(run, tmp_path):
    (tmp_path / "r.csv").write_text("name,side,melee\n" + "".join(f"A{n},x,9\n" for n in range(30)))
    assert run("import", tmp_path / "r.csv").err.count("is past the limit") == 30


def test_a_field_of_the_state_is_pointed_there():
    with pytest.raises(buckler.BadInput, match=r"belongs under state, as state\.conditions"):
        twentyfour({"conditions": ["prone"]})


def test_what_another_file_does_not_bring_is_told(tmp_path):
    file, remarks = tmp_path / "more.yaml", []
    rules = "rules: {dodge_cost: 2, base_dc: 13}\nturn: Z\n"
    file.write_text(rules + HEAD + "- {name: Z, side: z}")
    with_files(buckler.load("ambush", {"base_dc": 13}), [str(file)], remarks.append)
    rule, turn = remarks
    assert "house rule dodge_cost, 2, was left out" in rule and "Its turn was left out" in turn


@pytest.mark.parametrize(
    ("layer", "dice"),
    [
        ({"material": "chainmail", "coverage": "full"}, "2d12"),
        ({"material": "Boiled leather", "coverage": "patchwork"}, "1d8"),
        ({"material": "steel plate", "coverage": "standard"}, "3d10"),
        ({"material": "light scale", "coverage": "full"}, "2d12"),
        ({"material": "half plate"}, "2d12+1d10"),
        ("half plate", "2d12+1d10"),
        ("chainmail", "2d10"),
        ("full suit of chain mail", "2d12"),
        ("patchwork hide armour", "2d8"),
    ],
)
def test_the_texts_own_words_for_armor(layer, dice):
    (sheet,) = buckler.check(echelon({"tier": 1, "armor": [layer]}))["combatants"]
    assert sheet["passive"] == dice


def test_grabbed_beside_its_holder():
    state = {"conditions": ["grabbed"], "grabbed_by": "B"}
    assert twentyfour({"name": "A", "state": state}, {"name": "B"})["A"].related == {GRABBED: "B"}


def test_a_games_condition_among_ones_own_has_its_effect():
    text = HEAD + "- {name: A, side: x, count: 2, own_conditions: [Prone, helpless, sad, grabbed]}"
    (sheet,), remarks = read(text)
    assert sheet["state"] == {"helpless": True, "conditions": ["prone"]}
    assert "'Prone' is one of the game’s" in remarks and "'grabbed' is only a label" in remarks


@pytest.mark.parametrize("write", [buckler.dumps, buckler.write_roster])
@pytest.mark.parametrize("steps", [1, 2])
def test_a_waiting_attack_is_kept_for_the_table_alone(write, steps):
    now = buckler.apply(buckler.load("ambush", {"initiative": "listed"}), buckler.Start())[0]
    for answer in [buckler.Declare(1, {"style": "wild"}), buckler.Defend("none")][:steps]:
        now = buckler.apply(now, answer)[0]
    data = write(now)
    assert read_file(data, "fight.txt").pending == now.pending
    with pytest.warns(buckler.ReadingWarning, match="An attack waits in it"):
        assert buckler.read_roster(data).pending is None


@pytest.mark.parametrize("write", [buckler.dumps, buckler.write_roster])
def test_masks_and_a_rolled_attack_come_back_from_either_kind_of_file(write):
    mask = {"name": "Figure", "side": "strangers", "weapons": {"axe": "blade"}}
    attack = {"attacker": "A", "defender": "B", "defense": "parry", "faces": [[12, 12]]}
    sheets = [
        {"name": "A", "side": "x", "mask": mask, "weapons": ["axe"], "initiative_total": -2},
        {"name": "B", "side": "y", "mask": "Monk", "weapons": ["sword"], "melee": 6},
    ]
    turn = {"who": "A", "round": 1, "attack": attack | {"typed": [[12, 12], []], "ask": True}}
    file = {"system": "24-system", "together": True, "turn": turn, "combatants": sheets}
    data = write(buckler.build(file, at_table=True))
    assert read_file(data, "fight.txt").written(attack=True) == file


def test_a_period_after_the_system():
    text = "system: Echelon.\ncombatants: [{name: A, side: x, tier: Expert.}]"
    assert buckler.loads(text)["A"].sheet.tier == 3
