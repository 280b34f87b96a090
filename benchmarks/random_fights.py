"""Seeded random fights in both games, lopsided ones among them."""

from random import Random

import buckler

LISTS = {
    "echelon": (["passive"], ["active"]),
    "24-system": (["none"], ["parry"], ["dodge"], ["shield"], ["parry", "shield"],
                  ["parry", "dodge"], ["shield", "parry", "dodge"],
                  ["parry", "shield", "off_arm"]),
}  # fmt: skip
_TRAITS = ("evasive", "tough", "unbowed", "guarded_swing")
_CONDITIONS = ("prone", "grabbed", "stunned", "disoriented", "blind", "bleeding")


def _echelon(random, small):
    weapon = {
        "name": "blade",
        "damage": random.randint(0, 2),
        "talents": [2] * random.randint(0, 2),
    }
    sheet = {
        "tier": random.randint(2, 4),
        "hp": random.randint(4, 9 if small else 30),
        "attacks": random.choice([1, 1, 1, 2]),
        "active_defenses": random.randint(1, 2),
        "armor": random.sample(["2d12", "3d10", "2d8", "4d6"], random.randint(0, 2)),
        "weapons": [weapon | {"range": random.choice(["melee", "melee", "both", "ranged"])}],
    }
    return sheet | ({"aura": "2d8"} if random.random() < 0.1 else {})


def _twentyfour(random, small):
    sheet = {skill: random.randint(0, 4) for skill in ("melee", "ranged", "athletics")}
    sheet["stamina"] = random.randint(1, 2 if small else 4)
    sheet["traits"] = random.sample(_TRAITS, random.random() < 0.3)
    if random.random() < (0.75 if small else 0.3):
        bite = {"name": "bite", "hands": 0, "wounds": random.randint(1, 2)}
        if random.random() < 0.4:
            bite["on_crit"] = {"condition": random.choice(_CONDITIONS)}
        body = {"head": 0, "core": random.randint(1, 3), "arms": 0, "legs": 2 * (not small)}
        return sheet | {"body": body, "weapons": [bite]}
    if small:
        sheet["body"] = {"head": 0, "core": 2, "arms": 1, "legs": 0}
    else:
        sheet["armor"] = random.choice(["none", "light", "medium", "heavy"])
        sheet["cover"] = random.choice(["none"] * 5 + ["obstacle"])
    weapon = random.choice(["sword", "sword", "axe", "maul", "bow"])
    return sheet | {
        "weapons": [weapon],
        "shield": weapon in ("sword", "axe") and random.random() < 0.5,
    }


def random_fight(seed, small=False):
    """The data of a file, in which all are greedy. Most `small` ones can be solved."""
    random, system = Random(seed), list(LISTS)[seed % 2]
    make = _echelon if system == "echelon" else _twentyfour
    sizes = (
        random.choice([(1, 1), (1, 2), (1, 2), (2, 1)])
        if small
        else (random.randint(1, 4), random.randint(2, 5))
    )
    sheets = [
        make(random, small)
        | {
            "name": f"{side} {n}",
            "side": side,
            "tactics": {
                "defense": "greedy",
                "target": random.choice(["focus", "first", "random", "weakest"]),
            },
        }
        for side, size in zip(("party", "foes"), sizes, strict=True)
        for n in range(1, size + 1)
    ]
    rules = {"initiative": random.choice(["listed", "rolled"])}
    return {"system": system, "rules": rules, "combatants": sheets}


def with_tactics(data, side="party", **tactics):
    """The encounter, with these tactics for one side."""
    sheets = [
        sheet | {"tactics": sheet.get("tactics", {}) | tactics} if sheet["side"] == side else sheet
        for sheet in data["combatants"]
    ]
    return buckler.build(data | {"combatants": sheets})


def score(simulation, side="party"):
    return (
        simulation.wins[side] + (simulation.draws + simulation.unfinished) / 2
    ) / simulation.fights


def ranked_fight(seed):
    """The data of a file with two to eight a side, mostly in ranks of alike soldiers.

    The party plays best. Nine in ten are drawn again until neither side is sure to win by greedy.
    """
    random, system = Random(f"ranks {seed}"), list(LISTS)[seed % 2]
    lopsided = random.random() < 0.1
    while True:
        size, tough = random.randint(2, 8), random.random() < 0.25
        party = _ranks(random, system, "party", size, tough)
        if random.random() < 0.25:
            foes = [s | {"name": s["name"].replace("party", "foes"), "side": "foes"} for s in party]
        else:
            foes = _ranks(
                random, system, "foes", min(8, max(2, size + random.randint(-2, 2))), tough
            )
        habits = {"target": random.choice(["focus", "focus", "focus", "first", "random"])}
        if system == "24-system" and random.random() < 0.3:
            habits |= {"attack": "full", "called": random.choice(["head", "core"])}
        data = {
            "system": system,
            "rules": {"initiative": random.choice(["rolled", "rolled", "rolled", "listed"])},
            "tactics": {"defense": "greedy"},
            "combatants": party + [sheet | {"tactics": habits} for sheet in foes],
        }
        if lopsided or 0.03 < score(buckler.simulate(buckler.build(data), 300, 0)) < 0.97:
            break
    foes_defense = random.choice(["greedy", "best"])
    attack = {"attack": "best"} if size <= 4 and random.random() < 0.3 else {}
    data = with_tactics(data, "foes", defense=foes_defense).written()
    return with_tactics(data, defense="best", **attack).written()


def _ranks(random, system, side, size, tough):
    """`tough` ones make a long fight."""
    sheets = []
    while size:
        count = random.choice([size, size, random.randint(1, size), 1])
        if system == "echelon":
            sheet = _echelon(random, False) | ({"hp": random.randint(30, 60)} if tough else {})
        else:
            sheet = _twentyfour(random, False)
            if tough and "body" not in sheet:
                sheet |= {"armor": "heavy", "shield": True, "weapons": ["sword"]}
        sheets.append(
            sheet | {"name": f"{side} {'abcdefgh'[len(sheets)]}", "side": side, "count": count}
        )
        size -= count
    return sheets


def placed_fight(seed, small=False):
    """The data of a file that uses places, teams, morale, uses and several targets. All are greedy.

    Large ones have ranks of alike soldiers, and most `small` ones can be solved.
    """
    random, system = Random(f"places {seed}"), list(LISTS)[seed % 2]
    places = ["wall", "gate", "bridge", "road"][: random.randint(2, 3 if small else 4)]
    sides = ["party", "foes", random.choice(["party", "foes", "watch", "crowd"])]
    sides += [] if small else random.choices(["party", "foes", "foes", "watch", "crowd"], k=2)
    sheets = [
        _on_the_ground(random, system, small, places)
        | {"name": f"{side} {'abcde'[n]}", "side": side}
        for n, side in enumerate(sides)
    ]
    for sheet in sheets[1:]:
        sheet["count"] = 1 if small else random.choice([1, 1, 3])
        if "flee" in sheet["tactics"] and random.random() < 0.4:
            sheet["tactics"]["flee"]["leader"] = sheets[0]["name"]
    orders = ["listed"] if small else ["listed", "rolled", "each_round"]
    data = {
        "system": system,
        "rules": {"initiative": random.choice(orders), "max_rounds": 40},
        "together": random.random() < 0.3,
        "places": places,
        "allies": [["party", "watch"]] * ("watch" in sides),
        "bystanders": ["crowd"] * ("crowd" in sides),
        "combatants": sheets,
    }
    if small and system == "24-system":
        data["rules"]["stamina_floor"] = 0
    if random.random() < 0.15:
        data |= {"places": [], "combatants": [sheet | {"at": None} for sheet in sheets]}
    return data


def _on_the_ground(random, system, small, places):
    sheet = (_echelon if system == "echelon" else _twentyfour)(random, small)
    hands = {} if system == "echelon" else {"hands": 0 if "body" in sheet else 1}
    several = {"name": "blast", "targets": random.choice([2, "all"]), **hands}
    several |= {"range": random.choice(["melee", "ranged"]), "uses": random.choice([1, 2, None])}
    dart = {"name": "dart", "range": "ranged", **hands}
    extra = [several] * (random.random() < 0.35) + [dart] * (random.random() < 0.25)
    if system == "24-system":
        extra += [{"name": "horn", "reach": True, **hands}] * (random.random() < 0.35)
        if small:
            sheet["stamina"] = random.randint(0, 1)
        if random.random() < 0.15:
            sheet |= {
                "cover": random.choice(["obstacle", "total"][: 2 - small]),
                "hold_cover": True,
            }
    elif small:
        sheet["hp"] = random.randint(2, 4)
    tactics = {
        "defense": "greedy",
        "target": random.choice(["focus", "focus", "first", "random"]),
        "move": random.choice(["advance", "advance", "charge", "charge", "hold"]),
    }
    if system == "24-system":
        tactics["attack"] = random.choice(["focused", "focused", "full", "wild"])
    if random.random() < 0.4:
        tactics["flee"] = random.choice([{"health": "half"}, {"fallen": 1}, {"fallen": "half"}])
    weapons = extra[:1] + sheet["weapons"] + extra[1:]
    return sheet | {"weapons": weapons, "tactics": tactics, "at": random.choice(places)}
