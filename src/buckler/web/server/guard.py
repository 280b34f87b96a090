"""Who may ask for what. Every path needs the game master's token unless it is listed here.

Browsers send a cookie to every port of a host, so the token is never one. It is kept in the page's
own storage, which no other port can read: see static/enter.js.
"""

from secrets import compare_digest

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from buckler.table import limits
from buckler.table.errors import StoreError
from buckler.web.players.seats import NOT_ITS_OWN
from buckler.web.shared.live import hang_up
from buckler.web.shared.refusals import TOO_LARGE, refusal, wants_page
from buckler.web.shared.site import Site
from buckler.web.shared.templating import page

_READS = ("GET", "HEAD")
_TAKE_WORKBOOKS = ("/api/uploads", "/api/library")
_NO_TOKEN = "This needs the game master's link, which Buckler prints in the terminal as it starts."
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src {styles}; img-src {images}; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY.format(styles="'self'", images="'self'"),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# The report is one file, with its styles and pictures inside it.
_REPORT_POLICY = _POLICY.format(styles="'self' 'unsafe-inline'", images="'self' data:")


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        asker = HTTPConnection(scope)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            answer = await self._answer(asker)
        except StoreError as error:
            answer = refusal(asker, 507, str(error))
        if answer and scope["type"] == "websocket":
            await hang_up(WebSocket(scope, receive, send), _NO_TOKEN)
        else:
            await (answer or self._app)(scope, receive, with_headers)

    async def _answer(self, asker: HTTPConnection) -> Response | None:
        """What to say in the route's place, or None to let the request through."""
        reads, path = asker.scope.get("method", "GET") in _READS, asker.scope["path"]
        if reads and f"{path}/".startswith(("/static/", "/help/")):
            return None
        token = await self._site.live.check_links(self._site.fights.store)
        if reads and path.startswith("/watch/"):
            return None  # a players' link carries its own token
        if path.startswith("/play/"):
            return _unfit(asker, reads)  # and so does a seat's
        linked = reads and _same(asker.query_params.get("token", ""), token)
        # The recap is a file with a policy of its own, under which the entrance couldn't run.
        enters = wants_page(asker) and not (linked and path.endswith("/recap.html"))
        if reads and enters and "authorization" not in asker.headers:
            return _entrance(asker, linked, token)
        scheme, _, bearer = asker.headers.get("authorization", "").partition(" ")
        if not (linked or (scheme.lower() == "bearer" and _same(bearer, token))):
            given = bearer or asker.query_params.get("token", "")
            if await run_in_threadpool(self._site.seats.store.find, given):
                return refusal(asker, 403, NOT_ITS_OWN)
            return _challenge(refusal(asker, 401, _NO_TOKEN))
        return _unfit(asker, reads)


def _unfit(asker: HTTPConnection, reads: bool) -> Response | None:
    """The refusal of a request that no token makes right."""
    own = f"http://{asker.headers.get('host')}"
    if not reads and asker.headers.get("origin", own) != own:
        return refusal(asker, 403, "Changes must come from the table's own page.")
    length = asker.headers.get("content-length", "")
    if length.isdecimal() and int(length) > _most_bytes(asker.scope):
        return refusal(asker, 413, TOO_LARGE)
    return None


def _most_bytes(scope: Scope) -> int:
    return limits.UPLOAD_BYTES if scope.get("path") in _TAKE_WORKBOOKS else limits.REQUEST_BYTES


def counting(app: ASGIApp) -> ASGIApp:
    """`Guard` refuses a stated length, in better words. This counts a body that states none."""

    async def counted(scope: Scope, receive: Receive, send: Send) -> None:
        await RequestBodyLimitMiddleware(app, _most_bytes(scope))(scope, receive, send)

    return counted


def _same(given: str, token: str) -> bool:
    return compare_digest(given.encode(errors="replace"), token.encode())


def _challenge(refused: Response) -> Response:
    refused.status_code = 401
    refused.headers["WWW-Authenticate"] = "Bearer"
    return refused


def _entrance(asker: HTTPConnection, linked: bool, token: str) -> Response:
    """A page with nothing in it, whose script asks for the real one with the token."""
    slow = asker.scope["path"].endswith("/report")
    entrance = page("server/enter.html", linked=linked, slow=slow)
    if slow:
        entrance.headers["Content-Security-Policy"] = _REPORT_POLICY
    for name, value in asker.cookies.items():
        # Version 0.1.0 left the token in a cookie that lasts a year.
        if name.removeprefix("buckler-").isdecimal() and _same(value, token):
            entrance.delete_cookie(name)
    return entrance if linked else _challenge(entrance)
