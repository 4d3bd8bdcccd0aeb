"""Where a server listens, and whom it answers."""

import os
import re
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from hmac import compare_digest
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.server.refusals import Refusal
from embodiflow.tables import read_text

TOKEN = "EMBODIFLOW_TOKEN"


def read_token(file: Path | None) -> str:
    """From the file, or else from the environment. It is empty if neither gives one."""
    token = (read_text(file) if file else os.environ.get(TOKEN, "")).strip()
    if (file or token) and not re.fullmatch(r"[!-~]+", token):
        raise EmbodiflowError(f"{file or TOKEN} has to hold a token: ASCII text without spaces")
    return token


@dataclass(frozen=True)
class Access:
    host: str
    token: str = field(repr=False)

    def listen(self, port: int) -> socket.socket:
        try:
            family, *_, address = socket.getaddrinfo(self.host, None, type=socket.SOCK_STREAM)[0]
            if not self.token and not _is_loopback(str(address[0])):
                raise EmbodiflowError(
                    f"other machines can reach {self.host}, so it needs a token: "
                    f"set {TOKEN}, or give --token-file"
                )
            server = socket.create_server((address[0], port, *address[2:]), family=family)
        except (OSError, OverflowError, UnicodeError) as error:
            raise EmbodiflowError(
                f"cannot listen on port {port} of {self.host!r} ({error}): "
                "choose another with --port or --host"
            ) from None
        # Otherwise a reply's body waits until the client has acknowledged its headers.
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return server

    def url(self, port: int) -> str:
        return f"http://[{self.host}]:{port}" if ":" in self.host else f"http://{self.host}:{port}"

    def check(self, headers: Headers) -> None:
        """Without a token, a web page must not reach loopback through a name of its own."""
        if not self.token and not self._is_ours(headers.get("host", "")):
            raise Refusal(400, "invalid Host header: without a token, ask for localhost")
        if self.token and not self._has_token(headers.get("authorization", "")):
            raise Refusal(401, "send the server's token, as `Authorization: Bearer TOKEN`")

    def _has_token(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        matches = compare_digest(given.strip().encode(), self.token.encode())
        return matches and scheme.lower() == "bearer"

    def _is_ours(self, host: str) -> bool:
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", self.host.lower()) or _is_loopback(name)
        return False


def _is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback
