"""No reply to a seat or a watcher depends on what is hidden from them.

Two fights have the same events in view, and different secrets: a masked foe's real name, side,
weapons and numbers, the game master's notes and hidden conditions, and who lies in wait. All that
two seats and a watcher read, and every reply to what a seat sends, must be the same in both. Odds
and advice give away how the foes in view fight, so where they are on, only their names differ.
"""

import re
from random import Random

import pytest

from buckler.errors import BucklerError
from buckler.table.combatants import spelled_out, state_of
from buckler.table.players.faces import UNSEEN
from buckler.table.scene.waiting import declared_option, rolls_by, waiting
from buckler.table.seats.question import asked_by
from buckler.web.shared.templating import render
from table.playing import Playing
from table.seated import ECHELON, HABITS, TWENTYFOUR, Seated

REAL_NAMES = ("Vlad", "Strahd", "Orlok", "Carmilla")
LURKERS = ("Lurker", "Sniper", "Ghoul")
MASK = "Hooded figure"
STALKERS = ("Wraith", "Spider", "Kraken")
SIDES = ("vampires", "cult", "foes")
WEAPONS = ("fangs", "talons", "soulreaver")
RAT = {"name": "Rat", "side": "vermin", "tactics": HABITS}


def twentyfour_foe(random, weapon):
    return {
        "melee": random.randint(0, 3),
        "athletics": random.randint(0, 3),
        "stamina": random.randint(4, 9),
        "attacks": random.randint(1, 3),
        "body": {"head": 90, "core": random.randint(80, 99), "arms": 90, "legs": 90},
        "weapons": [{"name": weapon, "pressure": random.randint(0, 2)}],
    }


def echelon_foe(random, weapon):
    return {
        "tier": random.randint(2, 6),
        "hp": random.randint(800, 999),
        "active_defenses": random.randint(1, 3),
        "armor": [f"{random.randint(1, 3)}d8"],
        "weapons": [{"name": weapon, "dice": f"{random.randint(1, 4)}d10"}],
    }


