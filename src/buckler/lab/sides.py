"""F8 for the lab: whose chances can be asked for, and who their enemies are."""

from buckler.core.position import Position
from buckler.core.words import choose, listed
from buckler.errors import BadInput


def scored_side(position: Position, side: str) -> str:
    """The side of that name, unless it is a bystander."""
    side = choose(side, position.sides, "side")
    if position.team_of(side) is None:
        raise BadInput(f"The side {side} is a bystander, so it neither wins nor loses.")
    return side


def enemy_sides(position: Position, side: str) -> list[str]:
    team = position.team_of(side)
    return [other for other in position.scored_sides if position.team_of(other) != team]


def team_name(position: Position, side: str) -> str:
    """A side with its allies, as in "party and watch"."""
    return listed(next((team for team in position.teams if side in team), [side]))


def one_of_each_team(position: Position, first: str) -> list[str]:
    """Allies share their wins, so one side can speak for each team. `first` speaks for its own."""
    here = (next(side for side in team if side in position.sides) for team in position.teams)
    return [first, *(side for side in here if position.team_of(side) != position.team_of(first))]
