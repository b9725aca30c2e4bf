"""The passing of story days."""

from dataclasses import replace

from bot.referee.announcements import record
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.characters import roster
from bot.services.characters.sheets import character_of
from bot.services.freakfest import reach
from bot.services.freakfest.encounters import characters_in, open_encounters
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from bot.store.characters import CharacterRow
from rules import codec
from rules.edits import Call
from rules.entries import Entry, Tone
from rules.freakfest import healing
from rules.freakfest.encounter import Use
from rules.freakfest.limits import within
from rules.freakfest.rulings import RESTORE_PUSH
from rules.names import counted


async def pass_days(visit: Visit, days: int, reason: str) -> list[Entry]:
    """End the story day, and any more after it."""
    rows = await roster.owned_by(visit, None, FREAK_FEST)
    within("The number of days", days, 1, healing.MOST_DAYS)
    world = await visit.world()
    await _date_pushes(visit, rows)
    rested: list[tuple[CharacterRow, str]] = []
    for row in rows:
        character = character_of(row)
        if row.held_by is None and (account := healing.pass_days(character, world, days)):
            row.sheet = codec.dump(character)
            rested.append((row, account))
    await characters.rewrite(visit.connection, visit.guild_id, (row for row, _ in rested))
    notes = {row.id: account for row, account in rested}
    await characters.note_many(visit.connection, notes, visit.caller.user_id, visit.now)
    visit.settings.story_day += days
    await visit.save_settings()
    own = any(row.owner_id == visit.caller.user_id for row, _ in rested)
    act = f"lets {counted(days, 'story day')} pass: it is now day {visit.settings.story_day}"
    ruling = await record(visit, act, reason, own=own)
    busy = sum(row.held_by is not None for row in rows)
    closing = "Final Push, medics’ pools and tries at a repair are back."
    if busy:
        closing += f" No rest for the {counted(busy, 'character')} in an encounter."
    return [ruling, *_first_few([account for _, account in rested]), Entry(None, closing, Tone.CLOCK)]


async def restore_pushes(visit: Visit) -> list[Sitting]:
    """Once a day has passed, for those who joined an encounter with theirs spent. Gives what to announce."""
    sittings = []
    for scene in await open_encounters(visit):
        if spent := [fighter.name for fighter in characters_in(scene).values() if fighter.push_spent]:
            sitting = await reach.sitting_of(visit, scene.row.id)
            sitting.play(*(Call(name, RESTORE_PUSH) for name in spent))
            await sitting.commit()
            sittings.append(sitting)
    return sittings


async def _date_pushes(visit: Visit, rows: list[CharacterRow]) -> None:
    """A Final Push that is under way belongs to the day that is ending, whenever its encounter ends."""
    pushing = {
        character_id
        for scene in await open_encounters(visit)
        for character_id, fighter in characters_in(scene).items()
        if fighter.final_push == Use.USED
    }
    dated = []
    for row in rows:
        if row.id in pushing and (character := character_of(row)).open_push_day is None:
            character.open_push_day = visit.settings.story_day
            dated.append(replace(row, sheet=codec.dump(character)))
    await characters.rewrite(visit.connection, visit.guild_id, dated)


def _first_few(accounts: list[str], most: int = 30) -> list[Entry]:
    more = [f"{len(accounts) - most} more rest too."] if len(accounts) > most else []
    return [Entry(None, account, Tone.BOON) for account in accounts[:most] + more]
