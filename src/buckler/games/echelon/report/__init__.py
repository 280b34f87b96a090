"""The report on an Echelon encounter: its maps, its gear and its tensions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.dice import show
from buckler.core.encounter import Encounter
from buckler.core.words import counted, percent
from buckler.games.echelon.fighter import PASSIVE
from buckler.games.echelon.report.notes import NOTES
from buckler.games.echelon.sheet import TIERS
from buckler.lab.balance.game_report import GameReport
from buckler.lab.balance.maps import best_answers, by_state, worst_enemy
from buckler.lab.balance.section import Topic, listed
from buckler.lab.balance.setups import Fields, Pair, arena, fresh, one_attack, threats
from buckler.lab.balance.valuation import Levels, piece
from buckler.lab.figures import Axis, Map, TableFigure

if TYPE_CHECKING:
    from buckler.lab.balance.study import Study

_TIERS = list(range(1, len(TIERS) + 1))
_SUITS = {
    "no armor": [],
    "standard leather": [{"material": "leather", "coverage": "standard"}],
    "standard chain": [{"material": "chain", "coverage": "standard"}],
    "standard plate": [{"material": "plate", "coverage": "standard"}],
    "full plate": [{"material": "plate", "coverage": "full"}],
    "full plate +3": [{"material": "plate", "coverage": "full", "bonus": 3}],
}


def _tiered(encounter: Encounter, name: str) -> list[Combatant]:
    """An armed enemy of each tier."""
    return [worst_enemy(encounter, name, tier=tier, weapons="weapon") for tier in _TIERS]


def _trade(encounter: Encounter, pair: Pair) -> str:
    answer = one_attack(encounter, pair)
    if answer.greedy == PASSIVE:
        return "passive"
    passive, active = (answer[name].costs["damage_taken"] for name in (PASSIVE, answer.greedy))
    return "either" if passive < active else "active"


def _passive_or_active(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    who, foes = encounter[name], _tiered(encounter, name)
    worn = threats(encounter, who)[0]
    tiers = [fresh(encounter, who, tier=tier) for tier in _TIERS]
    note = (
        "One attack. Passive: it trades better, in damage taken less damage dealt. Active: it "
        "trades better and is as safe. Either: passive is safer, but active trades better."
    )
    words = ["passive", "active", "either"]
    own_tier = Axis(f"{name}'s tier", _TIERS)
    yield Map(
        title="Passive or active, by tier against the attacker's",
        note=note,
        down=own_tier,
        across=Axis("tier of an attacker rolling Td8", _TIERS),
        cells=[[_trade(encounter, Pair(one, foe)) for foe in foes] for one in tiers],
        words=words,
    )
    suited = [[fresh(encounter, one, armor=suit) for one in tiers] for suit in _SUITS.values()]
    yield Map(
        title=f"Passive or active, by armor and tier, against {worn.sheet.name}",
        note=note,
        down=Axis("armor", [label.replace(" ", "\n", 1) for label in _SUITS]),
        across=own_tier,
        cells=[[_trade(encounter, Pair(one, worn)) for one in row] for row in suited],
        words=words,
    )


def _when_to_save(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    who, foes = fresh(encounter, encounter[name], active_defenses=1), _tiered(encounter, name)
    # The first column has nobody still to come, which shows where passive is simply better.
    scenes = [
        [arena(encounter, who, now), *(arena(encounter, who, now, later) for later in foes)]
        for now in foes
    ]
    if found := best_answers(scenes, attacks):
        words = {(True, True): "passive", (False, True): "save"}
        yield Map(
            title="When to save the active defense",
            note=f"With one use a round, to best outlast {counted(found[0], 'attack')}: spend it "
            "on this one, save it for the next, or go passive because that is safer anyway.",
            down=Axis("tier of this attacker", _TIERS),
            across=Axis("tier of the attacker still to come", _TIERS),
            cells=[
                [words.get((alone.best == PASSIVE, cell.best == PASSIVE), "spend") for cell in row]
                for alone, *row in found[1]
            ],
            words=["passive", "spend", "save"],
        )


def _by_hit_points(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    return by_state(encounter, name, attacks, "hp", "hit points", lowest=1)


def _without(items: list[Any], index: int) -> list[Any]:
    return items[:index] + items[index + 1 :]


class EchelonReport(GameReport):
    attacks = 10_000_000
    maps = (_passive_or_active, _when_to_save, _by_hit_points)
    notes = NOTES
    rulings = (
        ("E5", "Armor's layers are lined up, largest die first, keeping the best in each place."),
        ("E6", "An active defense is used up whatever its result, and returns as the round ends."),
        ("E8", "Damage is the winning margin plus the weapon's damage, which is usually 1."),
        ("E9", "An aura is rolled against each melee attacker's passive pool, hit or miss."),
    )
    unmodelled = (
        "Complications: each 1 is shown to the game master, and changes no number.",
        "Talents, other than those that raise a weapon's dice, natural armor and auras.",
        "Magic, grappling and fear.",
    )

    def choices(self, encounter: Encounter, who: Combatant) -> Iterator[Levels]:
        fighter: Any = who.fighter
        sheet = who.sheet.written()
        armor, weapons = sheet.get("armor", []), sheet.get("weapons", [])
        worn = fighter.layers[len(fighter.layers) - len(armor) :]
        for index, (label, dice) in enumerate(worn):
            yield piece("armor", f"{label} {show(dice)}", {"armor": _without(armor, index)})
        if len(armor) > 1:
            both: dict[str, Fields] = {"no armor": {"armor": []}, "all its armor": {}}
            yield Levels("armor", both, "all its armor")
        usual = list(_SUITS)[:-1]
        yield Levels("armor", {name: {"armor": _SUITS[name]} for name in usual}, None)
        for field in ("natural_armor", "aura"):
            if field in sheet:
                yield piece(field, field.replace("_", " "), {field: None})
        for index, weapon in enumerate(weapons):
            yield piece("weapon", weapon["name"], {"weapons": _without(weapons, index)})
            if "talents" in weapon:
                plain = [w | {"talents": []} if w is weapon else w for w in weapons]
                yield piece("talents", f"{weapon['name']} talents", {"weapons": plain})
        tier = max(1, sheet["tier"] - 1)
        tiers = {f"tier {n}": {"tier": n} for n in (tier, tier + 1)}
        yield Levels("tier", tiers, f"tier {sheet['tier']}")
        uses = range(max(0, fighter.uses - 1), min(limits.NUMBER, fighter.uses + 1) + 1)
        levels = {counted(n, "active defense"): {"active_defenses": n} for n in uses}
        yield Levels("active_defenses", levels, counted(fighter.uses, "active defense"))

    def tensions(self, study: "Study") -> Iterator[Topic]:
        encounter, rows, idle = study.encounter, [], []
        for stand in study.stands:
            who = encounter[stand.defender]
            sheet: Any = who.sheet
            if not (sheet.armor or sheet.natural_armor):
                continue
            pair = Pair(fresh(encounter, who), threats(encounter, who)[0])
            bare = pair._replace(defender=fresh(encounter, who, armor=None, natural_armor=None))
            alone = one_attack(encounter, pair).greedy == PASSIVE
            caught = [
                one_attack(encounter, one, unaware=True).options[0].hit for one in (pair, bare)
            ]
            share = stand.uses[0].share
            idle += [who.name] * (not share)
            rows.append([who.name, "yes" if alone else "no", percent(share), *map(percent, caught)])
        if rows:
            here = f"never rolls it for {listed(idle)}" if idle else "rolls it for all who have any"
            text = (
                "Armor counts only in a passive defense. With an active defense to spare it may "
                "never be rolled, and it pays when its wearer is outnumbered or caught unaware. "
                f"Here, best play {here}."
            )
            table = TableFigure(
                title="When armor is rolled",
                note="Single attacks come from each wearer's most dangerous enemy.",
                columns=[
                    "wearer",
                    "rolled against one attack",
                    ">rolled in its stand",
                    ">hit unaware, armored",
                    ">hit unaware, bare",
                ],
                rows=rows,
            )
            yield Topic("Armor that is never rolled", [text], [table])
