"""The 24-System's design notes, as experiments."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.words import amount, counted, percent
from buckler.engine.exact.odds import Odds, OptionOdds
from buckler.engine.policies import greedy
from buckler.games.twentyfour.build import FIST
from buckler.games.twentyfour.hit import HEAVY_WOUNDS
from buckler.games.twentyfour.sheet import Weapon
from buckler.games.twentyfour.state import tiredness
from buckler.lab.balance.notes import DesignNote, Trial
from buckler.lab.balance.setups import (
    MOST_PAIRS,
    Pair,
    arena,
    attackers,
    bounded_stand,
    defenders,
    fresh,
    one_attack,
    pairs,
)

CROWD = 3
PARRIES_KEPT = 2 / 3
HEAVIER = 1.25
DODGING_ROUNDS = 5
COVER_LEAST, COVER_MOST = 1.02, 2.0
_ATTACKS = 60
"""How long a defender is followed to find how long it lasts."""
_OUTCOMES = 80_000


def _wielded(who: Combatant) -> Weapon:
    """The weapon that it attacks with, which may be one that it can't parry with."""
    sheet: Any = who.sheet
    name = who.fighter.attack(who.state).weapon
    return next((each for each in sheet.weapons if each.name == name), FIST)


def _has_arms(pair: Pair) -> bool:
    sheet: Any = pair.defender.sheet
    return bool(sheet.body.arms)


def _can_parry(pair: Pair) -> bool:
    return _has_arms(pair) and _wielded(pair.attacker).range == "melee"


def _equipped(encounter: Encounter, pair: Pair, parrying: bool, **fields: object) -> Pair:
    """The defender gets a sword if its own weapon would rule out the parry, or the shield."""
    weapon = _wielded(pair.defender)
    suits = (
        weapon.parry and weapon.hands and weapon.range == "melee" if parrying else weapon.hands < 2
    )
    lent = {} if suits and weapon.defends else {"weapons": ["sword"], "tactics": None}
    return pair._replace(defender=fresh(encounter, pair.defender, **lent, **fields))


def _option(answer: Odds, defense: str) -> OptionOdds | None:
    return next((option for option in answer.options if option.defense == defense), None)


