"""The table's own refusals."""

from buckler.errors import BucklerError


class NotFound(BucklerError):
    """No such fight, or no such players' link."""


class Forbidden(BucklerError):
    """Something that isn't a seat's own move."""


class Stale(BucklerError):
    """An action chosen from a view of the fight that is out of date."""

    def __init__(self) -> None:
        super().__init__(
            "The fight has changed elsewhere since you last saw it, so this was not applied."
        )


class Busy(BucklerError):
    """Too much is being asked at once."""


class StoreError(BucklerError):
    """The store can't be read or written."""
