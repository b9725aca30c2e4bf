"""Plays a match forward from a stored position until somebody has to be asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rules import codec
from rules.asks import Ask
from rules.edits import Begin, Check, Edit, End, Remove
from rules.entries import Entry, Tone
from rules.game import AnyGame, World
from rules.refusal import Refusal
from rules.table import Die
from rules.tape import News, Paused, Responder, Tape, TapedTable, rehearsal_table

#: Steps in a row with nobody asked. Only a fault in a game's rules gets this far.
_RUNAWAY = 20_000


@dataclass(slots=True)
class Task:
    """An edit, or with none the game's next step, and as much of it as has been played."""

    edit: Edit | None = None
    tape: Tape = field(default_factory=Tape)


@dataclass(slots=True)
class Position:
    """All that is needed to go on with a match."""

    version: int
    #: The JSON of the game's state as it was before the first task of the agenda.
    state: str
    agenda: list[Task] = field(default_factory=list)
    begun: bool = False
    over: bool = False

    @property
    def mid_roll(self) -> bool:
        """Dice are on show, so an edit has to wait for the end of the step."""
        return bool(self.agenda) and self.agenda[0].tape.has_dice


@dataclass(slots=True)
class Progress:
    position: Position
    #: The state as it stands now, which may be in mid-step.
    state: Any
    ask: Ask | None


class _NeedsDice(Exception):
    pass


def opening(game: AnyGame, options: Mapping[str, str], world: World) -> Position:
    """An empty lobby."""
    return Position(game.version, codec.dump(game.new(game.settle_options(options, world), world)))


def advance(
    game: AnyGame, position: Position, die: Die, respond: Responder, news: News, edits: Sequence[Edit] = ()
) -> Progress:
    """Apply `edits` and play on for as long as `respond` answers. `position` is left as it was."""
    state = game.load(position.state, position.version)
    settled = position.state if position.version == game.version else codec.dump(state)
    begun, over = position.begun, position.over
    fresh = [Task(edit) for edit in edits]
    agenda = _with_edits(game, position, fresh)
    ask = None
    for _ in range(_RUNAWAY):
        if over or not (agenda or begun):
            break
        task = agenda.pop(0) if agenda else Task()
        table = TapedTable(task.tape, die, respond, news)
        try:
            if task.edit is None:
                game.step(state, table)
            else:
                begun = begun or isinstance(task.edit, Begin)
                task.edit.apply(game, state, table)
        except Paused as paused:
            agenda.insert(0, Task(task.edit, table.tape))
            ask = paused.ask
            break
        except Refusal as refusal:
            if task.edit is None or table.refused_answer or any(task is new for new in fresh):
                raise
            news.entries.append(Entry(None, f"A queued ruling no longer applies: {refusal}", Tone.RULING))
            state = game.load(settled, game.version)
        settled = codec.dump(state)
        over = isinstance(task.edit, End) or (begun and game.is_over(state))
    else:
        raise RuntimeError(f"{game.title} played {_RUNAWAY} steps without stopping")
    if over and any(task.edit and not isinstance(task.edit, End) for task in agenda):
        text = f"The {game.noun} ended before every ruling could apply."
        news.entries.append(Entry(None, text, Tone.RULING))
    return Progress(Position(game.version, settled, [] if over else agenda, begun, over), state, ask)


def peek(game: AnyGame, position: Position) -> Progress:
    """The state and the open ask, with nothing played. There is no ask if newer rules would first roll."""

    def no_die(sides: int) -> int:
        raise _NeedsDice

    try:
        return advance(game, position, no_die, lambda ask: None, News())
    except _NeedsDice:
        return Progress(position, game.load(position.state, position.version), None)


def is_possible(game: AnyGame, position: Position, edit: Edit) -> bool:
    try:
        _rehearse(game, position, [edit])
    except Refusal:
        return False
    return True


def _with_edits(game: AnyGame, position: Position, fresh: list[Task]) -> list[Task]:
    """The agenda with new edits at its head or, in mid-roll, behind the step and the edits that wait."""
    asked = [task for task in position.agenda if isinstance(task.edit, Check)]
    if asked and fresh and all(isinstance(task.edit, Check) for task in fresh) and not position.mid_roll:
        # Checks are asked in the order in which they were called for.
        _rehearse(game, position, [task.edit for task in fresh if task.edit])
        return [*asked, *(Task(task.edit) for task in fresh), *(t for t in position.agenda if t not in asked)]
    if not fresh or not position.mid_roll:
        return [*fresh, *position.agenda]
    # A wrong edit is refused now, and not when its turn comes.
    edits = [task.edit for task in fresh if task.edit]
    state = _rehearse(game, position, edits)
    # A forfeit decides the match whatever the dice on show would have done.
    if all(isinstance(edit, Remove) for edit in edits) and game.is_over(state):
        return fresh
    # New tasks, so that an edit which the rest of the step makes impossible is dropped and not refused.
    return [*position.agenda, *map(Task, edits)]


def _rehearse(game: AnyGame, position: Position, edits: Sequence[Edit]) -> Any:
    """The state that edits would make of the step's start, with no real dice and nothing kept."""
    state = game.load(position.state, position.version)
    for edit in edits:
        edit.apply(game, state, rehearsal_table(lambda sides: sides))
    return state
