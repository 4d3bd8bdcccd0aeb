"""HTTP inference with MLflow's `/invocations` protocol, following the champion as it moves."""

import math
import threading
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path

import uvicorn

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.server.access import Access, read_token
from embodiflow.ops.server.application import application
from embodiflow.ops.server.champion import Champion
from embodiflow.ops.server.invocations import Invocations
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.request_log import RequestLog
from embodiflow.ops.system.paths import Workspace

GRACE_SECONDS = 20  # For the requests under way when the server is told to stop.


def serve(
    name: str,
    port: int = 5001,
    workspace: Workspace | None = None,
    *,
    host: str = "127.0.0.1",
    token_file: Path | None = None,
    timeout: float = 600,
    log: bool = False,
    log_days: float = 30,
) -> None:
    """Answer until interrupted. Any host but loopback needs a token: see docs/serving.md."""
    for option, value in {"--timeout": timeout, "--log-days": log_days}.items():
        if not 0 < value < math.inf:
            raise EmbodiflowError(f"{option} has to be a number above 0")
    access, metrics = Access(host, read_token(token_file)), Metrics()
    with access.listen(port) as listener, ExitStack() as running:
        home = (workspace := workspace or Workspace.find()).home
        champion = running.enter_context(closing(Champion(name, workspace, metrics)))
        kept = RequestLog(home, name, log_days if log else None, metrics)
        running.callback(kept.close)
        threading.Thread(target=champion.follow, daemon=True).start()

        @asynccontextmanager
        async def lifespan(_: object) -> AsyncIterator[None]:
            with running:  # After SIGTERM, uvicorn ends the process without returning.
                yield

        invocations = Invocations(champion, access, kept, metrics, timeout, scratch=home)
        config = uvicorn.Config(
            application(invocations, champion, access, metrics, lifespan),
            http="h11",  # It limits the size of a request's headers.
            ws="none",
            log_level="warning",
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        print(f"POST to {access.url(listener.getsockname()[1])}/invocations", flush=True)
        uvicorn.Server(config).run([listener])
