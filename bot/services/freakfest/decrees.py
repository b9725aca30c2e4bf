"""A moderator's gifts, damage, healing and conditions for several characters at once, from any channel."""

from dataclasses import dataclass, field

from bot.referee import rulings
from bot.referee.announcements import announcement, checked_reason
from bot.referee.availability import is_approved
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.characters import roster
from bot.services.characters.sheets import character_of
from bot.services.freakfest import campaign, conditions, downtime, gifts, reach, wounds
from bot.services.freakfest.reach import Applied
from bot.sheet_kinds import FREAK_FEST
from bot.store.characters import CharacterRow
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Condition
from rules.freakfest.loot import Gift, shortened
from rules.names import find, fold, listing, pick, split_names
from rules.refusal import Refusal

ALL = "all"
_NAMED = 12


@dataclass(slots=True)
class Decree:
    #: As an undo names it, such as "the gift of Bandage to Ana".
    what: str
    #: For the caller's channel. There are none if it all happened inside encounters.
    entries: list[Entry]
    #: Committed, and still to be announced.
    sittings: list[Sitting]
    #: The players whose characters it killed.
    bereaved: list[int] = field(default_factory=list)
    #: Each receiver's coins after a gift of some, by name.
    balances: dict[str, int] = field(default_factory=dict)
    #: How the list was read, for the moderator alone.
    remarks: list[str] = field(default_factory=list)


async def is_for_sheets(visit: Visit, typed: str) -> bool:
    """Whether the names are for the server's characters, and not for the seats of the channel's match."""
    names = [row.name for row in await roster.owned_by(visit, None, FREAK_FEST)]
    scene = await downtime.match_here(visit)
    if scene is None or not scene.game.holds_sheets:
        return scene is None and bool(names)
    seats = [seat.name for seat in scene.match.seats]
    absent = {*map(fold, names)} - {*map(fold, seats), ALL}
    return any(fold(part) in absent for part in split_names(typed, [*names, *seats]))


async def give(visit: Visit, typed: str, things: str, reason: str) -> Decree:
    """The names may also be those of NPCs in the channel's encounter."""
    known = await campaign.subjects(visit)
    stored = {row.id: row for row in await roster.owned_by(visit, None, FREAK_FEST)}
    everyone = [row.name for row in await _living(visit, list(stored.values()))]
    subjects = [known[name] for name in _names(typed, list(known), everyone)]
    rows = [stored[each.character_id] for each in subjects if each.character_id in stored]
    catalog = Catalog.of(await visit.world())
    # Release 1.0 took one name, which could be shortened.
    whole = shortened(things, catalog)
    gift = await gifts.read(visit, whole or things)
    decree = Decree(f"the gift to {_few([each.name for each in subjects])}", [], [])
    if whole:
        decree.remarks.append(
            f'“{things}” was read as {whole}. For an ordinary item, undo this and use quotes: "{things}".'
        )
    if ordinary := [name for name in gift.gear if not catalog.find_gear(name)]:
        decree.remarks.append(f"Not in the catalog, so ordinary and with no effect: {listing(ordinary)}.")
    if rows:
        act = f"gives {gift.veiled(catalog)} to {listing(row.name for row in rows)}"
        ruling = await _record(visit, rows, act, reason, f"gives {gift} to {listing(r.name for r in rows)}")
        applied = await gifts.give(visit, rows, gift, ruling.text)
        decree.what = f"the gift of {gift.veiled(catalog)} to {_few([row.name for row in rows])}"
        decree.entries, decree.sittings = [ruling] if applied.entries else [], applied.sittings
        if gift.coins:
            decree.balances = {row.name: character_of(row).coins for row in await reach.afresh(visit, rows)}
    if npcs := [each for each in subjects if each.character_id is None]:
        decree.sittings.append(await _give_npcs(visit, npcs, gift, catalog, reason))
    return decree


async def damage(visit: Visit, typed: str, amount: str, reason: str) -> Decree:
    rows, who = await _targets(visit, typed)
    total, rolled = _amount(visit, amount)
    ruling = await _record(visit, rows, f"deals {total} damage to {who}", reason)
    applied = await wounds.damage(visit, rows, total, ruling.text)
    decree = _decree(f"the {total} damage to {who}", [*rolled, ruling], applied)
    died = [row for row in await reach.afresh(visit, rows) if character_of(row).dead]
    decree.bereaved = list(dict.fromkeys(row.owner_id for row in died))
    return decree


