"""Places, Guard, teams, morale and attacks on several, played on the turn machine with set dice."""

import pytest

import buckler
from buckler import Declare, Defend, Delay, EndTurn, Flee, NextTarget, Push, Rolls, Start, StepTo
from buckler.core import machine, morale, steps
from buckler.engine.policies import habits
from buckler.engine.rng import Rng

LINE = ["wall", "gate", "road"]
MISS, HIGH = Rolls([[1, 1]]), Rolls([[11, 11]])


def data(*sheets, system="24-system", **more):
    named = [{"name": "ABCDE"[n], "side": "ab"[n > 0]} | sheet for n, sheet in enumerate(sheets)]
    usual = {"rules": {"initiative": "listed"}, "tactics": {"defense": "greedy"}}
    places = {"places": LINE} if any("at" in sheet for sheet in sheets) else {}
    return {"system": system, "combatants": named} | usual | places | more


def begun(*sheets, **more):
    return after(buckler.build(data(*sheets, **more)), Start())


def after(position, *answers):
    for answer in answers:
        position = machine.apply(position, answer)[0]
    return position


def habit(position):
    return habits.answer(position, machine.decision(position), Rng(1))


def at(place, *weapons, **more):
    return {"at": place, "weapons": list(weapons)} | more


def test_a_bow_is_useless_once_engaged_and_the_next_weapon_is_used():
    free = begun(at("wall", "bow", "dagger"), at("road", "axe"))
    engaged = begun(at("wall", "bow", "dagger"), at("wall", "axe"), at("road", "axe"))
    assert after(free, Declare(1)).pending.orders.weapon == "bow"
    assert after(engaged, Declare(1)).pending.orders.weapon == "dagger"
    for refused in (Declare(2), Declare(1, {"weapon": "bow"})):
        with pytest.raises(buckler.IllegalMove, match="A is engaged"):
            after(engaged, refused)
    with pytest.raises(buckler.IllegalMove, match="B is out of reach, at road"):
        after(begun(at("wall", "axe"), at("road")), Declare(1, {"maneuver": "shove"}))


@pytest.mark.parametrize("state", [{"state": {"helpless": True}}, {"cover": "total"}])
def test_the_helpless_and_the_sheltered_neither_engage_nor_guard(state):
    position = begun(at("gate", "bow"), at("gate", "spear", **state), at("road", "axe"))
    assert after(position, Declare(2)).pending.orders.weapon == "bow"
    assert buckler.step_odds(position, "A", "road").guards == ()


def test_a_step_loses_cover_and_full_attacks_but_a_stop_keeps_the_cover():
    mover = at("road", "axe", cover="obstacle", hold_cover=True, tactics={"attack": "full"})
    start = after(begun(mover, at("gate", "spear"), at("road")), StepTo("gate"))
    stopped, arrived = after(start, MISS, Push(False)), after(start, HIGH)
    assert (stopped["A"].at, stopped["A"].state.status.cover) == ("road", "obstacle")
    assert (arrived["A"].at, arrived["A"].state.status.cover) == ("gate", "none")
    assert arrived["A"].state.limbs.legs == "free"
    for position, target in ((stopped, 2), (arrived, 1)):
        assert after(position, Declare(target)).pending.orders.style == "focused"
    next_round = after(arrived, EndTurn(), EndTurn(), EndTurn(), Declare(1))
    assert next_round.pending.orders.style == "full"


def test_pushing_through_draws_the_chiefs_attack_which_costs_its_attention_and_a_use():
    guards = at("gate", "spear"), at("gate", "blunderbuss", ranged=3), at("gate", "sword")
    start = begun(at("road", "axe"), *guards)
    odds = buckler.step_odds(start, "A", "gate")
    assert (odds.guards, odds.check.rating) == (("C", "B"), ("dc", 18))
    pushed = after(start, StepTo("gate"), MISS, Push(True))
    assert pushed["A"].at == "gate" and pushed.pending[:2] == (2, 0)
    struck = after(pushed, Defend("none"), MISS)
    assert struck["C"].written()["state"] == {
        "spent": ["main_arm", "off_arm"],
        "uses": {"blunderbuss": 0},
        "attention": False,
    }
    assert machine.decision(struck) == machine.ChooseAction(0, 1)


