"""Where a combatant names another: in a relation, as a target or leader, or to count its turns."""

from collections.abc import Mapping
from dataclasses import replace

from buckler.core.sheet import OwnCondition
from buckler.core.terms import Relation
from buckler.core.words import choose, keyword
from buckler.errors import IllegalMove, under
from buckler.table.scene import Member, Scene
from buckler.table.scene.conditions import in_step


def followed(before: Scene, after: Scene) -> Scene:
    """After an action: references follow a change of name, and new ones must name somebody."""
    was = {member.id: member for member in before.members}
    names = {was[m.id].name: m.name for m in after.members if m.id in was}
    renames = {old: new for old, new in names.items() if old != new}
    changed = []
    for member in after.members:
        new = renamed(after, member, renames) if renames else member
        old = was.get(member.id)
        for relation, other in member.who.related.items():
            if not old or other != old.who.related.get(relation):
                new = replace(new, who=new.who.with_related(relation, _other(after, new, relation)))
        if member.own_conditions:
            known = old.own_conditions if old else ()
            pairs = zip(member.own_conditions, new.own_conditions, strict=True)
            timed = tuple(_timed(after, own, as_given not in known) for as_given, own in pairs)
            new = new if timed == new.own_conditions else replace(new, own_conditions=timed)
        changed += [new] * (new is not member)
    return in_step(before, after.with_members(*changed) if changed else after)


def check_targets(before: Scene, after: Scene) -> None:
    """Tactics may go on naming one who has left, but a new name in them must be somebody's."""
    known = {name for member in before.members for name in _targets(member)}
    for name in (name for member in after.members for name in _targets(member)):
        if name not in known:
            with under("sheet", "tactics", "target"):
                after.encounter.check_target(name)
    leaders = set(map(_leader, before.members))
    for leader in filter(None, set(map(_leader, after.members)) - leaders):
        with under("sheet", "tactics", "flee", "leader"):
            choose(leader, after.names_taken(), "leader")


def _leader(member: Member) -> str | None:
    flee = member.who.sheet.tactics.flee
    return flee.leader if flee else None


def _targets(member: Member) -> tuple[str, ...]:
    target = member.who.sheet.tactics.target
    return () if isinstance(target, str) else target


def renamed(scene: Scene, member: Member, renames: Mapping[str, str]) -> Member:
    names = {keyword(old): new for old, new in renames.items()}

    def now(name: str | None) -> str | None:
        return name and names.get(keyword(name), name)

    who, tactics = member.who, member.who.sheet.tactics
    for relation, other in who.related.items():
        who = who.with_related(relation, now(other))
    if (targets := tuple(map(now, _targets(member)))) != _targets(member):
        who = scene.revised(who, tactics=tactics.written() | {"target": targets})
    if tactics.flee and (leader := now(tactics.flee.leader)) != tactics.flee.leader:
        flee = tactics.flee.written() | {"leader": leader}
        who = scene.revised(who, tactics=who.sheet.tactics.written() | {"flee": flee})
    own = tuple(c.model_copy(update={"whose": now(c.whose)}) for c in member.own_conditions)
    return replace(member, who=who, own_conditions=own)


def _other(scene: Scene, member: Member, relation: Relation) -> str:
    others = {other.name: other for other in scene.members if other.id != member.id}
    other = others[choose(member.who.related[relation], others, relation.other)]
    if other.status:
        raise IllegalMove(f"{other.name} is {other.status}, and so is nobody's {relation.other}.")
    return other.name


def _timed(scene: Scene, own: OwnCondition, is_new: bool) -> OwnCondition:
    names = [member.name for member in scene.members]
    if not own.whose or not is_new:
        return own
    with under("whose"):
        return own.model_copy(update={"whose": choose(own.whose, names, "combatant")})