def _rounds_lasted(encounter: Encounter, pair: Pair, crowd: int, tactic: str) -> float:
    """The mean number of rounds that the defender is still up after, up to a cap."""
    scene = arena(encounter, pair.defender, *[pair.attacker] * crowd)
    return sum(bounded_stand(scene, _ATTACKS // crowd, tactic, _OUTCOMES).by_round)


def _parries(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for pair in pairs(encounter, first, _can_parry):
        defender, attacker = _equipped(encounter, pair, parrying=True)
        alone, crowded = (
            bounded_stand(
                arena(encounter, defender, *[attacker] * crowd),
                2 * CROWD // crowd,
                "parry",
                _OUTCOMES,
            )
            for crowd in (1, CROWD)
        )
        shares = [play.shares().get("parry", 0.0) for play in (alone, crowded)]
        passed = shares[1] <= PARRIES_KEPT * shares[0]
        yield Trial(str(pair), (*shares, 1 - alone.survive, 1 - crowded.survive), passed)


def _heavy_weapons(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for pair in pairs(encounter, first, _has_arms):
        defender, attacker = _equipped(encounter, pair, parrying=False, shield=True)
        costs = []
        for wounds in (1, HEAVY_WOUNDS):
            weapon = dict(_wielded(attacker)) | {"name": "weapon", "wounds": wounds}
            armed = fresh(encounter, attacker, weapons=[weapon])
            costs.append(one_attack(encounter, Pair(defender, armed))["shield"].costs)
        for case, names in (("wear", ["integrity"]), ("stamina and wounds", ["stamina", "wounds"])):
            light, heavy = (float(sum(cost[name] for name in names)) for cost in costs)
            yield Trial(
                f"{pair}, in {case}", (light, heavy), heavy > 0 and heavy >= HEAVIER * light
            )


def _dodging(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for who in defenders(encounter, first)[:MOST_PAIRS]:
        foes, dodger = attackers(encounter, who), fresh(encounter, who)
        fighter, aim = dodger.fighter, foes[0].fighter.attack(foes[0].state).aim
        for attacks in sorted({1, sum(foe.sheet.attacks for foe in foes)}):
            state, dodges = dodger.state, 0
            for _ in range(DODGING_ROUNDS):
                state = fighter.start_turn(state)
                for _ in range(attacks):
                    if any(o.defense == "dodge" for o in fighter.menu(state, aim).options):
                        state, dodges = fighter.declare(state, "dodge")[0], dodges + 1
            rested = fighter.start_turn(state)
            spent = all(option.defense != "dodge" for option in fighter.menu(rested, aim).options)
            yield Trial(
                f"{who.sheet.name}, at {counted(attacks, 'attack')} a round",
                (dodges, dodger.state.stamina, state.stamina),
                bool(tiredness(state.stamina)) or spent,
            )


def _harmless_hits(answer: Odds, row: OptionOdds) -> Fraction:
    """The share of the hits on this defense that cost the defender nothing at all."""
    fighter, state, chance = answer.defender.fighter, answer.defender.state, row.option.chance
    after = greedy.outcomes(fighter, state, answer.attack, row.option, health=0)
    free = sum(
        weight
        for (result, weight), lost in zip(chance.items(), after.losses, strict=True)
        if fighter.is_hit(result) and not any(lost)
    )
    return Fraction(free, chance.total) / row.hit if free else Fraction()


def _negation(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for pair in pairs(encounter, first, _has_arms):
        shares = []
        for defense in ("parry", "shield"):
            equipped = _equipped(encounter, pair, parrying=defense == "parry", shield=True)
            answer = one_attack(encounter, equipped)
            row = _option(answer, defense)
            shares.append(float(_harmless_hits(answer, row)) if row else 0.0)
        yield Trial(str(pair), tuple(shares), not any(shares))


def _shield_or_armor(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for pair in pairs(encounter, first, _has_arms)[:2]:
        shielded, armored = (
            _equipped(encounter, pair, parrying=False, shield=shield, armor=armor)
            for shield, armor in ((True, "none"), (False, "medium"))
        )
        for crowd in (1, CROWD):
            lasted = [
                _rounds_lasted(encounter, one, crowd, "shield") for one in (shielded, armored)
            ]
            yield Trial(
                f"{crowd} × " * (crowd > 1) + str(pair), tuple(lasted), lasted[0] < lasted[1]
            )


def _cover(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for pair in pairs(encounter, first):
        places = [
            pair._replace(defender=fresh(encounter, pair.defender, cover=cover, hold_cover=True))
            for cover in ("none", "structure")
        ]
        hits = [float(one_attack(encounter, place).options[0].hit) for place in places]
        lasted = [_rounds_lasted(encounter, place, 1, "none") for place in places]
        buys_time = lasted[1] > COVER_LEAST * lasted[0]
        yield Trial(str(pair), (*lasted, *hits), buys_time and hits[1] * COVER_MOST >= hits[0])


def _tenths(number: float) -> str:
    return f"{number:.1f}"


def _whole(number: float) -> str:
    return f"{number:.0f}".replace("-", "−")


NOTES = (
    DesignNote(
        "parries",
        "Parries are overwhelmed by multiple attackers",
        f"The defender parries whenever it can, with a sword if its own weapon can't. The same "
        f"{2 * CROWD} melee attacks come from one attacker, then from {CROWD} at once. Borne out "
        "if the crowd cuts the share of attacks parried by a third or more.",
        {
            "parried, alone": percent,
            "parried, crowd": percent,
            "put out, alone": percent,
            "put out, crowd": percent,
        },
        _parries,
        f"{{}} of one attacker's blows meet a parry, and {{}} of {CROWD} attackers'",
        [{"repeatable": ["parry", "dodge"]}, {"repeatable": ["dodge"]}],
    ),
    DesignNote(
        "heavy_weapons",
        "Blocks are pressured by heavy weapons",
        "The defender blocks one attack with a shield, lent if need be. The attacker's weapon "
        f"deals 1 wound, then {HEAVY_WOUNDS}. Borne out, once for wear on gear and once for "
        f"stamina and wounds, if the heavy weapon costs at least {HEAVIER:g} times as much.",
        {"cost, light": amount, "cost, heavy": amount},
        _heavy_weapons,
        "a light weapon costs {} an attack, and a heavy one {}",
        [
            {"heavy_wear": 0},
            {"heavy_wear": 1},
            {"shield_free_wounds": 1},
            {"heavy_wear": 1, "shield_free_wounds": 1},
            {"shield_free_wounds": 4},
        ],
    ),
    DesignNote(
        "dodging",
        "Repeated dodging exhausts",
        f"The defender dodges whenever it can for {DODGING_ROUNDS} rounds, against one attack a "
        "round and against all of its enemies', and every attack misses. Borne out if it ends up "
        "tired, or unable to pay for another dodge.",
        {"dodges": _whole, "stamina before": _whole, "stamina after": _whole},
        _dodging,
        "{} dodges take stamina from {} to {}",
        [
            {"stamina_recovery": 1},
            {"dodge_cost": 0},
            {"dodge_cost": 1, "stamina_recovery": 0},
            {"dodge_cost": 3, "stamina_recovery": 0},
        ],
    ),
    DesignNote(
        "negation",
        "Only dodge negates all damage",
        "The defender parries one attack, then blocks one with a shield; a sword or shield is "
        "lent if need be. Borne out if every hit still costs something: a wound, stamina or "
        "integrity.",
        {"hits parried for free": percent, "hits blocked for free": percent},
        _negation,
        "a parry cancels {} of hits outright, and a shield {}",
        [
            {"parry_effect": "weapon", "shield_free_wounds": 0},
            {"parry_effect": "footing"},
            {"shield_free_wounds": 1},
            {"shield_free_wounds": 2, "heavy_wear": 0},
        ],
    ),
    DesignNote(
        "shields",
        "Shields don't replace armor",
        "The defender has a shield and no armor and blocks whenever it can, or has medium armor "
        f"and no shield and just takes the hits. It faces one attacker, then {CROWD}, for up to "
        f"{_ATTACKS} attacks. Borne out if the armor lasts more rounds on average.",
        {"rounds, shield": _tenths, "rounds, armor": _tenths},
        _shield_or_armor,
        "a shield alone lasts {} rounds, and medium armor alone {}",
        [
            {"shield_free_wounds": 0},
            {"repeatable": ["dodge", "block"], "shield_free_wounds": 2},
            {"repeatable": ["dodge"]},
        ],
    ),
    DesignNote(
        "cover",
        "Cover buys time but makes nobody safe",
        "The defender takes one attack a round with no defense, in the open and then holding a "
        f"structure, for up to {_ATTACKS} rounds. Borne out if cover adds over "
        f"{COVER_LEAST - 1:.0%} to the rounds that it lasts on average, yet leaves at least half "
        "of the chance to be hit.",
        {
            "rounds, open": _tenths,
            "rounds, cover": _tenths,
            "hit, open": percent,
            "hit, cover": percent,
        },
        _cover,
        "cover takes it from {} rounds to {}, and the chance to be hit from {} to {}",
        [{"base_dc": 13}, {"base_dc": 22}, {"base_dc": 2}],
    ),
)
