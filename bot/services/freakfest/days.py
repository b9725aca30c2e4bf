"""The passing of story days."""

from dataclasses import dataclass, field, replace

from bot.referee.announcements import record
from bot.referee.caller import Caller
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.admin import reversals
from bot.services.admin.reversals import Reversal, reversible
from bot.services.characters import roster
from bot.services.characters.sheets import character_of
from bot.services.freakfest import reach
from bot.services.freakfest.encounters import characters_in, open_encounters
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from rules import codec
from rules.edits import Call
from rules.entries import Entry, Tone
from rules.freakfest import healing
from rules.freakfest.encounter import Use
from rules.freakfest.limits import within
from rules.freakfest.rulings import RESTORE_PUSH
from rules.names import counted

TIMER = "rest"
#: Characters who rest in one transaction, so that a large server holds up nobody else.
_AT_ONCE = 50
#: Seconds after which the clock finishes what a crash has cut short.
_RESUME = 60
_NAMED = 30


@dataclass(slots=True)
class Passing:
    """Story days, and how far the rest that they bring has got."""

    days: int
    first_day: int
    channel_id: int
    user_id: int | None
    ruling: Entry
    #: The ids of the characters who have yet to rest.
    waiting: list[int]
    #: Of the first few who gained by it.
    accounts: list[str] = field(default_factory=list)
    rested: int = 0
    busy: int = 0

    @property
    def entries(self) -> list[Entry]:
        more = [f"{self.rested - _NAMED:,} more rest too."] if self.rested > _NAMED else []
        closing = "Final Push, medics’ pools and tries at a repair are back."
        if self.busy:
            closing += f" No rest for the {counted(self.busy, 'character')} in an encounter."
        boons = (Entry(None, account, Tone.BOON) for account in self.accounts + more)
        return [self.ruling, *boons, Entry(None, closing, Tone.CLOCK)]


async def begin(visit: Visit, days: int, reason: str) -> tuple[Reversal, Passing, list[Sitting]]:
    """End the story day, and any more after it. Whoever is then still `waiting` rests by `go_on`."""
    everyone = await characters.ids(visit.connection, visit.guild_id, FREAK_FEST)
    pushing, what = await _pushing(visit), f"the passing of {counted(days, 'story day')}"
    changing = [*everyone[:_AT_ONCE], *pushing]
    async with reversible(visit, what, character_ids=changing, public=True, ruling=True) as reversal:
        passing = await _end_days(visit, days, reason, everyone, pushing)
        await _rest(visit, passing)
        sittings = await restore_pushes(visit)
        reversal.unfinished = codec.dump(passing) if passing.waiting else ""
    if passing.waiting:
        await visit.set_timer(TIMER, reversal.id, visit.now + _RESUME)
    return reversal, passing, sittings


async def go_on(visit: Visit, reversal_id: int) -> tuple[Reversal, Passing] | None:
    """Rest the next few. None if it has been finished or undone meanwhile."""
    whole = await reversals.by_id(visit, reversal_id)
    if whole is None or not whole.unfinished:
        return None
    passing = codec.load(Passing, whole.unfinished)
    visit.caller = Caller(visit.guild_id, passing.channel_id, passing.user_id)
    async with reversible(visit, character_ids=passing.waiting[:_AT_ONCE]) as part:
        await _rest(visit, passing)
    whole.parts += [part.id] if part.id else []
    whole.unfinished = codec.dump(passing) if passing.waiting else ""
    await reversals.save(visit, whole)
    if not passing.waiting:
        await visit.drop_timer(TIMER, reversal_id)
    return whole, passing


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


async def _end_days(visit: Visit, days: int, reason: str, everyone: list[int], pushing: set[int]) -> Passing:
    visit.require_moderator()
    within("The number of days", days, 1, healing.MOST_DAYS)
    caller, world = visit.caller, await visit.world()
    await _date_pushes(visit, pushing)
    theirs = await roster.owned_by(visit, caller.user_id, FREAK_FEST)
    own = any(row.held_by is None and healing.pass_days(character_of(row), world, days) for row in theirs)
    visit.settings.story_day += days
    await visit.save_settings()
    act = f"lets {counted(days, 'story day')} pass: it is now day {visit.settings.story_day}"
    ruling = await record(visit, act, reason, own=own)
    return Passing(days, world.story_day, caller.channel_id, caller.user_id, ruling, everyone)


async def _rest(visit: Visit, passing: Passing) -> None:
    rows = await characters.find(visit.connection, visit.guild_id, ids=passing.waiting[:_AT_ONCE])
    world = replace(await visit.world(), story_day=passing.first_day)
    accounts = {}
    for row in rows:
        character = character_of(row)
        if row.held_by is None and (account := healing.pass_days(character, world, passing.days)):
            row.sheet, accounts[row.id] = codec.dump(character), account
    await characters.rewrite(visit.connection, visit.guild_id, (row for row in rows if row.id in accounts))
    await characters.note_many(visit.connection, accounts, passing.user_id, visit.now)
    passing.waiting = passing.waiting[_AT_ONCE:]
    passing.accounts = [*passing.accounts, *accounts.values()][:_NAMED]
    passing.rested += len(accounts)
    passing.busy += sum(row.held_by is not None for row in rows)


async def _pushing(visit: Visit) -> set[int]:
    return {
        character_id
        for scene in await open_encounters(visit)
        for character_id, fighter in characters_in(scene).items()
        if fighter.final_push == Use.USED
    }


async def _date_pushes(visit: Visit, pushing: set[int]) -> None:
    """A Final Push that is under way belongs to the day that is ending, whenever its encounter ends."""
    dated = []
    for row in await characters.find(visit.connection, visit.guild_id, ids=pushing):
        if (character := character_of(row)).open_push_day is None:
            character.open_push_day = visit.settings.story_day
            dated.append(replace(row, sheet=codec.dump(character)))
    await characters.rewrite(visit.connection, visit.guild_id, dated)
