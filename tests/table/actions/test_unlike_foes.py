"""Fitting a fight keeps what sets its foes apart, and the log says all that it did."""

import pytest

from buckler.errors import BadInput
from buckler.table.actions import vary
from table.actions.test_edits import edit
from table.playing import Playing


@pytest.fixture
def pack(table):
    sheets = [
        {"name": "Mara", "side": "party"},
        {"name": "Wolf", "side": "foes", "count": 3, "melee": 1},
        {"name": "Chief", "side": "foes", "melee": 4},
    ]
    return Playing(table, {"system": "24-system", "combatants": sheets}, start=False)


def melee(fight):
    return {member.name: member.who.sheet.melee for member in fight.scene.members[1:]}


def test_numbers_that_differ_move_in_step(pack):
    assert "now 1 to 4, and all move in step" in str(vary.dial(pack.scene, "foes", "melee"))
    (entry,) = pack.do("vary", who="foes", field="melee", value=6)
    assert list(melee(pack).values()) == [3, 3, 3, 6]
    assert [line.text for line in entry.lines[2:]] == ["Wolf 3: 1 to 3", "Chief: 4 to 6"]
    pack.do("vary", who="foes", field="melee", value=2)
    assert list(melee(pack).values()) == [0, 0, 0, 2]


@pytest.mark.parametrize("alpha", ["Wolf 1", "Wolf 3"])
def test_the_edited_one_is_neither_removed_nor_copied(pack, alpha):
    edit(pack, alpha, melee=5)
    (entry,) = pack.do("vary", who="Wolf", value=4)
    assert melee(pack)["Wolf 4"] == 1
    assert entry.lines[0].text.startswith("Wolf 4 is added, like Wolf")
    (entry,) = pack.do("vary", who="Wolf", value=2)
    assert sorted(melee(pack).values()) == [1, 4, 5] and melee(pack)[alpha] == 5
    assert [line.text.endswith("is removed") for line in entry.lines] == [True, True]
    assert vary.dial(pack.scene, "Wolf", "count").values[0] == 2
    with pytest.raises(BadInput, match="differ"):
        pack.do("vary", who="Wolf", value=1)