class World:
    """One of the two fights. `secrets` decides all that differs between them."""

    def __init__(self, table, system, secrets, advice):
        self.secrets, self.echelon, self.advice = secrets, system == "echelon", advice
        self.foe, self.lurkers = secrets.choice(REAL_NAMES), []
        self.rats, self.weapon = 0, secrets.choice(WEAPONS)
        self.stalker = secrets.choice(STALKERS)
        """Both fights have this hidden one, whose grip the players feel."""
        hero = (ECHELON if self.echelon else TWENTYFOUR)["combatants"][0]
        hardy = {"hp": 500} if self.echelon else {"body": {"head": 90, "core": 90}, "stamina": 9}
        sheets = [hero | hardy, hero | hardy | {"name": "Ives"}, self.sheet(self.foe)]
        sheets.append(self.sheet(self.stalker) | {"hidden": True})
        encounter = {"system": system, "tactics": HABITS, "combatants": sheets}
        self.fight = Playing(table, encounter, start=False)
        self.seat, self.other = Seated(self.fight, "Mara"), Seated(self.fight, "Ives")
        self.seat.allow(advice=advice)
        self.fight.do("mask", who=self.foe, **{"as": MASK})
        self.fight.do("start")

    def sheet(self, name):
        random = Random(0) if self.advice and name == self.foe else self.secrets
        weapon = self.weapon if name == self.foe else self.secrets.choice(WEAPONS)
        numbers = (echelon_foe if self.echelon else twentyfour_foe)(random, weapon)
        own = {"name": name, "side": random.choice(SIDES), "notes": str(self.secrets.random())}
        return numbers | own | {"tactics": HABITS}

    def add_rats(self, count, hidden):
        rats = RAT | {"count": count, "copy_of": "Rat"} | ({"tier": 1} if self.echelon else {})
        self.fight.do("add", sheet=rats, hidden=hidden)

    @property
    def on_hidden_turn(self):
        return self.fight.scene.current.id in self.fight.scene.hidden

    def scheme(self):
        """The game master does some things that no player sees."""
        random, do = self.secrets, self.fight.do
        for _ in range(random.randint(0, 2)):
            kind, free = random.randrange(9), [n for n in LURKERS if n not in self.lurkers]
            idle = not self.fight.scene.encounter.pending
            if kind == 0 and free:
                self.lurkers.append(name := random.choice(free))
                do("add", sheet=self.sheet(name), hidden=True)
            elif kind == 1 and self.lurkers:
                do("harm", who=self.lurkers, amount=1)
            elif kind == 2 and idle:
                self.foe, was = random.choice(REAL_NAMES), self.foe
                self.weapon = random.choice(WEAPONS)
                do("edit", who=was, sheet=self.sheet(self.foe))
            elif kind == 3:
                do("title", title=f"Plot {random.random()}")
                do("undo")
            elif kind == 4:
                anyone = ["Mara", self.foe, *self.lurkers]
                curse = {"name": random.choice(["Curse", "Hex"]), "rounds": random.randint(1, 2)}
                who, whose = random.choice(anyone), random.choice(anyone)
                do("condition", who=who, whose=whose, hidden=True, **curse)
            elif kind == 5 and idle:
                self.stalker, was = random.choice(STALKERS), self.stalker
                do("edit", who=was, sheet=self.sheet(self.stalker))
            elif kind == 6 and self.lurkers and not self.echelon:
                do("condition", who=self.lurkers, name="blind")
            elif kind == 7 and len(self.fight.scene.members) < 12:
                self.add_rats(random.randint(1, 2), hidden=True)
            else:
                do("note", text=f"{self.foe} plots {random.random()}")

    def go_on(self, random):
        """Its next step in view. The foe's dice differ, but give the same result."""
        fight, do = self.fight, self.fight.do
        wait, turn = waiting(fight.scene), fight.turn
        if not wait:
            move = random.choice(["next", "next", "next", "declare", "note", "own", "grab", "rat"])
            other = random.choice([self.foe, self.stalker])
            if move == "note":
                do("note", text="A cloak stirs", public=True)
            elif move == "rat" and self.rats < 3 and not self.advice:
                self.rats += 1
                self.add_rats(1, hidden=False)
            elif move == "own" or (move == "grab" and self.echelon):
                timing = random.choice([{"until": "next_turn_ends"}, {"rounds": 2}])
                words = {"name": "Marsh fever", "note": "From a bite"}
                who = random.choice(["Mara", self.foe])
                do("condition", who=who, whose=other, **words, **timing)
            elif move == "grab" and fight.scene["Mara"].who.related:
                do("end_condition", who="Mara", name="grabbed")
            elif move == "grab":
                do("condition", who="Mara", name="grabbed", by=other)
            elif move == "declare":
                do("declare", attacker=other, defender=random.choice(["Mara", "Mara", "Ives"]))
            elif turn != "Mara" or random.random() < 0.3:
                do("next")
                while self.on_hidden_turn:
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
        views = self.seat.view, self.other.view, self.fight.seen
        pages = zip(
            ("players/play.html", "players/play.html", "players/watch.html"), views, strict=True
        )
        drawn = "".join(render(page, view=view) for page, view in pages)
        return "".join(view.model_dump_json() for view in views), drawn

    def advised(self, target, orders):
        """Its odds, and all that its advice would be worked out from."""
        seats, token, found = self.seat.seats, self.seat.token, []
        try:
            found.append(seats.odds(token, target, orders))
        except BucklerError as error:
            found.append(str(error))
        try:
            scene, question = asked_by(seats.informed(token).viewer)
        except BucklerError as error:
            return found, str(error)
        now = scene.encounter
        unnoted = [scene.revised(who, notes="") for who in now.combatants]
        sheets = [(spelled_out(who.sheet), state_of(who)) for who in unnoted]
        studied = sheets, now.order, now.turn, sorted(now.acted), now.round, question
        return found, str(studied).replace(self.weapon, "weapon").split(",")


def some_move(random, world):
    """Legal or not. None leaves the table to roll, since the dice would then part the fights."""
    guess = random.choice([*REAL_NAMES, *LURKERS, *STALKERS, *WEAPONS])
    name = random.choice([MASK, MASK, UNSEEN, "Mara", "Nobody", guess, guess])
    asked, guard = world.seat.view.choice, "passive" if world.echelon else "dodge"
    # How well a shove goes depends on the foe's numbers, even with the best of dice.
    maneuvers = bool(asked) and " tries " in asked.prompt
    face = random.choice([lambda die: 1, lambda die: 1 if maneuvers else die])
    faces = [[*map(face, roll.dice)] for roll in asked.rolls] if asked else []
    sixes = [[6, 6]] * world.echelon
    legal = {
        "declare": {"do": "declare", "defender": MASK},
        "defend": {"do": "defend", "defense": guard, "faces": sixes},
        "roll": {"do": "roll", "faces": faces},
    }
    if asked and asked.maneuvers and random.random() < 0.3:
        chosen = random.choice([asked.maneuvers[-1], random.choice(asked.maneuvers)])
        target = chosen.target or MASK
        return {"do": "maneuver", "maneuver": chosen.name, "target": target, "faces": [[1, 1]]}
    if asked and asked.do in legal and random.random() < 0.3:
        return legal[asked.do]
    return random.choice(
        [
            *legal.values(),
            {"do": "declare", "defender": name},
            {"do": "declare", "defender": MASK, "attacker": name},
            {"do": "declare", "defender": name, "orders": {"weapon": "fangs"}},
            {"do": "declare", "defender": name, "orders": {"maneuver": "break_free"}},
            {"do": "declare", "defender": name, "orders": {"maneuver": "reposition"}},
            {"do": "declare", "defender": MASK, "orders": {"weapon": guess}},
            {"do": "defend", "defense": "object"},
            {"do": "defend", "defense": guess},
            {"do": "defend", "defense": guard, "faces": [[1], [1], [1]]},
            {"do": "roll", "faces": [[99], [99], [99]]},
            {"do": "choose", "answer": "nothing"},
            {"do": "harm", "who": name, "amount": 1},
            {"do": "next"},
        ]
    )


