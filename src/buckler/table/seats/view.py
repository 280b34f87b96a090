"""What a seat is shown: the players' view, and the decision that is its own to make."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from buckler.core import exchange, machine, morale, steps
from buckler.core.encounter import Encounter
from buckler.core.tactics import kind_of
from buckler.core.terms import AnyAttack, Option
from buckler.core.words import plain, spoken
from buckler.engine.exact.odds import odds
from buckler.table.log import words
from buckler.table.play import attack_log, choices, ground
from buckler.table.players import public
from buckler.table.players.faces import NO_FACE, Face, as_it_seems, cast_of, told, under_faces
from buckler.table.scene import Member, Scene
from buckler.table.scene.waiting import Wait, declared_option, rolls_by, waiting
from buckler.table.seats.shapes import (
    Answer,
    Barred,
    Chances,
    Decision,
    Dice,
    Maneuver,
    SeatView,
    Step,
)
from buckler.table.storage.seat_store import Seat


class Viewer:
    """One seat at one moment of a fight."""

    def __init__(self, scene: Scene, seat: Seat) -> None:
        self.scene, self.seat, self.held = scene, seat, seat.held(scene)
        self.hidden = scene.hidden.difference(member.id for member in self.held)
        self.cast = cast_of(scene, [member.id for member in self.held])
        self.wait = waiting(scene)

    @cached_property
    def seems(self) -> Encounter:
        """The position as far as it knows it."""
        return as_it_seems(self.scene, [member.id for member in self.held])

    def further_targets(self) -> dict[str, Member] | None:
        """By the names that it knows, those whom its attack may go on to, if that is asked."""
        asked = machine.decision(self.scene.encounter)
        if not isinstance(asked, machine.ChooseTarget):
            return None
        known = [
            self.scene.members[n] for n in asked.targets if self.seems.are_enemies(asked.who, n)
        ]
        return {self.name(member): member for member in known if member.id not in self.hidden}

    def face(self, member: Member) -> Face:
        return self.cast.get(member.id, NO_FACE)

    def name(self, member: Member) -> str:
        return self.face(member).name

    @property
    def aliases(self) -> tuple[tuple[int, str], ...]:
        """Those in view whom it knows by another name than their own."""
        return tuple((m.id, self.name(m)) for m in self.in_view if self.name(m) != m.name)

    @property
    def impostors(self) -> tuple[tuple[int, str], ...]:
        """Those whose masks show a friend for an enemy or the reverse, with the side on show."""
        now, own = self.scene.encounter, [*map(self.scene.index, self.held)]
        return tuple(
            (member.id, self.seems.combatants[n].side)
            for n, member in enumerate(self.scene.members)
            if member.id in self.scene.masks and member.id not in self.hidden
            if any(now.are_enemies(n, who) != self.seems.are_enemies(n, who) for who in own)
        )

    @property
    def in_view(self) -> list[Member]:
        return [member for member in self.scene.members if member.id not in self.hidden]

    @property
    def is_asked(self) -> bool:
        return self.wait is not None and self.wait.on in self.held and self.seat.may(self.wait.do)

    @property
    def acting(self) -> Member | None:
        """Its combatant whose turn it is, between attacks."""
        current = self.scene.current
        free = self.seat.attacks and not self.wait and not self.scene.verdict
        return current if free and current in self.held else None

    @property
    def idle(self) -> str | None:
        """Why the one who is `acting` can make no attack, if so."""
        asked, acting = machine.decision(self.scene.encounter), self.acting
        assert acting
        who, name = acting.who, self.name(acting)
        if not who.takes_turns:
            return f"{name} is {acting.status or 'helpless'}"
        if who.fighter.loses_turn(who.state):
            return f"{name} loses this turn"
        if who.standing < 0:
            return f"{name} makes no attack from this cover"
        if not ground.usual_attack(self.scene.encounter, self.scene.index(acting)):
            return f"{name} has nothing to attack with"
        left = isinstance(asked, machine.ChooseAction) and asked.attacks_left
        return None if left else f"{name} has no attack left"

    def only_target(self, member: Member, action: AnyAttack) -> Member | None:
        """The one that an action is limited to, as breaking free is to a holder."""
        other = action.only_on and member.who.related.get(action.only_on)
        return self.scene[other] if other else None

    def view(self, seen: public.View) -> SeatView:
        """`seen` is the players' view, with what it knows of those whom it holds."""
        own = [self.name(member) for member in self.held]
        return SeatView(
            **dict(seen),
            who=own or [each.public_name for each in self.seat.who],
            advice=self.seat.advice,
            choice=self._decision(),
            waiting=self._waiting() or self._early(seen, own),
        )

    def _early(self, seen: public.View, own: Sequence[str]) -> str | None:
        """While a hidden one acts, the turn may seem to be this seat's already."""
        seeming = next((figure.name for figure in seen.combatants if figure.current), None)
        if seeming in own and self.seat.attacks and self.scene.current not in self.held:
            return f"{seeming}’s turn. Waiting for the game master."
        return None

    def _doing(self, wait: Wait) -> str:
        if not self.scene.encounter.pending:
            entry = choices.so_far(self.scene)
            return told(entry.words or words((wait.attacker, " picks another target")), self.cast)
        attack = machine.attack_under_way(self.scene.encounter)
        return told(words(attack_log.doing(wait.attacker, wait.defender, attack)), self.cast)

    def _waiting(self) -> str | None:
        wait = self.wait
        if not wait or self.is_asked:
            return None
        if wait.attacker not in self.held and (
            wait.defender not in self.held or wait.attacker.id in self.hidden
        ):
            return None
        choice = "a choice" if wait.on else "the game master’s choice"
        step = {"defend": "the defense", "roll": "the roll", "choose": choice}[wait.do]
        return f"{self._doing(wait)}. {self._own_defense(wait)}Waiting for {step}."

    def _own_defense(self, wait: Wait) -> str:
        now = self.scene.encounter
        defense = now.pending and now.pending.defense
        if not defense or wait.defender not in self.held or machine.attack_under_way(now).maneuver:
            return ""
        return f"{self.name(wait.defender)}’s defense: {spoken(defense, 'none')}. "

    def _decision(self) -> Decision | None:
        if acting := self.acting:
            return self._with_moves(self._turn(acting), acting)
        if not self.is_asked:
            return None
        assert self.wait and self.wait.on
        decision = Decision(
            do=self.wait.do, who=self.name(self.wait.on), prompt=self._doing(self.wait)
        )
        asked = machine.decision(self.scene.encounter)
        if isinstance(asked, machine.ChooseDefense):
            decision.answers = self._defenses(self.wait, asked)
            decision.unavailable = [
                Barred(defense=defense, reason=reason) for defense, reason in asked.menu.unavailable
            ]
        elif choice := attack_log.open_choice(self.scene):
            result = "hits" if choice.exchange.hit else "misses"
            blow = words((self.wait.attacker, f" {result} ", self.wait.defender))
            decision.prompt = f"{told(blow, self.cast)}. {choice.choice.prompt}"
            # The steps after its cost may name the defender's weapons.
            shown = (
                0 if not self.seat.advice else 1 if self.face(self.wait.defender).masked else None
            )
            decision.answers = [
                Answer(
                    answer=answer,
                    why=self._worded(f"{choice.choice.name}.{answer}", "hint"),
                    costs=effects[:shown],
                )
                for answer, effects in choice.effects.items()
            ]
        elif queued := choices.queued_choice(self.scene, self.name):
            known = self.further_targets()
            decision.prompt, decision.advised = queued.prompt, True
            decision.answers = [
                Answer(answer=answer, costs=effects)
                for answer, effects in queued.effects.items()
                if known is None or answer in known
            ]
        else:
            decision.rolls = _dice(declared_option(self.scene), "attacker")
        return decision

    def _defenses(self, wait: Wait, asked: machine.ChooseDefense) -> list[Answer]:
        who, attack = wait.defender.who, asked.attack
        informed = self.seat.advice and wait.attacker.id not in self.hidden
        aim = attack.aim if informed else self.scene.support.own_part(attack.aim)
        rated = {o.defense: o for o in who.fighter.menu(who.state, aim).options} if aim else {}
        answers, pending = [], self.scene.encounter.pending
        assert pending
        names = wait.attacker.name, who.name
        known = chances(self.scene, *names, pending.orders.written()) if informed else {}
        for option in asked.menu.options:
            name = option.defense
            paid = who.fighter.declare(who.state, name)[1]
            why = rated[name].why if name in rated else "", self.scene.support.defenses.get(name)
            answers.append(
                Answer(
                    answer=name,
                    rating=exchange.rating(rated[name]) if name in rated else "",
                    why="; ".join(filter(None, why)),
                    costs=[step.text for step in paid],
                    rolls=_dice(option, "defender"),
                    odds=known.get(name),
                )
            )
        return answers

    def _with_moves(self, decision: Decision, member: Member) -> Decision:
        """With its steps, whom it can't reach, and any flight. They tell of nobody hidden."""
        decision.flight = bool(morale.reason(self.scene.encounter))
        if not self.seems.places:
            return decision
        mover, faced = self.scene.index(member), under_faces(self.scene, self.cast).encounter
        pairs = enumerate(zip(self.seems.combatants, faced.combatants, strict=True))
        seems = self.seems.replacing({n: replace(who, name=its.name) for n, (who, its) in pairs})
        decision.no_step = steps.why_not(seems, mover) or ""
        for to, _, found in ground.ways(seems):
            rolls = _dice(found.check, "attacker") if found.check else []
            step = Step(to=to, guards=list(found.guards), rolls=rolls)
            if found.check and self.seat.advice:
                step.rating, step.success = exchange.rating(found.check), float(found.success)
            decision.steps.append(step)
        if decision.do == "declare":
            far = ground.out_of_reach(seems, mover).items()
            named = ((seems.combatants[n].name, reason) for n, reason in far)
            decision.out_of_reach = {name: why for name, why in named if name in decision.targets}
            foes = (self.name(foe) for foe in self._foes(member))
            decision.target = next((n for n in foes if n not in decision.out_of_reach), None)
            aimed = seems.index(decision.target) if decision.target else None
            if usual := ground.usual_attack(seems, mover, aimed):
                decision.usual = f"{usual.weapon}: {usual.summary}"
            if "weapon" in decision.orders:  # left unsaid, it is the first that reaches
                decision.orders["weapon"].insert(0, "")
        return decision

    def _foes(self, member: Member) -> list[Member]:
        index, others = self.scene.index(member), enumerate(self.scene.members)
        enemies = (other for n, other in others if self.seems.are_enemies(index, n))
        return [other for other in enemies if other.id not in self.hidden and not other.status]

    def _turn(self, member: Member) -> Decision:
        name, who = self.name(member), member.who
        others = [other for other in self.in_view if other is not member and not other.status]
        if self.idle or not (others or who.related):
            return Decision(do="next", who=name, prompt=self.idle or f"{name} sees no target")
        foes = self._foes(member)
        usual, actions = who.fighter.attack(who.state), who.fighter.actions(who.state)
        orders, turn = _orders(usual, actions), self.scene.encounter.turn
        assert turn
        return Decision(
            do="declare",
            who=name,
            prompt=f"{name}’s turn",
            attacks_left=who.sheet.attacks - turn.attacks_made,
            targets=[self.name(other) for other in dict.fromkeys([*foes, *others])],
            target=self.name(foes[0]) if foes else None,
            orders=orders,
            titles={
                order: self._worded(f"orders.{order}", "title") or plain(order).capitalize()
                for order in orders
            },
            maneuvers=self._maneuvers(member, actions, orders),
            usual=f"{usual.weapon}: {usual.summary}",
        )

    def _worded(self, field: str, part: str) -> str:
        return str(self.scene.support.wording.get(field, {}).get(part, ""))

    def _maneuvers(
        self, member: Member, actions: Sequence[AnyAttack], orders: Collection[str]
    ) -> list[Maneuver]:
        found = {}
        for action in actions:
            if name := action.maneuver:
                differs = self.scene.support.maneuver_orders(name)
                only = self.only_target(member, action)
                found[name] = Maneuver(
                    name=name,
                    does=self._worded(f"maneuver.{name}", "hint"),
                    unused=[o for o in orders if differs.get(f"orders.{o}") == {"shown": False}],
                    target=self.name(only) if only else None,
                )
        return list(found.values())