@pytest.mark.parametrize(
    ("orders", "on_guard"),
    [({"style": "wild"}, True), ({}, False), ({"maneuver": "grapple"}, False)],
)
def test_only_a_wild_attack_keeps_attention(orders, on_guard):
    start = begun(at("gate", "spear"), at("gate", state={"helpless": True}), at("road"))
    position = after(start, Declare(1, orders))
    position = after(position, *[Defend("none")] * ("maneuver" not in orders), MISS)
    assert steps.on_guard(position, 0) == on_guard


def test_a_holder_who_steps_away_lets_go_and_the_held_cant_step():
    start = begun(at("gate"), at("gate", state={"grabbed_by": "A"}))
    assert after(start, StepTo("wall"))["B"].related == {}
    with pytest.raises(buckler.IllegalMove, match="B is grabbed, and so can't move"):
        after(start, EndTurn(), StepTo("wall"))


def test_a_delayed_turn_brings_no_second_step_or_check_of_morale():
    hurt = {"state": {"wounds": {"core": 3}}, "tactics": {"flee": {"health": "half"}}}
    start = begun(at("wall", **hurt), at("road", tactics={"move": "hold"}))
    assert isinstance(habit(start), Flee)
    waited = after(start, Delay(), EndTurn())
    assert morale.reason(waited) is None and habit(waited) == StepTo("gate")
    stepped = after(start, StepTo("gate"), Delay())
    for position in (stepped, buckler.loads(buckler.dumps(stepped))):
        with pytest.raises(buckler.IllegalMove, match="has had this turn's step"):
            after(position, EndTurn(), StepTo("road"))
        assert buckler.simulate(position, 50, 1).toll["a"]["fled"] > 0


@pytest.mark.parametrize(
    ("answers", "place", "reason"),
    [
        ([], "road", "not next to road"),
        ([], "wall", "at wall already"),
        ([Declare(1), Defend("none"), MISS], "gate", "a step comes before"),
    ],
)
def test_an_illegal_step_is_refused_with_its_reason(answers, place, reason):
    with pytest.raises(buckler.IllegalMove, match=reason):
        after(begun(at("wall", "bow"), at("road")), *answers, StepTo(place))


def test_a_habit_goes_after_the_sheltered_only_at_its_own_place():
    start = begun(at("wall", "bow"), at("gate", cover="total"))
    assert habit(start) == StepTo("gate")
    assert habit(after(start, StepTo("gate"))) == Declare(1, {"maneuver": "shove"})
    assert isinstance(habit(after(start, EndTurn())), EndTurn)


def test_an_attack_on_several_is_one_attack_and_one_use():
    pot = {"name": "pot", "range": "ranged", "targets": 2, "uses": 2}
    start = begun(at("wall", pot), at("road"), at("gate"), at("road"), at("road"))
    first = after(start, Declare(1), Defend("none"), MISS)
    assert machine.decision(first).targets == (3, 4)
    for target, reason in ((1, "already"), (2, "not at road")):
        with pytest.raises(buckler.IllegalMove, match=reason):
            after(first, NextTarget(target))
    for rest in ([NextTarget(4), Defend("none"), MISS], [NextTarget(None)]):
        done = after(first, *rest)
        assert machine.decision(done) == machine.ChooseAction(0, 0)
        assert done["A"].fighter.uses_left(done["A"].state) == {"pot": (1, 2)}


def test_a_weapon_with_uses_never_parries_and_running_out_puts_nobody_out():
    spit = {"name": "spit", "hands": 0, "uses": 1}
    beast = {"weapons": [spit], "body": {"arms": 0}, "state": {"uses": {"spit": 0}}}
    start = begun(beast, {"weapons": [{"name": "torch", "uses": 3}, "sword"]}, {"side": "a"})
    assert not start["A"].is_out and isinstance(habit(start), EndTurn)
    assert start["B"].fighter.in_hand(start["B"].state).weapon.name == "sword"


def test_morale_counts_the_whole_roster_and_one_who_cant_move_stays():
    nerve = {"tactics": {"flee": {"fallen": "half"}}}
    gone = {"side": "a", "fled": True}, {"side": "a", "state": {"wounds": {"core": 5}}}
    assert morale.reason(begun(nerve, {}, *gone)) is not None
    assert morale.reason(begun(nerve, {}, gone[0], {"side": "a"})) is None
    assert morale.reason(begun(nerve | {"state": {"conditions": ["prone"]}}, {}, *gone)) is None
    assert buckler.solve(buckler.build(data(nerve, {}, *gone))).score == {"a": 0, "b": 1}


