"""What a Freak Fest character can do just now. Each deed is tried on copies, so the rules alone decide."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from itertools import takewhile
from zlib import crc32

from bot.referee.availability import is_approved
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.characters.known import as_known
from bot.services.freakfest import deeds, downtime
from bot.services.freakfest.downtime import Deed, Moment
from bot.services.whereabouts import company
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from bot.store.characters import CharacterRow
from rules import codec
from rules.freakfest import advancement, coins, inventory, shop
from rules.freakfest.catalog import Catalog, CatalogEntry, Rank
from rules.freakfest.character import Character
from rules.freakfest.limits import MOST_GEAR
from rules.game import World
from rules.names import fold
from rules.refusal import Refusal

_FEW = 150


class Whom(Enum):
    NOBODY = auto()
    #: The character, or another who is not in a fight.
    PATIENT = auto()
    COMPANION = auto()
    #: Any other character, even in mid-fight.
    ANYONE = auto()


@dataclass(frozen=True, slots=True)
class Offer:
    label: str
    #: Given the name of one of the `things`.
    deed: Callable[[str], Deed]
    #: The names that it might be done with, or the catalog's entries. "" is for a deed that names none.
    things: Callable[[Character, Catalog], Iterable[str | CatalogEntry]]
    whom: Whom = Whom.NOBODY
    #: What a thing is called.
    noun: str = "Item"


def _carried(sheet: Character, catalog: Catalog) -> list[str]:
    return inventory.carried(sheet)


def _items(sheet: Character, catalog: Catalog) -> list[str]:
    return [name for name in inventory.carried(sheet) if fold(name) in catalog.items]


def _wares(sheet: Character, catalog: Catalog) -> list[shop.Ware]:
    wares = (it for it in shop.for_sale(catalog) if (it.price or 0) <= sheet.coins)
    return sorted((it for it in wares if not isinstance(it, Rank)), key=lambda ware: ware.name)


#: By the name of the command that does the same.
OFFERS = {
    "use": Offer("Use", deeds.using, _items, Whom.PATIENT),
    "treat": Offer(
        "Treat",
        lambda _: deeds.treating(None),
        lambda sheet, catalog: [""] * sheet.is_medic(catalog),
        Whom.PATIENT,
    ),
    "repair": Offer("Repair", deeds.repairing, lambda sheet, _: inventory.jams(sheet), noun="Weapon"),
    "hand": Offer("Hand over", deeds.handing, _carried, Whom.COMPANION),
    "drop": Offer("Drop", deeds.dropping, _carried),
    "buy": Offer("Buy", deeds.buying, _wares),
    "pay": Offer(
        "Pay",
        lambda _: lambda at: coins.pay(at.actor, at.other, 1),
        lambda sheet, _: [""] * bool(sheet.coins),
        Whom.ANYONE,
    ),
    "rank": Offer("Take a rank", deeds.taking_rank, advancement.open_ranks, noun="Rank"),
    "disadvantage": Offer(
        "Disadvantage",
        deeds.choosing_disadvantage,
        lambda sheet, catalog: sheet.class_in(catalog).disadvantage_choice,
        noun="Stat",
    ),
}


def seal(row: CharacterRow) -> int:
    """Return a number that changes with the sheet, so that a button acts only on what was shown beside it."""
    return crc32(row.sheet.encode())


async def own(tx: Transaction, character_id: int, shown: int | None = None) -> CharacterRow:
    """Return the caller's character that a control names. Given its seal, it must be as it was then."""
    rows = await characters.find(tx.connection, tx.guild_id, owner_id=tx.caller.user_id, ids=[character_id])
    if not rows:
        raise Refusal("That character has been deleted, or is not yours. /play shows your own.")
    if shown not in (None, seal(rows[0])):
        raise Refusal(
            f"{rows[0].name} has changed since that panel was drawn, so this press did nothing. "
            "/play shows how things stand."
        )
    return rows[0]


class PriceChanged(Refusal):
    pass


def price_of(thing: str | CatalogEntry) -> int:
    return getattr(thing, "price", None) or 0


