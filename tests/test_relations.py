"""A game's own rules between two combatants hold in every engine, and at the table."""

from dataclasses import replace

import pytest
from engine.narrated import same_as_told
from table.playing import Playing
from vendetta import GAME, PINNED, WRONGED, VendettaFighter

import buckler
from buckler import limits
from buckler.contract import check_contract
from buckler.engine import best
from buckler.plugin import THE_ATTACKER
from buckler.table.seats.moves import permitted
from buckler.table.seats.seats import Seats

BEST = {"attack": "best", "defense": "best"}
HIT_FOR_3 = [[20], [3]]


@pytest.fixture(autouse=True)
def _installed(install_game):
    install_game("vendetta")


def file(*sheets, tactics=None, **more):
    named = [
        {"name": "ABCD"[n], "side": "foes" if n % 2 else "party", "hp": 6, "damage": "1d4"} | sheet
        for n, sheet in enumerate(sheets)
    ]
    usual = {"rules": {"initiative": "listed"}, "tactics": tactics or {"defense": "greedy"}}
    return {"system": "vendetta", "combatants": named, **usual, **more}


def field(**more):
    """Archers who wrong from afar, and one who flees."""
    return file(
        {"at": "gate", "tactics": {"flee": {"health": 2}}},
        {"at": "gate"},
        {"at": "wall", "ranged": True},
        {"at": "road", "ranged": True, "tactics": {"target": "random"}},
        places=["wall", "gate", "road"],
        **more,
    )


def test_it_keeps_the_contract():
    for seed in range(3):
        assert check_contract(buckler.build(file({}, {}, {}, {})), seed)
        assert check_contract(buckler.build(field()), seed)


def test_each_relation_begins_by_its_own_needs():
    fight = buckler.build(field())
    near, far = (buckler.resolve(fight, who, "A", "avoid", HIT_FOR_3) for who in "BD")
    assert near.defender.related == {WRONGED: "B", PINNED: "B"}
    assert far.defender.related == {WRONGED: "D"}
    assert "no longer pinned, as the two are apart (F10)" in far.details()


@pytest.mark.parametrize(
    ("other", "left"),
    [
        ({}, {WRONGED, PINNED}),
        ({"state": {"helpless": True}}, {WRONGED}),
        ({"at": "road"}, {WRONGED}),
        ({"state": {"hp": 0}}, set()),
        ({"fled": True}, set()),
    ],
)
def test_each_ends_by_its_own_needs(other, left):
    bound = {"at": "gate", "state": {"wronged_by": "b", "pinned_by": "B"}}
    data = file(bound, {"at": "gate"} | other, {"at": "gate"}, {"at": "gate"})
    fight = buckler.build(data | {"places": ["gate", "road"]})
    assert fight["A"].related == dict.fromkeys(left, "B")


def test_an_attack_can_be_limited_to_the_one_who_is_named():
    fight = buckler.build(file({"state": {"wronged_by": "D"}}, {}, {}, {}))
    assert buckler.odds(fight, "A", "D", revenge=True).attack.aim.to_hit == 6
    with pytest.raises(buckler.IllegalMove, match="A is not wronged by B"):
        buckler.odds(fight, "A", "B", revenge=True)


def test_it_cannot_then_have_several_targets():
    revenge = buckler.odds(buckler.build(file({}, {})), "A", "B").attack
    with pytest.raises(ValueError, match="can't have more `targets`"):
        replace(revenge, only_on=WRONGED, targets=2)


class Forgiving(VendettaFighter):
    """Those with armor are never wronged."""

    def __init__(self, sheet, rules):
        super().__init__(sheet, rules)
        self.relations = (PINNED,) if sheet.armor else (WRONGED, PINNED)

    def resolve(self, state, *rest):
        after, effect, steps = super().resolve(state, *rest)
        return after._replace(wronged_by=None) if self.sheet.armor else after, effect, steps


