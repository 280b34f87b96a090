"""No reply to a seat depends on what is hidden from it.

Two fights have the same events in view, and different secrets: the foes' real names and numbers,
the game master's notes, and who lies in wait. All that a seat reads, and every reply to what it
sends, must be the same in both.
"""

from random import Random

import pytest

from buckler.errors import BucklerError
from buckler.table.waiting import declared_option, rolls_by, waiting
from buckler.web.templating import render
from table.playing import Playing
from table.seated import ECHELON, HABITS, TWENTYFOUR, Seated

REAL_NAMES = ("Vlad", "Strahd", "Orlok", "Carmilla")
LURKERS = ("Lurker", "Sniper", "Ghoul")
MASK = "Hooded figure"


def twentyfour_foe(random):
    return {
        "melee": random.randint(0, 3),
        "athletics": random.randint(0, 3),
        "stamina": random.randint(4, 9),
        "attacks": random.randint(1, 3),
        "body": {"head": 90, "core": random.randint(80, 99), "arms": 90, "legs": 90},
        "weapons": [{"name": "blade", "pressure": random.randint(0, 2)}],
    }


def echelon_foe(random):
    return {
        "tier": random.randint(2, 6),
        "hp": random.randint(800, 999),
        "active_defenses": random.randint(1, 3),
        "armor": [f"{random.randint(1, 3)}d8"],
        "weapons": [{"name": "blade", "dice": f"{random.randint(1, 4)}d10"}],
    }


class World:
    """One of the two fights. `secrets` decides all that differs between them."""

    def __init__(self, table, system, secrets):
        self.secrets, self.echelon = secrets, system == "echelon"
        self.foe, self.lurkers = secrets.choice(REAL_NAMES), []
        hero = (ECHELON if self.echelon else TWENTYFOUR)["combatants"][0]
        hardy = {"hp": 500} if self.echelon else {"body": {"head": 90, "core": 90}, "stamina": 9}
        sheets = [hero | hardy, hero | hardy | {"name": "Ives"}, self.sheet(self.foe, "foes")]
        encounter = {"system": system, "tactics": HABITS, "combatants": sheets}
        self.fight = Playing(table, encounter, start=False)
        self.seat = Seated(self.fight, "Mara")
        self.fight.do("mask", who=self.foe, **{"as": MASK})
        self.fight.do("start")

    def sheet(self, name, side):
        numbers = (echelon_foe if self.echelon else twentyfour_foe)(self.secrets)
        return numbers | {"name": name, "side": side, "notes": str(self.secrets.random())}

    def scheme(self):
        """The game master does some things that no player sees."""
        random, do = self.secrets, self.fight.do
        for _ in range(random.randint(0, 2)):
            kind, free = random.randrange(5), [n for n in LURKERS if n not in self.lurkers]
            if kind == 0 and free:
                self.lurkers.append(name := random.choice(free))
                do("add", sheet=self.sheet(name, random.choice(["foes", "cult"])), hidden=True)
            elif kind == 1 and self.lurkers:
                do("harm", who=self.lurkers, amount=1)
            elif kind == 2 and not self.fight.scene.encounter.pending:
                self.foe, was = random.choice(REAL_NAMES), self.foe
                do("edit", who=was, sheet=self.sheet(self.foe, "foes"))
            elif kind == 3:
                do("title", title=f"Plot {random.random()}")
                do("undo")
            else:
                do("note", text=f"{self.foe} plots {random.random()}")

    def go_on(self, random):
        """Its next step in view. The foe's dice differ, but give the same result."""
        fight, do = self.fight, self.fight.do
        wait, turn = waiting(fight.scene), fight.turn
        if not wait:
            move = random.choice(["next", "next", "next", "declare", "note"])
            if move == "note":
                do("note", text=f"{self.foe.upper()}’s cloak stirs", public=True)
            elif move == "declare":
                do("declare", attacker=self.foe, defender=random.choice(["Mara", "Mara", "Ives"]))
            elif turn != "Mara" or random.random() < 0.3:
                do("next")
                while fight.turn in self.lurkers:
                    do("next")
        elif wait.on.name == "Mara" and random.random() < 0.7:
            return
        elif wait.do == "defend":
            plain = "passive" if self.echelon else "none"
            ours = wait.defender.name != self.foe
            do("defend", defense=plain, faces=self.guard(wait.defender, ours))
        elif wait.do == "roll":
            rolls = rolls_by(declared_option(fight.scene), "attacker")
            do("roll", faces=[[1] * len(roll.dice) for roll in rolls])

    def guard(self, defender, ours):
        if not self.echelon:
            return []
        pool = defender.who.fighter.passive
        return [[die if ours else self.secrets.randint(2, 3) for die in pool]]

    def reply(self, behind, action):
        try:
            seen = self.seat.view.revision - behind
            return self.seat.seats.act(self.seat.token, seen, action)
        except BucklerError as error:
            return type(error), str(error)

    def read(self):
        view = self.seat.view
        return view.model_dump_json(), render("play.html", view=view)


