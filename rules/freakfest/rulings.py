"""What moderators can rule in a running encounter, beyond damage and healing."""

from pydantic import ValidationError

from rules import codec
from rules.entries import Entry, Tone
from rules.freakfest import inventory
from rules.freakfest.catalog import Catalog, Item, Weapon
from rules.freakfest.encounter import Encounter, Fighter, Grapple
from rules.freakfest.harm import move_health, stun
from rules.freakfest.healing import revival
from rules.freakfest.tables import GRAPPLE_HOLDS_FROM
from rules.game import World
from rules.names import find, fold
from rules.refusal import Refusal
from rules.table import Table

CONDITIONS = ("stunned", "grappled")
CALLS = {
    "give": "Give a weapon or item",
    "take": "Strike a weapon or item from the sheet",
    "confiscate": "Put a weapon or item out of reach",
    "drop": "Make them drop a weapon or item",
    "recover": "Return something dropped or confiscated",
    "repair": "Mend a jammed or broken weapon",
    "hand over": "Pass something on, written as: Brick to Ben",
    "revive": "Bring back the dead, with the amount as their health",
}
_ON_OWN_GEAR = {
    "take": inventory.take,
    "confiscate": inventory.confiscate,
    "drop": inventory.drop,
    "recover": inventory.recover,
    "repair": inventory.repair,
}


def parcel(name: str, catalog: Catalog) -> str:
    """The `detail` of a "give" that brings a server's own weapon or item into an encounter."""
    return codec.dump(Catalog.holding([catalog.gear(name)]))


def make_call(
    encounter: Encounter, fighter: Fighter, name: str, detail: str, amount: int, table: Table
) -> None:
    if name == "revive":
        move_health(encounter, fighter, revival(fighter.character, amount or 1), "is brought back", table)
        return
    if not detail.strip():
        raise Refusal("Name the weapon or item.")
    if name == "give":
        entry = _unpack(detail, fighter)
        _learn(fighter, entry)
        account = inventory.give(fighter.character, entry.name, fighter.catalog)
    elif name == "hand over":
        account = _hand_over(encounter, fighter, detail)
    else:
        account = _ON_OWN_GEAR[name](fighter.character, detail)
    table.say(Entry(None, account, Tone.RULING))


def set_condition(
    encounter: Encounter, fighter: Fighter, name: str, on: bool, source: str, table: Table
) -> None:
    if not fighter.standing:
        raise Refusal(f"{fighter.name} is out of the fight.")
    if on == (fighter.stunned if name == "stunned" else fighter.grapple is not None):
        raise Refusal(f"{fighter.name} is {'already' if on else 'not'} {name}.")
    if not on:
        if name == "stunned":
            fighter.stunned = False
        else:
            fighter.grapple = None
        table.say(Entry(fighter.name, f"is no longer {name}", Tone.RULING))
    elif name == "stunned":
        stun(fighter, table)
    else:
        holder = encounter.fighters.get(source)
        if holder is None or holder is fighter or not holder.standing or holder.flight:
            raise Refusal("A grapple needs a source: someone else who is standing and not running.")
        fighter.grapple, fighter.flight = Grapple(source, GRAPPLE_HOLDS_FROM), None
        table.say(Entry(fighter.name, f"is held by {source}", Tone.RULING))


def _unpack(detail: str, fighter: Fighter) -> Weapon | Item:
    """The entry in a parcel. A bare name is one that the fighter already has, or a shipped one."""
    try:
        packed = [entry for entry in codec.load(Catalog, detail) if isinstance(entry, Weapon | Item)]
    except ValidationError:
        packed = []
    if not packed:
        return Catalog.holding([*Catalog.of(World()), *fighter.catalog]).gear(detail)
    packed[0].check()
    return packed[0]


def _learn(fighter: Fighter, entry: Weapon | Item) -> None:
    """Figures that the fighter already goes by stay as they are."""
    key = fold(entry.name)
    if key not in fighter.catalog.weapons and key not in fighter.catalog.items:
        fighter.catalog.add(entry)


def _hand_over(encounter: Encounter, giver: Fighter, detail: str) -> str:
    words = detail.split()
    present = [fighter.name for fighter in encounter.fighters.values() if not fighter.gone]
    for place, word in enumerate(words):
        name = find(" ".join(words[place + 1 :]), present) if word.lower() == "to" else None
        if name:
            receiver = encounter.fighters[name]
            account = inventory.hand_over(giver.character, receiver.character, " ".join(words[:place]))
            for entry in receiver.character.excerpt(giver.catalog):
                if isinstance(entry, Weapon | Item):
                    _learn(receiver, entry)
            return account
    raise Refusal("Say what goes to whom in the encounter, as in: Brick to Ben")
