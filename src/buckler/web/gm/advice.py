"""What the game master's page shows of the studies, and the route by which it waits for more."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from buckler.core.exchange import read_orders
from buckler.engine.policies import habits
from buckler.errors import BucklerError
from buckler.jobs.studies import Answer, Inquiry, until
from buckler.table.advice import chances
from buckler.table.advice.questions import STANDING, Advice, Question, Way
from buckler.table.fights import Moment
from buckler.table.play.choices import queued_choice
from buckler.table.play.turns import unseen
from buckler.table.scene import Scene
from buckler.web.gm.attack_form import AttackForm
from buckler.web.shared.site import Now, Site, TheSite

router = APIRouter(include_in_schema=False)
_FORESEEN = 3
_POLL_SECONDS = 10  # a browser has few connections, so none is held for long


@dataclass
class Advised:
    advice: Advice | None
    refusal: str | None
    line: chances.Line | None
    poll: str
    """The query that waits for something newer than this."""
    asked: bool
    """Whether there is a choice to advise on."""
    settled: bool
    """Whether the chance to win is as sharp as it will get."""

    def way(self, form: AttackForm) -> Way | None:
        """The advice on the maneuver on show, which knows of no order but the weapon."""
        if not (self.advice and form.odds and form.defender) or form.orders.keys() - {"weapon"}:
            return None
        weapon, shown = form.odds.attack.weapon, (form.defender.name, form.maneuver)
        for way in self.advice.ways:
            same = (way.name, way.orders.get("maneuver")) == shown
            if same and way.orders.get("weapon", weapon) == weapon:
                return way
        return None


def _question(scene: Scene, form: AttackForm) -> Question | None:
    turn, attacker = scene.encounter.turn, form.attacker
    if attacker and queued_choice(scene):
        return Question(attacker.name)
    if not attacker or scene.verdict or (form.declared and not form.odds):
        return None
    if form.defender and not form.maneuver:
        if not form.odds or form.odds.attack.maneuver:
            return None
        orders = read_orders(scene.encounter.game, form.orders)
        return Question.of(attacker.name, form.defender.name, orders)
    done = turn and attacker is scene.current and turn.attacks_made >= attacker.who.sheet.attacks
    foes = (each for each in form.targets if each.who.side != attacker.who.side)
    in_reach = any(each.id not in form.far for each in foes) if form.far else bool(form.targets)
    return Question(attacker.name) if form.ways or (in_reach and not done) else None


def _stamp(answers: list[Answer]) -> str:
    return "-".join(str(answer.version) for answer in answers)


def advised(site: Site, now: Moment, form: AttackForm) -> Advised:
    """Only what is known already. It preselects the best defense, unless one is settled on."""
    scene, question = now.scene, _question(now.scene, form)
    known = [site.studies.known(now.head.id, scene, q) for q in (STANDING, question) if q]
    found = known[-1].found if question else None
    advice = found if isinstance(found, Advice) else None
    if advice and form.odds and form.defender and not form.maneuver:
        if not form.picked and form.defender.who.fighter.priority is None:
            form.choose(advice.ways[0].name)
    elif advice and form.attacker:
        advice = advice.without([scene.members[n].name for n in unseen(scene, form.attacker)])
    line = chances.shown(site.fights.store, now.head, scene, known[0].found)
    query: dict[str, object] = {"revision": now.head.revision, "seen": _stamp(known)}
    if question:
        query |= {"attacker": question.attacker, "defender": question.defender or ""}
        query |= dict(question.orders)
    refusal = str(found) if isinstance(found, BucklerError) else None
    return Advised(advice, refusal, line, urlencode(query), question is not None, known[0].final)


class Poll(BaseModel, extra="allow"):
    revision: int
    seen: str
    attacker: str = ""
    defender: str = ""


def _asked(site: Site, now: Moment, poll: Poll) -> list[Inquiry]:
    scene, fight = now.scene, now.head.id
    if not poll.attacker:
        return [site.studies.follow(now)]
    orders = read_orders(scene.encounter.game, poll.model_extra or {})
    question = Question.of(poll.attacker, poll.defender or None, orders)
    inquiry = site.studies.ask(fight, scene, question)
    standing = site.studies.follow(now)
    if not poll.defender and not scene.encounter.busy:
        # So that the likeliest cards come up with their advice.
        attacker = scene[poll.attacker]
        favored = habits.targets(scene.encounter, scene.index(attacker), unseen(scene, attacker))
        for target in favored[:_FORESEEN]:
            site.studies.ask(fight, scene, Question(attacker.name, scene.members[target].name))
    return [standing, inquiry]


@router.get("/fights/{fight}/advised")
async def await_advice(site: TheSite, now: Now, poll: Annotated[Poll, Query()]) -> dict[str, bool]:
    """Whether the page has `news` to draw, and whether there is `more` to come."""
    if poll.revision != now.head.revision:
        return {"news": False, "more": False}
    inquiries = await run_in_threadpool(_asked, site, now, poll)
    if not now.scene.encounter.round:  # it is studied already, though nothing is shown
        return {"news": False, "more": False}

    def told() -> dict[str, bool]:
        answers = [inquiry.latest for inquiry in inquiries]
        return {"news": _stamp(answers) != poll.seen, "more": not all(a.final for a in answers)}

    def idle() -> bool:
        return not any(map(site.studies.is_open, inquiries))

    await until(inquiries, lambda: told()["news"] or idle(), _POLL_SECONDS)
    return told()
