"""The table's own refusals."""

from buckler.errors import BucklerError


class NotFound(BucklerError):
    """No such fight, or no such players' link."""


class Forbidden(BucklerError):
    """Something that isn't a seat's own move."""


class Stale(BucklerError):
    """An action chosen from a view of the fight, or of the library, that is out of date."""

    def __init__(self, what: str = "The fight") -> None:
        super().__init__(
            f"{what} has changed elsewhere since you last saw it, so this was not applied."
        )


class Busy(BucklerError):
    """Too much is being asked at once."""


class StoreError(BucklerError):
    """The store can't be read or written."""
