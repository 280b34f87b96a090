"""The application: its routes behind its guards."""

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.middleware.trustedhost import TrustedHostMiddleware

import buckler
from buckler.manual.pages import ADDRESS, PICTURES
from buckler.web import ROOMS
from buckler.web.api import fights as api
from buckler.web.api import questions, steps
from buckler.web.gm import advice, dialogs, pages
from buckler.web.help import first_fight
from buckler.web.help import routes as manual
from buckler.web.library import routes as library
from buckler.web.players import seat_advice, seats
from buckler.web.players import watch as players
from buckler.web.prep import cards, day
from buckler.web.prep import routes as prep
from buckler.web.review import routes as review
from buckler.web.server.guard import Guard, counting
from buckler.web.shared import refusals
from buckler.web.shared.site import Site

# `Guard` checks the token. This only puts it in the schema.
_BEARER = HTTPBearer(auto_error=False, description="The token in the game master's link.")


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="Buckler",
        summary="Run a fight, and ask for its odds.",
        version=buckler.__version__,
        # These pages would load scripts from the internet.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        responses={"4XX": {"model": refusals.Refusal}, 507: {"model": refusals.Refusal}},
    )
    app.state.site = site
    refusals.install(app)
    for router in (
        api.router,
        questions.router,
        steps.router,
        seats.handing_out,
        prep.asking,
        review.asking,
        library.routes,
    ):
        app.include_router(router, prefix="/api", dependencies=[Depends(_BEARER)])
    for part in (pages, advice, prep, review, library, dialogs, players, seat_advice, seats):
        app.include_router(part.router)
    app.include_router(cards.router)
    app.include_router(day.router)
    app.include_router(day.asking, prefix="/api", dependencies=[Depends(_BEARER)])
    app.mount("/static/cards", StaticFiles(packages=[("buckler.table.cards", "static")]))
    app.include_router(first_fight.router)
    app.include_router(manual.router)
    app.mount(f"{ADDRESS}/images", StaticFiles(directory=PICTURES))
    for room in ROOMS:
        app.mount(f"/static/{room}", StaticFiles(packages=[(f"buckler.web.{room}", "static")]))
    app.add_middleware(counting)
    app.add_middleware(Guard, site=site)
    app.add_middleware(
        TrustedHostMiddleware, allowed_hosts=site.addresses.hosts, www_redirect=False
    )
    return app