def as_priced(key: str, name: str, price: int, deed: Deed) -> Deed:
    """Return a deed that is refused unless what it buys still has that very name and price."""

    def checked(at: Moment) -> str:
        wares = (it for it in at.catalog if isinstance(it, shop.Ware) and it.name == name)
        ware = next((it for it in wares if isinstance(it, Rank) == (key == "rank")), None)
        if ware is None:
            raise PriceChanged(f"{name} is no longer on offer, so nothing was bought.")
        if price_of(ware) != price:
            now = "is no longer for sale" if ware.price is None and key == "buy" else ""
            now = now or f"now costs {coins.written(price_of(ware))}"
            raise PriceChanged(f"The price has changed, so nothing was bought: {name} {now}.")
        return deed(at)

    return checked if key in ("buy", "rank") else deed


class Possibilities:
    """One character among the others, as far as its player knows them."""

    def __init__(self, profile: roster.Profile, world: World) -> None:
        self.row, self.sheet, self._world = profile.row, downtime.sheet_of(profile), world
        self.catalog = Catalog.of(world)
        #: The channel of the fight that it is in. A lobby is none.
        self.fights_in: int | None = None
        self._is_approved = False
        #: Others' sheets by name, and those of them who are in no fight.
        self._others: dict[str, str] = {}
        self._free: list[str] = []
        self._copies: dict[str, Character] = {}
        self._own_entries = list(self.sheet.excerpt(self.catalog))

    @classmethod
    async def of(cls, tx: Transaction, row: CharacterRow) -> "Possibilities":
        world = await tx.world()
        found = cls(profile := await roster.profile_of(tx, row), world)
        found._is_approved = is_approved(tx, row)
        has_something = found.sheet.coins or found.sheet.inventory
        fights = await downtime.fights_in_sight(tx, row.held_by) if has_something or row.held_by else set()
        found.fights_in = profile.held_in if row.held_by in fights else None
        if has_something:
            others = [it for it in await roster.on_show(tx, None, False, FREAK_FEST) if it.id != row.id]
            found._others = {it.name: it.sheet for it in await as_known(tx, others, tx.sight)}
            rooms = await company.rooms_by_character(tx)
            near = (it for it in others if not company.are_apart(rooms, row, it))
            found._free = [it.name for it in near if it.held_by not in fights]
        return found

    @property
    def is_crowded(self) -> bool:
        """Whether trying every deed would hold up the event loop."""
        return len(self._others) + sum(1 for _ in self.catalog) > _FEW

    def offers(self) -> list[str]:
        return [key for key in OFFERS if next(self.things(key), None) is not None]

    def things(self, key: str) -> Iterator[str | CatalogEntry]:
        """Yield what a deed can be done with. In a fight, all but paying is a move and is made there."""
        offer = OFFERS[key]
        is_able = self._is_approved and self.sheet.health > 0
        if is_able and not (self.fights_in and offer.whom is not Whom.ANYONE):
            for thing in offer.things(self.sheet, self.catalog):
                if next(self.targets(key, thing), None):
                    yield thing

    def targets(self, key: str, thing: str | CatalogEntry) -> Iterator[str]:
        """Yield the names of those to whom it can be done. With nobody to name, that is the character."""
        offer, name = OFFERS[key], self.row.name
        names = {
            Whom.NOBODY: [name],
            Whom.PATIENT: [name, *self._free],
            Whom.COMPANION: self._free,
            Whom.ANYONE: list(self._others),
        }
        return filter(partial(self._allows, offer.deed(name_of(thing)), thing), names[offer.whom])

    def most_to_buy(self, ware: str | CatalogEntry) -> int:
        def can_buy(count: int) -> bool:
            return self._allows(deeds.buying(name_of(ware), count), ware, self.row.name)

        return max(takewhile(can_buy, range(1, MOST_GEAR + 1)), default=0)

    def _allows(self, deed: Deed, thing: str | CatalogEntry, other: str) -> bool:
        # The rules go through the whole catalog for one entry, which a shop of 2,000 would do 2,000 times.
        catalog = self.catalog if isinstance(thing, str) else Catalog.holding([*self._own_entries, thing])
        try:
            deed(Moment(self._copy(self.row.name), self._copy(other), catalog, self._world, lambda sides: 1))
        except Refusal:
            # A deed that is refused has changed nothing, so the copies serve again.
            return False
        self._copies.clear()
        return True

    def _copy(self, name: str) -> Character:
        if name not in self._copies:
            self._copies[name] = copy = codec.load(
                Character, self._others.get(name) or codec.dump(self.sheet)
            )
            if name in self._others:
                # What another carries is not for this player to learn.
                copy.inventory, copy.coins = [], 0
        return self._copies[name]


def name_of(thing: str | CatalogEntry) -> str:
    return thing if isinstance(thing, str) else thing.name
