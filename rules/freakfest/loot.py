"""A gift, and reading one from a list such as `Bandage x3, Rusty Key, 50 coins`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from rules.freakfest.catalog import Catalog
from rules.freakfest.character import MOST_COINS, Character
from rules.freakfest.coins import written
from rules.freakfest.limits import MOST_GEAR, within
from rules.names import NAME_LIMIT, clean_name, find, fold, listing, plain_minus, split_names
from rules.refusal import Refusal

_EXAMPLE = "Bandage x3, Rusty Key, 50 coins"
#: What the channel is told in the place of a secret entry's name.
SECRET = "[secret]"
_COINS = ("coin", "coins")
_THOUSANDS = re.compile(r"(?<![\w,])\d{1,3}(?:,\d{3}){1,3}(?= ?coins?\b)", re.IGNORECASE)
_COUNTED = (
    re.compile(r"(?P<name>.+?)(?: x| ?[×*]) ?(?P<count>-?\d{1,9})", re.IGNORECASE),
    re.compile(r"(?P<count>[-+]?\d{1,9})(?: ?x | ?[×*] ?| |(?=coin))(?P<name>.+)", re.IGNORECASE),
)
_QUOTED = re.compile(r"[\"“”„](.+)[\"“”]")
#: What is left in a name when a count, a sum of coins or a comma has gone wrong.
_GARBLED = re.compile(
    r"^[-+.\d ]+$|^\d*d\d|^[-+]?\d+[. ]|\d ?coins?\b|^coins |(^| )[x×] ?\d*d?\d", re.IGNORECASE
)
_JOINED = re.compile(r"(?: and | plus |[&+]) ?(?:an? |the )?", re.IGNORECASE)
_MONEY = re.compile(
    r"[$€£] ?\d+|\d* ?([$€£]|[gsc]p|(gold|silver|copper)( coins?| pieces?)?"
    r"|money|cash|(dollar|buck|credit)s?)",
    re.IGNORECASE,
)
_ALIKE = 0.8


@dataclass(slots=True)
class Gift:
    #: How many of each, by name. One that the catalog lacks is an ordinary item.
    gear: dict[str, int] = field(default_factory=dict)
    coins: int = 0
    #: The names of the gear that was secret when the gift was made.
    secret: list[str] = field(default_factory=list, compare=False)

    def __bool__(self) -> bool:
        return bool(self.gear or self.coins)

    def __str__(self) -> str:
        """`Bandage ×3, Rusty Key and 50 coins`"""
        gear = [several(name, count) for name, count in self.gear.items()]
        return listing([*gear, *([written(self.coins)] if self.coins else [])])

    def veiled(self) -> "Gift":
        """Return it as those who do not receive it may hear of it."""
        gear = Counter[str]()
        for name, count in self.gear.items():
            gear[SECRET if name in self.secret else name] += count
        return Gift(dict(gear), self.coins)

    def __sub__(self, other: "Gift") -> "Gift":
        return Gift(dict(Counter(self.gear) - Counter(other.gear)), self.coins - other.coins, self.secret)

    def fitting(self, character: Character) -> "Gift":
        """Return as much of it as a sheet has room for."""
        room, taken = MOST_GEAR - len(character.inventory), Gift({}, self.coins, self.secret)
        taken.coins = min(self.coins, MOST_COINS - character.coins)
        for name, count in self.gear.items():
            if (fits := min(count, room)) > 0:
                taken.gear[name], room = fits, room - fits
        return taken


def is_secret(name: str, catalog: Catalog) -> bool:
    """Of a weapon, an item or a rank."""
    entry = catalog.find_gear(name) or catalog.ranks.get(fold(name))
    return bool(entry and entry.secret)


def veil(account: str, sheets: Sequence[Character], catalog: Catalog, known: Iterable[str] = ()) -> str:
    """An account of these characters for someone who knows, of their secret gear, only what is `known`."""
    gear, keys = [each for sheet in sheets for each in sheet.inventory], set(map(fold, known))
    # What may be shown is matched too, as a secret's name can be part of a longer one.
    shown = {sheet.name: sheet.name for sheet in sheets}
    for each in gear:
        is_hidden = is_secret(each.name, catalog) and fold(each.name) not in keys
        shown |= {name: SECRET if is_hidden else name for name in (each.name, str(each))}
    either = "|".join(map(re.escape, sorted(shown, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{either})(?!\w)", lambda found: shown[found[0]], account)


def several(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ×{count}"


def shortened(typed: str, catalog: Catalog) -> str | None:
    """The one weapon or item that this is only a part of the name of. That is not enough for a secret."""
    entry = catalog.find_gear(find(typed, gear_names(catalog)) or "")
    is_part = entry and not catalog.find_gear(typed) and not _MONEY.fullmatch(typed.strip())
    return entry.name if entry and is_part and not entry.secret and name_and_count(typed)[1] is None else None


def gear_names(catalog: Catalog) -> list[str]:
    return [entry.name for shelf in (catalog.weapons, catalog.items) for entry in shelf.values()]


def read_gift(typed: str, catalog: Catalog, *, trusting: bool = False) -> Gift:
    """Its refusals name secret entries, so they are for moderators.

    If it is `trusting`, as of a list that has been read before, no name is taken for a slip.
    """
    names = gear_names(catalog)
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), " ".join(typed.split()))
    listed = ([part] if catalog.find_gear(part) else part.split(";") for part in split_names(text, names))
    parts = [piece.strip() for pieces in listed for piece in pieces if piece.strip()]
    if not parts:
        raise Refusal(f"Name what to give, such as {_EXAMPLE}.")
    within("The number of things in a gift", len(parts), 1, MOST_GEAR + 1)
    gift, spelled = Gift(), dict[str, str]()
    for part in parts:
        name, count = (part, None) if catalog.find_gear(part) else name_and_count(part)
        if fold(name) in _COINS and count is not None:
            within("A gift of coins", count, 1, MOST_COINS)
            gift.coins += count
            continue
        name = _spelled(name, catalog, names, trusting)
        name = spelled.setdefault(fold(name), name)
        within(f"The count of {name}", count, 1, MOST_GEAR)
        gift.gear[name] = gift.gear.get(name, 0) + (count or 1)
    within("A gift of coins", gift.coins, 0, MOST_COINS)
    if (total := sum(gift.gear.values())) > MOST_GEAR:
        raise Refusal(f"A sheet has room for {MOST_GEAR} things, and that is {total}.")
    gift.secret = [name for name in gift.gear if is_secret(name, catalog)]
    return gift


def names_in(typed: str) -> set[str]:
    """Return every name that `read_gift` might look up, so that only those entries need be read."""
    parts = re.split("[,;]", " ".join(typed.split()))
    runs = {
        ",".join(parts[start : start + size]).strip() for start in range(len(parts)) for size in (1, 2, 3)
    }
    names = {name.strip('"“”„') for run in runs for name in (run, name_and_count(run)[0])}
    return names | {name[:-1] for name in names if name.endswith(("s", "S"))}


def name_and_count(part: str) -> tuple[str, int | None]:
    for pattern in _COUNTED:
        if found := pattern.fullmatch(plain_minus(part)):
            return part[found.start("name") : found.end("name")].strip(), int(found["count"])
    return part, None


def _spelled(typed: str, catalog: Catalog, names: list[str], trusting: bool) -> str:
    """As the catalog has it, or else as the name of an ordinary item."""
    quoted = _QUOTED.fullmatch(typed)
    typed = quoted[1] if quoted else typed
    if entry := catalog.find_gear(typed):
        return entry.name
    if quoted:
        return clean_name(typed)
    if entry := catalog.find_gear(re.sub("[sS]$", "", typed)):
        return entry.name
    if trusting:
        return clean_name(typed)
    if _MONEY.fullmatch(typed):
        raise Refusal(f"Money is counted in coins, as in 50 coins. {_to_quote(typed)}")
    if typed.endswith(")") and (entry := catalog.find_gear(typed.rpartition("(")[0])):
        raise Refusal(f"Gear is given new, so write just {entry.name}. {_to_quote(typed)}")
    pieces = [piece.strip() for piece in _JOINED.split(typed)]
    joined = len(pieces) > 1 and any(
        catalog.find_gear(piece) or fold(piece) in _COINS or name_and_count(piece)[1] for piece in pieces
    )
    if joined or fold(typed) in _COINS or _GARBLED.search(plain_minus(typed)):
        raise Refusal(f"“{typed[:60]}” is unclear. Use whole numbers and commas, as in {_EXAMPLE}.")
    if fold(typed) in catalog.ranks:
        raise Refusal(f"{catalog.rank(typed).name} is a rank: /mod sheet adds it.")
    if near := _near(typed, [*names, "coins"]):
        raise Refusal(
            f"The catalog has no “{typed[:NAME_LIMIT]}”. Did you mean {listing(near, 'or')}? "
            + _to_quote(typed)
        )
    return clean_name(typed)


def _to_quote(typed: str) -> str:
    return f'For an ordinary item of that name, put it in quotes: "{typed[:NAME_LIMIT]}".'


def _near(typed: str, names: list[str]) -> list[str]:
    """The names that it begins, or that it nearly spells, whole or by one of their words."""
    key = fold(clean_name(typed))
    by_key: dict[str, list[str]] = {}
    for name in names:
        for word in {name, *name.split()}:
            by_key.setdefault(fold(word), []).append(name)
    begun = [name for name in names if fold(name).startswith(key)]
    alike = [name for word in get_close_matches(key, by_key, cutoff=_ALIKE) for name in by_key[word]]
    return list(dict.fromkeys([*begun, *alike]))[:5]
