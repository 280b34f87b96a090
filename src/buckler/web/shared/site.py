"""What every route shares."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Path
from starlette.requests import HTTPConnection

from buckler import limits
from buckler.table.fights import Fights, Moment
from buckler.table.seats.seats import Seats
from buckler.web.shared.addresses import Addresses
from buckler.web.shared.live import Live
from buckler.web.shared.streams import Streams
from buckler.web.shared.studies import Studies
from buckler.web.shared.workers import Workers


@dataclass
class Site:
    fights: Fights
    addresses: Addresses
    live: Live = field(default_factory=Live)
    workers: Workers = field(default_factory=Workers)
    streams: Streams = field(default_factory=Streams)

    def __post_init__(self) -> None:
        self.seats = Seats(self.fights)
        self.studies = Studies(self.fights)


async def _site(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
FightId = Annotated[int, Path(ge=1, le=limits.SEED)]


def _moment(site: TheSite, fight: FightId) -> Moment:
    return site.fights.moment(fight)


Now = Annotated[Moment, Depends(_moment)]
