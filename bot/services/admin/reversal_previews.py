"""What /mod undo would take back in a channel, if that is not an action of its match."""

from dataclasses import dataclass, field

from bot.referee import journal
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchReader
from bot.referee.sheet_record import CHARACTER
from bot.referee.transaction import SETTING, STEP, Transaction
from bot.services.characters import sheets
from bot.services.checks import queries as check_queries
from bot.services.checks.state import CHECK
from bot.services.freakfest.days import DAILY
from bot.store import changes, matches, tables
from bot.store.changes import Change, Reversal
from bot.store.characters import CharacterRow
from rules import codec
from rules.entries import Entry, Tone
from rules.names import listing

_ONLY_A_PART = "The match’s last action is a part of it: undoing that leaves the rest, such as coins."
#: No card has room for more changes than this.
_DESCRIBED = 40
#: The fields in which a sheet counts what it has used today, and what each is about.
_SPENT = (
    DAILY
    | {"rerolled": DAILY["reroll_day"]}
    | dict.fromkeys(("treated", "self_treated"), DAILY["treatment_day"])
)


@dataclass(slots=True)
class Preview:
    reversal: Reversal
    #: The channel's match, if it has an action to undo instead.
    match_id: int = 0
    #: The channel's match, if its last action is a part of this.
    part_in: int = 0
    entries: list[Entry] = field(default_factory=list)
    #: How many more changes it has than the entries tell of.
    untold: int = 0
    #: Why it cannot be undone just now.
    refusal: str = ""
    has_earlier: bool = False

    def refuse(self, why: str) -> None:
        self.refusal = f"{why[:550]} {_ONLY_A_PART}" if self.part_in else why
        # Otherwise nothing before it in the match could ever be undone.
        self.match_id = self.part_in or self.match_id


async def preview(tx: Transaction, below: int | None = None) -> Preview | None:
    """Return the channel's latest ruling, deed or check, or with `below` the one before that reversal."""
    tx.require_moderator()
    stored = await matches.in_channel(tx.connection, tx.guild_id, tx.caller.channel_id)
    loaded = LoadedMatch.of(stored) if stored else None
    whole = await _whole_of_last_action(tx, loaded) if loaded else None
    reversal = await _latest(tx, loaded, whole, below)
    if reversal is None:
        return None
    found = Preview(reversal, part_in=loaded.row.id if loaded and reversal is whole else 0)
    if loaded and loaded.match.undoable and not whole:
        if not below and not await _came_after(tx, reversal, loaded, loaded.match.undoable):
            return None
        found.match_id = loaded.row.id
    found.has_earlier = await _latest(tx, loaded, whole, reversal.id) is not None
    made = await journal.standing(tx, reversal)
    made = sorted(made, key=lambda it: (it.kind == STEP, it.kind == CHARACTER))
    found.entries = [entry for change in made[:_DESCRIBED] for entry in await _described(tx, change)]
    found.untold = len(made[_DESCRIBED:])
    return found


async def _whole_of_last_action(tx: Transaction, loaded: LoadedMatch) -> Reversal | None:
    """Return the check or ruling, made in any channel, of which the match's last action is only a part."""
    step = tables.changes.c.kind == STEP, tables.changes.c.key == f"{loaded.row.id}:{loaded.match.undoable}"
    for change in await changes.find(tx.connection, tx.guild_id, *step):
        reversal = await changes.by_id(tx.connection, tx.guild_id, tx.now, change.reversal_id)
        if reversal and await _is_offered(tx, reversal, loaded):
            return reversal
    return None


async def _latest(
    tx: Transaction, loaded: LoadedMatch | None, whole: Reversal | None, below: int | None
) -> Reversal | None:
    whole = whole if whole and (not below or whole.id < below) else None
    each, below = tables.reversals.c, below or 2**31 - 1
    here = tx.connection, tx.guild_id, tx.now, each.channel_id == tx.caller.channel_id
    while reversal := await changes.latest(*here, each.id < below):
        if whole and whole.id >= reversal.id:
            break
        if await _is_offered(tx, reversal, loaded):
            return reversal
        below = reversal.id
    return whole


async def _is_offered(tx: Transaction, reversal: Reversal, loaded: LoadedMatch | None) -> bool:
    """Not if it has been undone in a match, or is no more than one action of this channel's."""
    made = await journal.standing(tx, reversal) if reversal.public else []
    if loaded and len(made) == 1 and made[0].kind == STEP:
        return journal.step_of(made[0])[0] != loaded.row.id
    return bool(made)


async def _came_after(tx: Transaction, reversal: Reversal, loaded: LoadedMatch, action: int) -> bool:
    match_id, last_step = reversal.follows or (0, 0)
    if match_id == loaded.row.id:
        return last_step >= action
    return reversal.at > (await matches.step(tx.connection, loaded.row.id, action)).at


async def _described(tx: Transaction, change: Change) -> list[Entry]:
    if change.kind == CHECK and (check := await check_queries.by_id(tx, int(change.key))):
        rolled = [f"{part.name} ({part.roll.total})" for part in check.everyone if part.roll]
        return [Entry(None, f"Void rolls: {listing(rolled) or 'none yet'}.", Tone.ROLL)]
    if (change.kind, change.key) == (SETTING, "story_day"):
        return [Entry(None, f"It is day {change.before} again.", Tone.CLOCK)]
    if change.kind == CHARACTER and change.before and change.after:
        left, row = (codec.load(CharacterRow, it) for it in (change.after, change.before))
        now, then = sheets.load(left), sheets.load(row)
        differences = sheets.differences(now, then, but=_SPENT)
        differences += dict.fromkeys(
            f"{_SPENT[it]} as it was" for it in sheets.changed(now, then) if it in _SPENT
        )
        return [Entry(row.name, f"goes back: {'; '.join(differences)}")] if differences else []
    if change.kind == STEP and (loaded := await tx.load_match(journal.step_of(change)[0])):
        step = await matches.step(tx.connection, *journal.step_of(change))
        return loaded.visible(codec.load_list(Entry, step.entries), MatchReader(tx, loaded).viewer)
    return []
