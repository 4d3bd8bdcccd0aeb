"""A page on which logged requests become examples."""

import secrets

import uvicorn

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.kind import NAME
from embodiflow.ops.reviewing.application import application
from embodiflow.ops.reviewing.desk import Desk
from embodiflow.ops.reviewing.log import Log
from embodiflow.ops.server import request_log
from embodiflow.ops.server.access import Access
from embodiflow.ops.system.paths import Workspace


def review(name: str = NAME, port: int = 5002, workspace: Workspace | None = None) -> None:
    """Serve the page on loopback until interrupted, behind a new token."""
    workspace = workspace or Workspace.find()
    log = Log(workspace.home / request_log.FILE, name)
    if not log.days():
        raise EmbodiflowError(
            f"the log has no instruction that {name} answered. To keep them, run "
            f"`embodiflow serve {name} --log`"
        )
    access = Access("127.0.0.1", secrets.token_urlsafe())
    with access.listen(port) as listener:
        print(f"Open {access.url(listener.getsockname()[1])}/?token={access.token}", flush=True)
        page = application(Desk(workspace, log), access.token)
        uvicorn.Server(uvicorn.Config(page, ws="none", log_level="warning")).run([listener])
