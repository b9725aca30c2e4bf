"""What sheets' histories tell a recap: the gifts and the falls."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from bot.services.admin.reversal_queries import UNDONE
from bot.services.events.queries import Line
from rules.freakfest.health import HealthState
from rules.freakfest.loot import Gift

#: How a match's undo begins the line that takes back an earlier one.
_TAKEN_BACK = "Undone. "
_IN_ENCOUNTER = "In an encounter: "
_RECEIVES = re.compile(r".{1,32}? receives ")
_HEALTH = re.compile(r".{1,32}? takes \d+ damage.*? Health (−?\d+) → (−?\d+) \(")
_COINS = re.compile(r"([\d,]+) coins?(?=\.(?: |$))")
_PLAIN_NAME = r".+?"
_AFTER_A_NAME = r"(?: ×(?P<count>\d+))?(?P<joint>, | and |\.(?= |$))"


def standing(lines: Iterable[Line]) -> list[Line]:
    """Without the lines that were undone, or that tell of an undo."""
    kept: list[Line | None] = []
    places: dict[tuple[int, str], list[int]] = {}
    for line in lines:
        character_id, text = line.character_id, line.text
        if text.startswith(_TAKEN_BACK):
            if earlier := places.get((character_id, text.removeprefix(_TAKEN_BACK))):
                kept[earlier.pop()] = None
        elif not text.startswith("Undone"):
            places.setdefault((character_id, text.removesuffix(UNDONE)), []).append(len(kept))
            kept.append(
                None if text.endswith(UNDONE) else replace(line, text=text.removeprefix(_IN_ENCOUNTER))
            )
    return list(filter(None, kept))


def is_gift_or_wound(line: str) -> bool:
    return bool(_RECEIVES.match(line) or _HEALTH.match(line))


def fall_in(line: str) -> HealthState | None:
    """The state that a wound left someone in, if it knocked them out or killed them."""
    found = _HEALTH.match(line)
    if not found:
        return None
    was, now = (HealthState.at(int(health.replace("−", "-"))) for health in found.groups())
    return now if now is not was and now in (HealthState.UNCONSCIOUS, HealthState.DEAD) else None


class GiftReader:
    """Reads back `Ana receives Bandage ×3, Rusty Key and 50 coins.`

    It is given the names of things, since one may hold a comma, a full stop or an "and" itself.
    """

    def __init__(self, names: Collection[str]) -> None:
        awkward = sorted((name for name in names if re.search(r"[,.×]| and ", name)), key=len, reverse=True)
        self._thing = re.compile(
            f"(?P<name>{'|'.join([*map(re.escape, awkward), _PLAIN_NAME])}){_AFTER_A_NAME}"
        )

    def add(self, line: str, to: Gift) -> None:
        start = _RECEIVES.match(line)
        at = start.end() if start else None
        while at is not None:
            if coins := _COINS.match(line, at):
                to.coins += int(coins[1].replace(",", ""))
                return
            thing = self._thing.match(line, at)
            if thing:
                to.gear[thing["name"]] = to.gear.get(thing["name"], 0) + int(thing["count"] or 1)
            at = thing.end() if thing and thing["joint"] != "." else None
