"""The server's routes."""

import asyncio
from contextlib import suppress
from typing import Any

from prometheus_client.exposition import choose_encoder
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Lifespan, Message, Receive, Scope, Send

from embodiflow.ops.server.access import Access
from embodiflow.ops.server.champion import Champion
from embodiflow.ops.server.invocations import Invocations
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.refusals import Refusal

LINGER_SECONDS = 5.0


def application(
    invocations: Invocations,
    champion: Champion,
    access: Access,
    metrics: Metrics,
    lifespan: Lifespan[Starlette],
) -> ASGIApp:
    async def health(request: Request) -> Response:
        """A probe without the token learns only the status."""
        if access.token and "authorization" not in request.headers:
            return JSONResponse({"status": champion.health["status"]})
        access.check(request.headers)
        return JSONResponse(champion.health)

    async def scrape(request: Request) -> Response:
        access.check(request.headers)
        encode, content_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(metrics.registry), media_type=content_type)

    async def refuse(request: Request, error: Exception) -> Response:
        return Refusal.of(error).response()

    async def misrouted(request: Request, error: Any) -> Response:
        advice = "POST to /invocations, or GET /health or /metrics"
        response = Refusal(error.status_code, advice).response()
        response.headers.update(error.headers or {})
        return response

    routes = [
        Route("/invocations", invocations, methods=["POST"]),
        Route("/health", health),
        Route("/ping", health),
        Route("/metrics", scrape),
    ]
    handlers = {Refusal: refuse, Exception: refuse, 404: misrouted, 405: misrouted}
    return _lingering(Starlette(routes=routes, exception_handlers=handlers, lifespan=lifespan))


def _lingering(app: ASGIApp) -> ASGIApp:
    """Discards the rest of a refused body, or its sender would see a reset and not the reason."""

    async def lingering(scope: Scope, receive: Receive, send: Send) -> None:
        unread = True

        async def noting() -> Message:
            nonlocal unread
            unread = (message := await receive()).get("more_body", False)
            return message

        async def sending(message: Message) -> None:
            if unread and message["type"] == "http.response.body" and not message.get("more_body"):
                await send({**message, "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(LINGER_SECONDS):
                        while unread:
                            await noting()
                message = {"type": "http.response.body"}
            await send(message)

        await app(scope, noting, sending)

    return lingering
