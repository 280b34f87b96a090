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