def chances(
    scene: Scene, attacker: str, defender: str, orders: dict[str, Any]
) -> dict[str, Chances]:
    """By defense. They give away numbers of both, so a seat gets them only with `advice`."""
    found = odds(scene.encounter, attacker, defender, **orders)
    return {
        row.defense: Chances(
            hit=float(row.hit),
            out=float(row.out),
            costs={plain(name): float(cost) for name, cost in row.costs.items()},
            greedy=row.defense == found.greedy,
        )
        for row in found.options
    }


def as_seen(found: dict[str, Chances], face: Face) -> dict[str, Chances]:
    """A defense may be named for a weapon, as `active:claws` is."""
    shown = {}
    for number, (defense, row) in enumerate(found.items()):
        if weapon := defense.partition(":")[2]:
            defense = f"{kind_of(defense)}:{face.weapon(weapon) or f'weapon {number}'}"
        shown[f"{defense} {number}" if defense in shown else defense] = row
    return shown


def _dice(option: Option[Any], side: str) -> list[Dice]:
    return [Dice(label=roll.label, dice=roll.dice) for roll in rolls_by(option, side)]


def _orders(usual: AnyAttack, actions: Sequence[AnyAttack]) -> dict[str, list[str]]:
    """Each order's values, where there is a choice. The usual one comes first, and may be blank."""
    values = {order: [value] for order, value in usual.orders}
    for order, value in (pair for action in actions for pair in action.orders):
        if value not in values.setdefault(order, [""]):
            values[order].append(value)
    return {order: them for order, them in values.items() if len(them) > 1}
