"""Who may use the server: a client on this machine that has the token, and no other site's page."""

import secrets
from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quillprint.server.refusals import RefusalError
from quillprint.server.uploads import MOST_REQUEST_BYTES

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = (
    "This needs the server's token. Open the address that `quillprint serve` printed when it "
    "started, or send the header Authorization: Bearer TOKEN."
)


class Keys:
    """The secrets of one start of the server."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(32)
        # The browser is started with this one, which works once, since other users of the machine
        # can read a command line.
        self.opening: str | None = secrets.token_urlsafe(32)

    def admits(self, given: str | None) -> bool:
        if _are_equal(given, self.opening):
            self.opening = None
            return True
        return _are_equal(given, self.token)


class Gate:
    """The middleware that every request passes, before any of its body is read."""

    def __init__(
        self, app: ASGIApp, keys: Keys, port: int, refuse: Callable[[Request, Exception], Response]
    ) -> None:
        self._app, self._keys, self._refuse = app, keys, refuse
        suffix = "" if port == 80 else f":{port}"
        self._hosts = (f"127.0.0.1{suffix}", f"localhost{suffix}")
        # A browser sends a cookie to every port of its host.
        self._cookie = f"quillprint-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, received, is_new = Request(scope), 0, False

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            _check_size(received := received + len(message.get("body", b"")))
            return message

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_new:
                    cookie = f"{self._cookie}={self._keys.token}"
                    headers.append("Set-Cookie", f"{cookie}; HttpOnly; Path=/; SameSite=Strict")
            await send(message)

        try:
            is_new = self._check(request)
        except RefusalError as error:
            await self._refuse(request, error)(scope, receive, guarded)
        else:
            await self._app(scope, limited, guarded)

    def _check(self, request: Request) -> bool:
        """Raise unless the request may pass. Return whether its address had the token."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if host not in self._hosts:
            raise RefusalError(403, "forbidden", f"This server answers only at {self._hosts[0]}.")
        if origin not in (None, f"http://{host}"):
            raise RefusalError(403, "forbidden", "Pages of other sites cannot use this server.")
        is_reading = request.method in ("GET", "HEAD")
        if is_reading and self._keys.admits(request.query_params.get("token")):
            return True
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        # A browser names the origin of every request that changes something.
        cookie = request.cookies.get(self._cookie) if is_reading or origin else None
        if not _are_equal(bearer if scheme.lower() == "bearer" else cookie, self._keys.token):
            raise RefusalError(401, "no-token", _NO_TOKEN)
        _check_size(int(request.headers.get("content-length", 0)))
        return False


def _check_size(size: int) -> None:
    if size > MOST_REQUEST_BYTES:
        message = f"One upload may have at most {MOST_REQUEST_BYTES // 10**6:,} MB."
        raise RefusalError(413, "too-large", message)


def _are_equal(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(ascii(given), ascii(secret)))
