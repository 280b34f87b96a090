"""Who may ask for what. Every path needs the game master's token unless it is listed here."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from buckler.web.refusals import refusal

_OPEN = ("/static/", "/watch/")  # a players' link carries its own token
_READS = ("GET", "HEAD")
_COOKIE_SECONDS = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        # Browsers share cookies between ports, so each table names its own.
        self._cookie = f"buckler-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._answer(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, with_headers)

    def _is_token(self, given: str | None) -> bool:
        return compare_digest((given or "").encode(errors="replace"), self._token.encode())

    def _answer(self, request: Request) -> Response | None:
        """A refusal or a redirection, or None to let the request through."""
        reads, path = request.method in _READS, request.scope["path"]
        if reads and path.startswith(_OPEN):
            return None
        if reads and self._is_token(request.query_params.get("token")):
            # The token moves to a cookie, out of the address bar that players may see.
            rest = request.url.remove_query_params("token")
            onward = "/" + rest.path.lstrip("/\\") + (f"?{rest.query}" if rest.query else "")
            response = RedirectResponse(onward, 303)
            response.set_cookie(self._cookie, self._token, _COOKIE_SECONDS, httponly=True)
            return response
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if not self._is_token(
            bearer if scheme.lower() == "bearer" else request.cookies.get(self._cookie)
        ):
            refused = refusal(
                request, 401, "This needs the game master's link, which `buckler serve` prints."
            )
            refused.headers["WWW-Authenticate"] = "Bearer"
            return refused
        own = f"http://{request.headers.get('host')}"
        if not reads and request.headers.get("origin", own) != own:
            return refusal(request, 403, "Changes must come from the table's own page.")
        return None
