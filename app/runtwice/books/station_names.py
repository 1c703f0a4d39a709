"""How stations and their chains are named."""

_EXTENSION = "ext:"


def code_of(station: str) -> str:
    """Of a station, or of a hand's number."""
    return station.partition("-")[0]


def extension_of(station: str) -> str:
    """The second chain on which version 0.2.0 wrote some of a station's entries. Nothing is added to one now."""
    return _EXTENSION + station


def base_of(station: str) -> str:
    return station.removeprefix(_EXTENSION)
