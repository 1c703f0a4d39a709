"""How stations and their chains are named."""

_EXTENSION = "ext:"


def code_of(station: str) -> str:
    """Of a station, or of a hand's number."""
    return station.partition("-")[0]


def extension_of(station: str) -> str:
    """The station's second chain, for the entries that RunTwice 0.1.0 cannot read. It never fetches that chain."""
    return _EXTENSION + station


def base_of(station: str) -> str:
    return station.removeprefix(_EXTENSION)
