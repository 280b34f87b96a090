"""E3: which Echelon weapons are ranged, and that writing a sheet keeps it so."""

import pytest

import buckler
from buckler.table.scene.new_fight import from_encounter
from buckler.table.storage.stored import restored, stored


def armed(weapon):
    sheets = [{"name": "Ann", "side": "a", "tier": 2, "weapons": [weapon]}]
    return buckler.build({"system": "echelon", "combatants": sheets})


def reach(encounter):
    return encounter["Ann"].sheet.weapons[0].range


@pytest.mark.parametrize(
    ("weapon", "expected"),
    [
        *((name, "ranged") for name in ("bow", "Longbow", "short bow", "crossbow", "sling")),
        ({"name": "bow", "damage": 2}, "ranged"),
        ({"Name": "bow", "Range": ""}, "ranged"),
        ({"name": "bow", "range": "melee"}, "melee"),
        ({"name": "sling", "Range": "both"}, "both"),
        ("elbow", "melee"),
    ],
)
def test_a_weapon_has_its_range_however_it_is_written_and_read_back(weapon, expected):
    encounter = armed(weapon)
    assert reach(encounter) == expected
    assert reach(buckler.loads(buckler.dumps(encounter))) == expected
    assert reach(buckler.read_roster(buckler.write_roster(encounter))) == expected
    assert reach(restored(stored(from_encounter("Fight", encounter))).encounter) == expected
