"""Stored characters in a match's keeping: held while they are in it, and written back when they come out."""

from bot.referee.match import Carried
from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.store import characters
from bot.store.matches import StepRow
from rules import codec
from rules.board import MODERATOR
from rules.entries import Entry, Tone
from rules.refusal import Refusal


async def settle(visit: Visit, before: Scene, after: Scene, undone: bool) -> None:
    """Bring the stored characters into line with what an action did to the match."""
    was_in, is_in = _in_play(before), _in_play(after)
    if was_in == is_in:
        return
    if undone:
        await _take_back(visit, after, is_in - was_in)
    else:
        # Whoever steps out of a lobby is forgotten by the game, and so is carried from the moment before.
        source = after if after.match.position.over else before
        after.match.carried += await _write_back(visit, source, was_in - is_in)
    if after.game.holds_sheets:
        await _hold(visit, after, was_in, is_in)


async def note_undo(visit: Visit, scene: Scene, action: StepRow) -> None:
    """A history that tells of one of the action's rulings also tells that it was undone."""
    entries = codec.load_list(Entry, action.entries)
    rulings = tuple(entry.text for entry in entries if entry.tone is Tone.RULING)
    if not (rulings and scene.game.holds_sheets):
        return
    for row in await characters.find(visit.connection, visit.guild_id, ids=_in_play(scene)):
        lines = await characters.history(visit.connection, row)
        if told := next(
            (line for line in lines if line.at == action.at and line.text.endswith(rulings)), None
        ):
            await characters.note(
                visit.connection, row, visit.caller.user_id, visit.now, f"Undone. {told.text}"
            )


def _in_play(scene: Scene) -> set[int]:
    seats = [] if scene.match.position.over else scene.match.seats
    return {seat.character_id for seat in seats if seat.character_id is not None}


async def _hold(visit: Visit, scene: Scene, was_in: set[int], is_in: set[int]) -> None:
    rows = await characters.find(visit.connection, visit.guild_id, ids=was_in ^ is_in)
    if is_in - was_in - {row.id for row in rows}:
        raise Refusal(f"A character of that {scene.game.noun} has since been deleted.")
    for row in rows:
        if row.id in is_in and row.held_by not in (None, scene.row.id):
            raise Refusal(f"{row.name} is already in another {scene.game.noun}, and can be in only one.")
        await characters.change(visit.connection, row, held_by=scene.row.id if row.id in is_in else None)


async def _write_back(visit: Visit, scene: Scene, ids: set[int]) -> list[Carried]:
    board = {seat.name: seat for seat in scene.board(MODERATOR).seats}
    seats = {s.character_id: s.name for s in scene.match.seats if s.character_id in ids and s.name in board}
    if not seats:
        return []
    world, carried = await visit.world(), []
    for row in await characters.find(visit.connection, visit.guild_id, ids=ids & seats.keys()):
        sheet = scene.game.carry(scene.progress.state, seats[row.id], row.sheet, world)
        if sheet != row.sheet or scene.game.holds_sheets:
            carried.append(Carried(row.id, row.sheet, sheet))
        if sheet != row.sheet:
            meters = ", ".join(f"{meter.name} {meter.value}" for meter in board[seats[row.id]].meters)
            note = (
                f"Came out of a {scene.title}: {'; '.join([meters, *scene.game.carried(row.sheet, sheet)])}"
            )
            await characters.change(visit.connection, row, sheet=sheet)
            await characters.note(visit.connection, row, None, visit.now, note)
    return carried


async def _take_back(visit: Visit, scene: Scene, ids: set[int]) -> None:
    latest = {item.character_id: item for item in scene.match.carried if item.character_id in ids}
    scene.match.carried = [item for item in scene.match.carried if latest.get(item.character_id) is not item]
    for row in await characters.find(visit.connection, visit.guild_id, ids=latest):
        carried = latest[row.id]
        if row.sheet != carried.after and scene.game.holds_sheets:
            raise Refusal(
                f"{row.name} has changed since leaving the {scene.game.noun}, and cannot go back in."
            )
        if row.sheet == carried.after != carried.before:
            await characters.change(visit.connection, row, sheet=carried.before)
            await characters.note(
                visit.connection, row, None, visit.now, f"An undo went back into a {scene.title}"
            )
