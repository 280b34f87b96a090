"""Numbers that add up, and that explain themselves."""

Terms = tuple[tuple[str, int], ...]
"""The named parts of a sum."""


def present(*terms: tuple[str, int]) -> Terms:
    return tuple((name, int(value)) for name, value in terms if value)


def total(terms: Terms) -> int:
    return sum(value for _, value in terms)


def floored(floor: int, first: tuple[str, int], *changes: tuple[str, int]) -> Terms:
    shortfall = max(0, floor - total((first, *changes)))
    return (first, *present(*changes, (f"floor of {floor}", shortfall)))


def added(terms: Terms) -> str:
    """`Melee average 15, tired -1, active cover +2`."""
    (first, value), *rest = terms
    return ", ".join([f"{first} {value}", *(f"{name} {value:+}" for name, value in rest)])


def itemised(what: str, terms: Terms) -> str:
    """`pressure 3 (wild 2 + tired 1)`."""
    parts = " + ".join(f"{name} {value}" for name, value in terms)
    return f"{what} {total(terms)} ({parts})" if terms else ""
