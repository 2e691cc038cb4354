"""How a log record says where something happened."""

from core.house.place import Place


def where(place: Place) -> dict[str, str]:
    return {"server": str(place.server), "channel": place.channel}