def some_move(random, world):
    """Legal or not. None leaves the table to roll, since the dice would then part the fights."""
    name = random.choice([MASK, MASK, MASK, "Mara", "Nobody", *REAL_NAMES[:2], *LURKERS[:2]])
    asked, guard = world.seat.view.choice, "passive" if world.echelon else "dodge"
    face = random.choice([lambda die: 1, lambda die: die])
    faces = [[*map(face, roll.dice)] for roll in asked.rolls] if asked else []
    sixes = [[6, 6]] * world.echelon
    legal = {
        "declare": {"do": "declare", "defender": MASK},
        "defend": {"do": "defend", "defense": guard, "faces": sixes},
        "roll": {"do": "roll", "faces": faces},
    }
    if asked and asked.do in legal and random.random() < 0.3:
        return legal[asked.do]
    return random.choice(
        [
            *legal.values(),
            {"do": "declare", "defender": name},
            {"do": "declare", "defender": MASK, "attacker": name},
            {"do": "declare", "defender": name, "orders": {"weapon": "blade"}},
            {"do": "declare", "defender": name, "orders": {"maneuver": "break_free"}},
            {"do": "declare", "defender": name, "orders": {"maneuver": "reposition"}},
            {"do": "defend", "defense": "object"},
            {"do": "defend", "defense": guard, "faces": [[1], [1], [1]]},
            {"do": "roll", "faces": [[99], [99], [99]]},
            {"do": "choose", "answer": "nothing"},
            {"do": "harm", "who": name, "amount": 1},
            {"do": "next"},
        ]
    )


@pytest.mark.parametrize("system", ["24-system", "echelon"])
def test_no_reply_to_a_seat_depends_on_what_is_hidden_from_it(table, system):
    applied = set()
    for seed in range(3):
        worlds = [World(table, system, Random(2 * seed + n)) for n in (0, 1)]
        random = Random(seed)
        for _ in range(40):
            step = random.random()
            for world in worlds:
                world.scheme()
                world.go_on(Random(step))
            for _ in range(3):
                move, behind = some_move(random, worlds[0]), random.random() < 0.1
                first, second = (world.reply(behind, move) for world in worlds)
                assert first == second, move
                applied |= {move["do"]} if first is False else set()
            first, second = (world.read() for world in worlds)
            assert first[0].split(",") == second[0].split(",")
            assert first[1] == second[1]
            assert not any(name.lower() in first[1].lower() for name in (*REAL_NAMES, *LURKERS))
    assert applied == {"declare", "defend", "roll", "next"}


@pytest.fixture
def fight(table):
    return Playing(table, TWENTYFOUR)


def test_a_mask_covers_the_log_from_the_start_and_outlasts_its_wearer(fight):
    fight.do("add", sheet={"name": "Raider chief", "side": "raider"})
    fight.do("attack", defender="Raider", faces=[[1, 1]])
    fight.do("mask", who="Raider", **{"as": "Shadow"})
    fight.do("mask", who="Wolf 1", **{"as": "shadow"})
    assert [(who.name, who.side) for who in fight.seen.combatants[2:]] == [
        ("Shadow", "foes"),
        ("shadow 2", "foes"),
        ("Wolf 2", "foes"),
        ("Raider chief", "Shadow"),
    ]
    with pytest.raises(BucklerError, match="already called"):
        fight.do("edit", who="Ives", sheet={"name": "Shadow", "side": "party"})
    fight.do("remove", who="Raider")
    fight.do("add", sheet={"name": "Raider", "side": "foes"})
    assert [entry.text for entry in fight.seen.log[:3]] == [
        "Raider joins the fight",
        "Shadow is removed",
        "Mara attacks Shadow with sword: miss.",
    ]
    fight.do("mask", who="Wolf 1")
    assert fight.seen.combatants[2].name == "Wolf 1"


def test_a_seat_defends_against_the_hidden_without_learning_who_or_how(fight):
    mara, ives = Seated(fight, "Mara"), Seated(fight, "Ives")
    mara.allow(advice=True)
    fight.do("hide", who="Raider")
    before = ives.view
    fight.do("declare", attacker="Raider", defender="Mara")
    assert mara.view.choice.prompt == "Someone unseen attacks Mara"
    assert not any(each.odds for each in mara.view.choice.answers)
    assert "axe" not in mara.view.model_dump_json()
    mara.do("defend", defense="none")
    assert ives.view == before


def test_a_hidden_ones_turn_does_not_seem_to_be_that_of_the_seat_that_just_ended_its_own(fight):
    mara = Seated(fight, "Mara")
    fight.do("hide", who="Raider")
    fight.do("move", who="Raider", place=2)
    mara.do("next")
    assert [who.name for who in mara.view.combatants if who.current] == ["Ives"]


def test_a_seat_knows_its_own_on_any_side_and_even_in_hiding(fight):
    mara, wolf = Seated(fight, "Mara"), Seated(fight, "Wolf 1")
    fight.do("hide", who="Wolf 1")
    assert [who.name for who in wolf.view.combatants if who.glance.gauges][2:] == ["Wolf 1"]
    assert "Wolf 1" not in mara.view.model_dump_json()
