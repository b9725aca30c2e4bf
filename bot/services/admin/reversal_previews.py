"""What /mod undo would take back in a channel, if that is not an action of its match."""

from dataclasses import dataclass, field, replace

from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.referee.sitting import Look
from bot.services.admin import reversal_queries, reversal_steps
from bot.services.admin.reversals import Reversal, is_spent, reverse
from bot.services.characters import sheets
from bot.services.checks import queries as check_queries
from bot.store import characters, matches
from rules import codec
from rules.entries import Entry, Tone
from rules.names import listing
from rules.refusal import Refusal

_ONLY_A_PART = "The match’s last action is a part of it: undoing that leaves the rest, such as coins."


@dataclass(slots=True)
class Preview:
    reversal: Reversal
    at: float
    #: The channel's match, if it has an action to undo instead.
    match_id: int = 0
    entries: list[Entry] = field(default_factory=list)
    #: Why it cannot be undone just now.
    refusal: str = ""
    has_earlier: bool = False


async def preview(visit: Visit, below: int | None = None) -> Preview | None:
    """The channel's latest ruling or check, or with `below` the one before that reversal.

    It tries the undo and takes that back, so the visit must be one that writes, and is spent afterwards.
    """
    visit.require_moderator()
    stored = await matches.in_channel(visit.connection, visit.guild_id, visit.caller.channel_id)
    scene = Scene.of(stored) if stored else None
    whole = await _whole_of_last_action(visit, scene) if scene else None
    found = await _latest(visit, scene, whole, below)
    if found is None:
        return None
    if scene and scene.match.undoable and not whole:
        if not below and not await _came_after(visit, found, scene, scene.match.undoable):
            return None
        found.match_id = scene.row.id
    found.has_earlier = await _latest(visit, scene, whole, found.reversal.id) is not None
    found.entries = await _effects(visit, found.reversal)
    async with characters.rehearsal(visit.connection):
        try:
            await reverse(visit, found.reversal.id)
        except Refusal as refusal:
            found.refusal = str(refusal)
    if scene and found is whole and found.refusal:
        # Otherwise nothing before it in the match could ever be undone.
        found.match_id = scene.row.id
        found.refusal = f"{found.refusal[:550]} {_ONLY_A_PART}"
    return found


async def _whole_of_last_action(visit: Visit, scene: Scene) -> Preview | None:
    """The check or ruling, made in any channel, of which the match's last action is only a part."""
    if not scene.match.undoable:
        return None
    action = await matches.step(visit.connection, scene.row.id, scene.match.undoable)
    since = max(action.at, visit.now - reversal_queries.KEPT_DAYS * 86_400)
    for row in await reversal_queries.since(visit.connection, visit.guild_id, since):
        found = _of(row)
        if (scene.row.id, action.number) in found.reversal.steps and await _is_offered(visit, found, scene):
            return found
    return None


async def _latest(
    visit: Visit, scene: Scene | None, whole: Preview | None, below: int | None
) -> Preview | None:
    whole = whole if whole and (not below or whole.reversal.id < below) else None
    here = visit.connection, visit.guild_id, visit.caller.channel_id, visit.now
    while row := await reversal_queries.latest_in(*here, below):
        if whole and whole.reversal.id >= row.id:
            break
        found, below = _of(row), row.id
        if await _is_offered(visit, found, scene):
            return found
    return whole


def _of(row: reversal_queries.ReversalRow) -> Preview:
    return Preview(replace(codec.load(Reversal, row.change), id=row.id), row.at)


async def _is_offered(visit: Visit, found: Preview, scene: Scene | None) -> bool:
    reversal = found.reversal
    return reversal.ruling and reversal.public and not await _is_elsewhere(visit, reversal, scene)


async def _is_elsewhere(visit: Visit, reversal: Reversal, scene: Scene | None) -> bool:
    """Whether it has been undone in a match, or is no more than one action of this channel's."""
    is_one_action = scene and [match_id for match_id, _ in reversal.steps] == [scene.row.id]
    if is_one_action and not reversal.goes_beyond_matches:
        return True
    return await is_spent(visit, reversal)


async def _came_after(visit: Visit, found: Preview, scene: Scene, action: int) -> bool:
    match_id, last_step = found.reversal.follows or (0, 0)
    if match_id == scene.row.id:
        return last_step >= action
    return found.at > (await matches.step(visit.connection, scene.row.id, action)).at


async def _effects(visit: Visit, reversal: Reversal) -> list[Entry]:
    entries = []
    if reversal.check_id and (check := await check_queries.by_id(visit, reversal.check_id)):
        rolled = [f"{part.name} ({part.roll.total})" for part in check.everyone if part.roll]
        entries.append(Entry(None, f"Void rolls: {listing(rolled) or 'none yet'}.", Tone.ROLL))
    if "story_day" in reversal.before.settings:
        entries.append(Entry(None, f"It is day {reversal.before.settings['story_day']} again.", Tone.CLOCK))
    for id_, row in reversal.before.characters.items():
        left = reversal.after.characters.get(id_)
        if left and (changes := sheets.differences(sheets.load(left), sheets.load(row))):
            entries.append(Entry(row.name, f"goes back: {'; '.join(changes)}"))
    for match_id, number in await reversal_steps.standing(visit, reversal.steps):
        if stored := await matches.by_id(visit.connection, visit.guild_id, match_id):
            look, step = Look(visit, Scene.of(stored)), await matches.step(visit.connection, match_id, number)
            entries += look.scene.visible(codec.load_list(Entry, step.entries), look.viewer)
    return entries
