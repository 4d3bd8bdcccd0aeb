"""Why a request gets no answer, in the form of MLflow's errors."""

from starlette.responses import JSONResponse

from embodiflow.errors import BrokenModelError, EmbodiflowError, TransientError
from embodiflow.ops.system.events import redact

_CODES = {
    401: "UNAUTHENTICATED",
    404: "ENDPOINT_NOT_FOUND",
    413: "RESOURCE_LIMIT_EXCEEDED",
    429: "REQUEST_LIMIT_EXCEEDED",
    499: "CANCELLED",
    500: "INTERNAL_ERROR",
    503: "TEMPORARILY_UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}
_LONGEST_MESSAGE = 1000  # A message may quote its request.


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message[:_LONGEST_MESSAGE].encode(errors="backslashreplace").decode())
        self.status = status

    @classmethod
    def of(cls, error: Exception, where: str = "") -> "Refusal":
        """Blames the machine, the request or the model. It keeps no traceback, and so no rows."""
        match error:
            case Refusal():
                return cls(error.status, str(error))
            case TransientError() | OSError() | MemoryError():
                return cls(503, redact(f"the server cannot answer at the moment: {error}"))
            case BrokenModelError():
                return cls(500, redact(f"the model failed: {error}"))
            case EmbodiflowError():
                return cls(400, f"{where}: {error}" if where else str(error))
        return cls(500, f"the server failed ({type(error).__name__})")

    def response(self) -> JSONResponse:
        body = {"error_code": _CODES.get(self.status, "BAD_REQUEST"), "message": str(self)}
        return JSONResponse(body, self.status, _HEADERS.get(self.status))
