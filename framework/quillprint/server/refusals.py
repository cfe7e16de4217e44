"""How a fault is told to a client: a status, and the library's message and code."""

from typing import Any

from quillprint.errors import QuillprintError

_STATUSES = {"not-found": 404, "too-large": 413}
_UNUSABLE = 422


class RefusalError(Exception):
    """A fault of a request or a job that the library has no error for."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def status_of(error: QuillprintError | RefusalError) -> int:
    return error.status if isinstance(error, RefusalError) else _STATUSES.get(error.code, _UNUSABLE)


def body_of(error: QuillprintError | RefusalError) -> dict[str, Any]:
    if isinstance(error, RefusalError):
        return {"message": str(error), "code": error.code, "file": None, "key": None}
    return error.to_dict()