async def heal(visit: Visit, typed: str, amount: str, reason: str) -> Decree:
    rows, who = await _targets(visit, typed)
    total, rolled = _amount(visit, amount)
    ruling = await _record(visit, rows, f"heals {who} by {total}", reason)
    applied = await wounds.heal(visit, rows, total, ruling.text)
    return _decree(f"the healing of {who}", [*rolled, ruling], applied)


async def condition(
    visit: Visit, typed: str, condition: Condition, on: bool, source: str | None, reason: str
) -> Decree:
    if conditions.is_built_in(condition):
        raise Refusal("Stunned and grappled exist only in a fight, so rule them in the encounter’s channel.")
    condition = conditions.checked(condition, on, source)
    rows, who = await _targets(visit, typed, alive=on)
    act = conditions.act(who, condition, on)
    ruling = await _record(visit, rows, act, reason)
    if on:
        applied = await wounds.afflict(visit, rows, condition, ruling.text)
    else:
        applied = await wounds.lift(visit, rows, condition.name, ruling.text)
    return _decree(f"the {'ruling' if on else 'lifting'} of {condition.name} on {who}", [ruling], applied)


def _decree(what: str, heading: list[Entry], applied: Applied) -> Decree:
    return Decree(what, [*heading, *applied.entries], applied.sittings)


async def _give_npcs(
    visit: Visit, npcs: list[campaign.Subject], gift: Gift, catalog: Catalog, reason: str
) -> Sitting:
    if gift.coins:
        raise Refusal(f"{npcs[0].name} is an NPC, and NPCs keep no coins.")
    sitting = await reach.sitting_of(visit, npcs[0].match_id or 0)
    for npc in npcs:
        act, about = f"gives {gift} to {npc.name}", [sitting.match.seat(npc.name)]
        if npc.name in sitting.match.hidden or gift != gift.veiled(catalog):
            sitting.rule(f"changes {npc.name}’s sheet", reason, about, secret=f"({act})")
        else:
            sitting.rule(act, reason, about)
        sitting.fate_of(about[0])
        sitting.play(*gifts.calls(npc.name, gift, catalog))
    await sitting.commit()
    return sitting


async def _targets(visit: Visit, typed: str, alive: bool = True) -> tuple[list[CharacterRow], str]:
    """The characters, and what to call them together."""
    rows = {row.name: row for row in await roster.owned_by(visit, None, FREAK_FEST)}
    everyone = [row.name for row in await _living(visit, list(rows.values()))]
    chosen = [rows[name] for name in _names(typed, list(rows), everyone)]
    for profile in await roster.profiles(visit, chosen) if alive else ():
        downtime.sheet_of(profile).require_alive()
    return chosen, _few([row.name for row in chosen])


async def _living(visit: Visit, rows: list[CharacterRow]) -> list[CharacterRow]:
    admitted = [row for row in rows if is_approved(visit, row)]
    return [each.row for each in await roster.profiles(visit, admitted) if not downtime.sheet_of(each).dead]


def _names(typed: str, known: list[str], everyone: list[str]) -> list[str]:
    """From a list with commas, in which `all` stands for everyone."""
    names = []
    for part in dict.fromkeys(split_names(typed, known) or [typed]):
        is_all = fold(part) == ALL and fold(find(part, known) or "") != ALL
        names += everyone if is_all else [pick(part, known, "Freak Fest character")]
    if not names:
        raise Refusal("This server has no living Freak Fest character.")
    return list(dict.fromkeys(names))


def _few(names: list[str]) -> str:
    return listing(names) if len(names) <= _NAMED else f"{len(names)} characters"


def _amount(visit: Visit, typed: str) -> tuple[int, list[Entry]]:
    roll = rulings.roll_amount(typed, visit.die)
    return roll.total, [Entry(None, str(roll), Tone.ROLL)] if roll.dice or roll.readings else []


async def _record(visit: Visit, rows: list[CharacterRow], act: str, reason: str, in_full: str = "") -> Entry:
    """`in_full` is the act as the moderators' log has it."""
    reason, own = checked_reason(reason), any(row.owner_id == visit.caller.user_id for row in rows)
    await visit.audit(in_full or act, reason, own=own)
    return announcement(visit, act, reason, own)