def test_allies_share_a_win_and_a_bystander_is_left_out():
    sheets = {"state": {"wounds": {"core": 5}}}, {"state": {"helpless": True}}, {"side": "c"}
    teams = {"allies": [["a", "c"]], "bystanders": ["d"]}
    encounter = buckler.build(data(*sheets, {"side": "d"}, **teams))
    told = buckler.fight(encounter, 1)
    assert told.end.winners == ("a", "c") and told.end["D"] == encounter["D"]
    assert "D" not in told.order
    assert buckler.simulate(encounter, 10, 1).wins == {"a": 10, "b": 0, "c": 10}
    assert buckler.solve(encounter).score == pytest.approx({"a": 1, "b": 0, "c": 1})
    given = after(encounter, Start(), EndTurn(3), Declare(2))
    assert given.pending[:2] == (3, 2)


def test_a_plugin_gets_places_teams_morale_and_several_targets():
    mage = {"at": "wall", "ranged": True, "targets": "all", "to_hit": 30, "damage": "1d2+3"}
    mob = {"at": "road", "hp": 8, "count": 3, "tactics": {"flee": {"health": "half"}}}
    encounter = buckler.build(data(mage, mob, system="classic"))
    sampled = buckler.simulate(encounter, 100, 1)
    assert (sampled.wins["a"], sampled.toll["b"]["fled"], sampled.lengths) == (100, 100, {1: 100})


@pytest.mark.parametrize(
    ("given", "field", "message"),
    [
        (data(at("wall"), at("moat")), "combatants[2].at", "Unknown place: 'moat'"),
        (data(at("wall"), {}), "combatants[2].at", "Say where it is"),
        (data(at("wall"), {}, places=[]), "combatants[1].at", "no places"),
        (data({}, {}, places=list("abcdefghijklm")), "places", "limit of 12"),
        (data({}, {}, places=["gate", "Gate"]), "places[2]", "Two places"),
        (data({}, {}, allies=[["a", "x"]]), "allies[1]", "Unknown side: 'x'"),
        (data({}, {}, allies=[["a", "b"], ["b"]]), "allies[2]", "on two teams"),
        (data({}, {}, allies=[["a", "b"]], bystanders="b"), "allies[1]", "a bystander"),
        (data({}, {}, bystanders=["x"]), "bystanders", "Unknown side"),
        (
            data({"tactics": {"flee": {"leader": "Z"}}}, {}),
            "combatants[1].tactics.flee.leader",
            "Unknown leader",
        ),
        (
            data({"weapons": ["pistol"], "state": {"uses": {"pistol": 2}}}, {}),
            "combatants[1].state.uses.pistol",
            "more than its full 1",
        ),
    ],
)
def test_bad_input_is_located(given, field, message):
    with pytest.raises(buckler.BadInput, match=message) as refused:
        buckler.build(given)
    assert [problem.field for problem in refused.value.problems] == [field]


def test_a_weapon_that_a_file_defines_is_its_own_whatever_the_catalogue_gains():
    own = buckler.build(data({"weapons": [{"name": "crossbow", "range": "ranged"}]}, {}))
    ours = buckler.build(data({"weapons": ["crossbow"]}, {}))
    assert [each["A"].sheet.weapons[0].wounds for each in (own, ours)] == [1, 2]
    for each in (own, ours):
        assert buckler.loads(buckler.dumps(each))["A"].sheet == each["A"].sheet


def test_a_grab_from_another_place_ends_at_once():
    net = {"name": "net", "range": "ranged", "on_crit": "grabbed"}
    sheets = at("wall", net), at("road", "axe")
    thrown = after(begun(*sheets), Declare(1), Defend("none"), Rolls([[12, 12]]))
    assert thrown["B"].related == {}
    assert habit(after(thrown, EndTurn())) == StepTo("gate")


def test_a_step_refuses_the_orders_of_an_attack():
    start = begun(at("wall"), at("gate", "spear"))
    assert buckler.step_odds(start, "A", "gate", pressure=2).check.rating == ("dc", 15)
    with pytest.raises(buckler.BadInput, match=r"maneuver.*A step takes leverage and pressure"):
        buckler.step_odds(start, "A", "gate", maneuver="shove")
    with pytest.raises(buckler.BadInput, match="weapon"):
        after(start, StepTo("gate", {"weapon": "unarmed"}))