@pytest.mark.parametrize("system", ["24-system", "echelon"])
def test_no_reply_to_a_seat_depends_on_what_is_hidden_from_it(table, system):
    applied, shown, advised = set(), "", 0
    for seed in range(4):
        worlds = [World(table, system, Random(2 * seed + n), advice=seed % 2) for n in (0, 1)]
        random = Random(seed)
        for _ in range(40):
            step = random.random()
            for world in worlds:
                world.scheme()
                world.go_on(Random(step))
            first, second = (world.read() for world in worlds)
            assert first[0].split(",") == second[0].split(",")
            assert first[1] == second[1]
            shown += first[1]
            aim = random.choice([(MASK, {}), (UNSEEN, {"maneuver": "break_free"})])
            first, second = (world.advised(*aim) for world in worlds)
            assert first == second
            advised += isinstance(first[1], list)
            for _ in range(3):
                move, behind = some_move(random, worlds[0]), random.random() < 0.1
                first, second = (world.reply(behind, move) for world in worlds)
                assert first == second, move
                applied |= {move["do"]} if first is False else set()
    secrets = (*REAL_NAMES, *LURKERS, *STALKERS, *SIDES[:2], *WEAPONS, "Curse", "Hex")
    words = set(re.findall(r"\w+", shown.lower()))
    assert not words.intersection(map(str.lower, secrets))
    met = ["Someone unseen attacks", f"as {MASK}’s next turn ends", "to be hit", "Rat 2 joins"]
    if system == "24-system":
        met += [f"grabbed by {MASK}", f"grabbed by {UNSEEN}", f"Against {UNSEEN}", "Mara tries"]
    assert [part for part in met if part not in shown] == []
    assert advised and applied - {"maneuver"} == {"declare", "defend", "roll", "next"}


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
        ("Raider chief", "raider"),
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


def test_a_hidden_ones_name_changes_no_other_word(fight):
    mara = Seated(fight, "Mara")
    fight.do("add", sheet={"name": "Axe", "side": "foes"}, hidden=True)
    fight.do("declare", attacker="Raider", defender="Mara")
    assert mara.view.choice.prompt == "Raider attacks Mara with axe"


def test_a_holder_is_known_only_as_the_players_know_it(fight):
    mara = Seated(fight, "Mara")
    fight.do("maneuver", maneuver="grapple", actor="Raider", target="Mara", faces=[[10, 9]])
    for action, known in (({"do": "mask", "as": "Shadow"}, "Shadow"), ({"do": "hide"}, "unseen")):
        fight.do(who="Raider", **action)
        assert known in str(mara.view.combatants[0].glance)
        assert "Raider" not in mara.view.model_dump_json()
        with pytest.raises(BucklerError, match="not grabbed by Wolf 1"):
            mara.do("maneuver", maneuver="break_free", target="Wolf 1")


def test_the_log_keeps_a_hidden_holder_from_the_players_after_it_has_left(fight):
    fight.do("hide", who="Raider")
    (entry, *_) = fight.do("set", who="Mara", state={"grabbed_by": "Raider"})
    assert "grabbed by Raider" in entry.lines[0].text
    fight.do("remove", who="Raider")
    assert "Raider" not in Seated(fight, "Mara").view.model_dump_json()
    assert "Raider" not in fight.seen.model_dump_json()


def test_a_seat_breaks_free_of_one_unseen_and_can_do_nothing_else_to_it(fight):
    mara = Seated(fight, "Mara")
    mara.allow(advice=True)
    fight.do("hide", who="Raider")
    fight.do("condition", who="Mara", name="grabbed", by="Raider")
    with pytest.raises(BucklerError, match="Nobody of that name"):
        mara.do("maneuver", maneuver="grapple", target=UNSEEN)
    with pytest.raises(BucklerError, match="no odds against someone unseen"):
        mara.seats.odds(mara.token, UNSEEN, {"maneuver": "break_free"})
    with pytest.raises(BucklerError, match="no advice while Mara is grabbed by someone unseen"):
        asked_by(mara.seats.informed(mara.token).viewer)
    mara.do("maneuver", maneuver="break_free", target=UNSEEN)
    assert mara.view.choice.prompt == "Mara has no attack left"
    fight.do("remove", who="Raider")
    assert "Raider" not in mara.view.model_dump_json()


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
