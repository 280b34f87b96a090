"""The players' recap. It is built from what they may know, so its file has nothing else to leak.

Each step is shown as they saw it then, less whatever has been made a secret since. A step that told
them nothing has no frame. What a foe lost, and all that rests on odds, would give away the foes'
numbers, so those come only with a review.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from buckler.engine.phrases import Phrase
from buckler.engine.review import wording
from buckler.engine.review.moves import Replay as Moves
from buckler.engine.review.moves import Strike
from buckler.engine.review.result import (
    TRIFLE,
    TURNING_POINTS,
    Review,
    ReviewStep,
    best_and_costliest,
)
from buckler.engine.review.tallies import tallies
from buckler.table.players import public, secret_names
from buckler.table.players.faces import cast_of
from buckler.table.review import account
from buckler.table.review.account import Account, Odds, Part, Remark
from buckler.table.review.history import Stage, record
from buckler.table.review.replay import Frame, Replay
from buckler.table.scene import Member, Scene


def _as_known(then: Scene, now: Scene) -> Scene:
    hidden, masks = then.hidden | now.hidden, {**then.masks, **now.masks}
    scene = replace(then, hidden=hidden, masks=masks, party=now.party, known=now.known)
    if not any(member.own_conditions for member in scene.members):
        return scene
    names = {*secret_names.secret_names(scene), *secret_names.secret_names(now)}
    scene = secret_names.hushed(scene, scene.members, names)[0]
    withheld = {(m.id, own.name) for m in now.members for own in m.own_conditions if own.hidden}

    def without_those(member: Member) -> Member:
        kept = (own for own in member.own_conditions if (member.id, own.name) not in withheld)
        return replace(member, own_conditions=tuple(kept))

    return scene.with_members(*map(without_those, scene.members))


class PlayersRecap:
    def __init__(self, history: Sequence[Stage]) -> None:
        self._history, now = history, history[-1].scene
        begun = [stage for stage in history if stage.scene.encounter.round]
        self._scenes = {stage.place: _as_known(stage.scene, now) for stage in begun}
        self.replay = replay = Replay(now.encounter.game.name)
        shown = None
        for stage in begun:
            view = public.view(self._scenes[stage.place], stage.entries, most=None)
            board = [figure.model_copy(update={"current": False}) for figure in view.combatants]
            stand = board, [[token.name for token in place.tokens] for place in view.places]
            if view.log or shown is None or (stage is begun[-1] and stand != shown):
                replay.add(stage, view.log, board, view.places)
                shown = stand
            replay.verdict = view.verdict
        self._cast = cast_of(now)
        self._seen = {
            member.name: member
            for scene in self._scenes.values()
            for member in scene.members
            if member.id in self._cast and member.id not in scene.hidden
        }
        """By their real names, each as it was last seen."""
        self._own = {
            name
            for name, member in self._seen.items()
            if member.who.side in now.party_sides and not self._cast[member.id].masked
        }

    def account(self, review: Review | None) -> Account:
        """`review` is for the players' side, if the game master lets them have its odds."""
        strikes = [s for s in Moves(record(self._history)).strikes if self._saw(s.place, s[1:3])]
        done = tallies(self._as_seen(strike, review is not None) for strike in strikes)
        looks = {figure.name: figure for figure in self.replay.figures}
        parts = []
        for name in self._seen:
            if figure := looks.get(known := self._name(name)):
                part = Part(known, figure.side, figure.hue, wording.tally(done[known]))
                parts.append(self._with_odds(part, name, review) if review else part)
        sides = (part for part in parts if review and part.side == review.side)
        member = next(sides, None)
        odds = account.odds(review, self.replay, member.hue) if review and member else None
        moments: dict[int, Remark] = {}
        for remark in (*(self._turning_points(odds) if odds else ()), *self._falls(strikes)):
            moments.setdefault(remark.frame, remark)
        first = sorted(list(moments)[:TURNING_POINTS])
        return Account(odds, [moments[frame] for frame in first], parts)

    def _name(self, real: str) -> str:
        return self._cast[self._seen[real].id].name

    def _saw(self, place: int, names: Sequence[str | None]) -> bool:
        """Whether all of these were in view at that place."""
        scene, named = self._scenes.get(place), list(filter(None, names))
        return scene is not None and all(
            name in self._seen and self._seen[name].id not in scene.hidden for name in named
        )

    def _as_seen(self, strike: Strike, with_numbers: bool) -> Strike:
        own = self._own
        return strike._replace(
            attacker=self._name(strike.attacker),
            defender=self._name(strike.defender),
            losses=strike.losses if with_numbers or strike.defender in own else {},
            backlash=strike.backlash if with_numbers or strike.attacker in own else {},
            broke=strike.broke if strike.defender in own else (),
            out=tuple(map(self._name, strike.out)),
        )

    def _with_odds(self, part: Part, name: str, review: Review) -> Part:
        if name not in self._own:
            return part
        luck = next(who.luck for who in review.combatants if who.name == name)
        best, costliest = best_and_costliest(self._choices(name, review))
        remarks = (account.choice(step, self.replay) for step in (best, costliest))
        return part._replace(luck=luck, best=next(remarks), costliest=next(remarks))

    def _choices(self, name: str, review: Review) -> Iterator[ReviewStep]:
        """Those of its choices that concern only the seen, in the names that the players know."""

        def faced(phrase: Phrase) -> Phrase:
            return phrase._replace(whom=phrase.whom and self._name(phrase.whom))

        for step in review.steps:
            if step.who == name and step.choice and (other := step.choice.other):
                taken = step.choice.taken
                if self._saw(step.place, [name, taken.whom, other.whom]):
                    known = step.choice._replace(taken=faced(taken), other=faced(other))
                    yield replace(step, choice=known)

    def _turning_points(self, odds: Odds) -> list[Remark]:
        """Largest first. They go by frames, as a review's own steps would tell of the unseen."""
        found = []
        for before, after in pairwise(odds.points):
            frame, (was, now) = self.replay.frames[after.place], (before.standing, after.standing)
            scores = was.scores.get(odds.side, 0.0), now.scores.get(odds.side, 0.0)
            if frame.entries and abs(scores[1] - scores[0]) >= TRIFLE:
                text = f"{_told(frame)} That {wording.moved(odds.side, *scores, now.error)}."
                found.append(Remark(text, after.place, scores[1] - scores[0]))
        return sorted(found, key=lambda remark: -abs(remark.change or 0))

    def _falls(self, strikes: Sequence[Strike]) -> list[Remark]:
        """Without odds that moved, the moments are the first fall, the last, and the first hit."""
        falls = [strike.place for strike in strikes if strike.out]
        hits = [strike.place for strike in strikes if strike.hit]
        places = dict.fromkeys([*falls[:1], *falls[-1:], *hits[:1], *falls, *hits[::-1]])
        frames = map(self.replay.frame_of, list(places)[:TURNING_POINTS])
        return [Remark(_told(self.replay.frames[frame]), frame) for frame in frames]


def _told(frame: Frame) -> str:
    news = [each for each in frame.entries if each.kind not in ("round", "note")] or frame.entries
    return f"In round {frame.round}, " + " ".join(each.text.rstrip(".") + "." for each in news)