def test_relations_may_differ_by_sheet():
    usual = buckler.build(file({"armor": 1}, {}, tactics=BEST))
    fight = buckler.Encounter.build(replace(GAME, fighter=Forgiving), usual.sheets(), usual.rules)
    same_as_told(fight, 40)
    assert buckler.solve(fight).win["party"] < buckler.solve(usual).win["party"] - 0.01


def test_the_solver_knows_what_revenge_is_worth():
    """With 1 hit point each, the first hit wins. A goes first, and hits 17 or 11 times in 20."""
    for state, hit in (({"wronged_by": "B"}, 17 / 20), ({}, 11 / 20)):
        fight = buckler.build(file({"hp": 1, "state": state}, {"hp": 1}, tactics=BEST))
        assert buckler.solve(fight).win["party"] == pytest.approx(hit / (1 - (1 - hit) * 9 / 20))


def test_a_duel_is_solved_as_it_is_played():
    fight = buckler.build(file({}, {}))
    rate = buckler.simulate(fight, 50_000, 1).rates["party"]
    assert abs(buckler.solve(fight).win["party"] - rate.rate) < 2 * rate.margin


@pytest.mark.parametrize("data", [file({}, {}, {}, {}), field(), file({}, {}, tactics=BEST)])
def test_the_simulator_plays_as_the_machine_does(data):
    same_as_told(buckler.build(data), 40)


def test_so_does_learned_play_which_takes_revenge(monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 300_000)
    monkeypatch.setattr(limits, "PLAY_STATES", 1)
    monkeypatch.setattr(best, "_learned", {})
    fight = buckler.build(field(tactics=BEST))
    same_as_told(fight, 20)
    told = (buckler.fight(fight, seed).exchanges for seed in range(10))
    assert any(blow.attack.only_on for rounds in told for each in rounds for blow in each)


def test_the_table_shows_follows_and_ends_them(table):
    fight = Playing(table, field())
    fight.do("condition", who="A", name="wronged", by="d")
    fight.do("condition", who="A", name="pinned", by="B")
    fight.do("edit", who="D", sheet={"name": "Dag", "side": "foes", "at": "road"})
    (token, _) = fight.seen.places[1].tokens
    assert token.relations == ("wronged by Dag", "pinned by B")
    fight.do("hide", who="Dag")
    assert "wronged by someone unseen" in fight.pages()[1]
    assert "Dag" not in fight.seen.model_dump_json()
    form = fight.pages("A")[2]
    assert 'aria-label="The enemy"' in form and 'aria-label="The captor"' in form
    assert "A is no longer pinned" in [entry.text for entry in fight.do("flee", who="B")]
    fight.do("end_condition", who="A", name="wronged")
    assert fight.state("A") == {}
    with pytest.raises(buckler.BadInput, match="Say who its captor is"):
        fight.do("condition", who="A", name="pinned")


def test_a_seat_may_give_the_orders_that_its_phone_offers(table):
    fight = Playing(table, file({"state": {"wronged_by": "B"}}, {}))
    seats = Seats(table)
    token = seats.seat(fight.now, [fight.scene["A"]], attacks=True, advice=False).token
    _, viewer, view = seats.shown(token)
    assert view.choice.orders["revenge"] == ["", "yes"]
    move = {"do": "declare", "defender": "B", "orders": {"revenge": True}}
    assert permitted(viewer, move)["orders"] == {"revenge": True}


class NamesItsOwnTarget(VendettaFighter):
    def exert(self, state, attack):
        return state._replace(wronged_by=THE_ATTACKER)


class BadlyNamed(VendettaFighter):
    relations = (WRONGED._replace(name="Hard done by"),)

    def related(self, state, relation):
        return state.wronged_by


@pytest.mark.parametrize(
    ("broken", "message"), [(NamesItsOwnTarget, "only a target"), (BadlyNamed, "lower case")]
)
def test_the_contract_catches_a_broken_relation(broken, message):
    sheets = buckler.build(file({}, {})).sheets()
    with pytest.raises(AssertionError, match=message):
        check_contract(buckler.Encounter.build(replace(GAME, fighter=broken), sheets))
