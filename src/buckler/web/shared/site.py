"""What every route shares."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Path
from starlette.requests import HTTPConnection

from buckler import limits
from buckler.jobs.queue import Queue
from buckler.jobs.reviews import Reviews
from buckler.jobs.studies import Studies
from buckler.table.fights import Fights, Moment
from buckler.table.seats.seats import Seats
from buckler.web.shared.addresses import Addresses
from buckler.web.shared.live import Live


@dataclass
class Site:
    fights: Fights
    addresses: Addresses
    live: Live = field(default_factory=Live)
    queue: Queue = field(default_factory=Queue)

    def __post_init__(self) -> None:
        self.seats = Seats(self.fights)
        self.studies = Studies(self.fights, lambda: self.live.followers > 0)
        self.reviews = Reviews(self.fights.store, self.queue, self.studies)


async def _site(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
FightId = Annotated[int, Path(ge=1, le=limits.SEED)]


def _moment(site: TheSite, fight: FightId) -> Moment:
    return site.fights.moment(fight)


Now = Annotated[Moment, Depends(_moment)]
