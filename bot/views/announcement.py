"""What the channel is told of one step: the story, the board and the prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Status
from bot.views import prompt
from bot.views.board import board_lines, key_lines
from bot.views.cards import PLAIN_LIMIT, Accent, Card, Row, cards
from bot.views.entries import story_blocks
from bot.views.text import bold, clip, escape, length, user
from rules.board import PUBLIC, Board
from rules.entries import Entry, Tone

#: Beside the mentions of 30 players, these fit a plain message.
_MOVED_LENGTH, _REASONS_LENGTH = 500, 150


@dataclass(slots=True)
class Kept:
    """What a prompt becomes once it is out of date. Old boards would only clutter the story."""

    blocks: list[str]
    portraits: dict[int, str] = field(default_factory=dict)
    plain: bool = False
    #: It opened a round. People come to it from their notifications, so it keeps its Move button.
    call: bool = False
    #: Whether the blocks stand above the board, and are not just the board itself.
    story: bool = True
    #: What is said once, under the first board.
    key: list[str] = field(default_factory=list)

    def card(self, match_id: int) -> Card:
        rows = [[prompt.move_button(match_id)]] if self.call else []
        blocks = [*self.blocks, *_block_of(self.key)]
        return Card(blocks, rows, Accent.STOPPED, portraits=self.portraits, plain=self.plain)


def announcement(
    loaded: LoadedMatch,
    entries: Sequence[Entry],
    moderators: str,
    *,
    calling: bool = False,
    opening: bool = False,
    mid_round: bool = False,
) -> tuple[list[Card], Kept]:
    """A step that is `calling` someone ends in a plain message, so that their notification has words."""
    board = loaded.board(PUBLIC)
    has_prose = any(entry.tone is Tone.PROSE for entry in entries)
    # After a post, what only calls someone to look is said once, in the message that pings.
    in_story = [it for it in entries if not (calling and has_prose and it.notify and it.passing)]
    told, calls = story_of(loaded, in_story), _calls(loaded, entries, moderators)
    shown = standing(loaded, board, key=opening or not loaded.match.position.begun)
    asking, rows = prompt.prompt_lines(loaded, moderators), prompt.controls(loaded, board)
    accent = prompt.accent(loaded)
    key = key_lines(board) if opening else []
    # The board names the new round, so the story's heading for it can wait until the board has gone.
    heading = told[-1].pop() if not calls and _ends_in_heading(entries, told, board) else ""
    if calling:
        opens_round = loaded.in_round and not mid_round and loaded.match.round_called == loaded.match.called
        together = [*(line for block in told for line in block), *calls]
        if not (has_prose or opens_round) and _fits(together, [heading], shown, asking):
            kept = Kept(_block_of(shown), plain=True, story=False)
            if together:
                kept = Kept(_block_of([*together, heading]), plain=True, key=key)
            return [_plain(together, shown, asking, rows=rows)], kept
        # The story is in an earlier message, and this one is all that a notification shows.
        if heading:
            told[-1].append(heading)
        calls = [*calls, *_reasons(entries)]
        with_board = _fits(calls, asking, shown)
        last = _plain(calls, asking, shown if with_board else _moved_line(loaded), rows=rows)
        earlier = cards(*told, [] if with_board else shown, accent=accent)
        kept = Kept(
            last.blocks[:1], plain=True, call=loaded.in_round, story=False, key=key if with_board else []
        )
        return [*(card for card in earlier if card.blocks), last], kept
    told = [*told, calls] if calls else told
    pages = cards(*told, shown, asking, rows=rows, accent=accent)
    last = pages[-1]
    below = sum(len(card.blocks) for card in cards(shown, asking))
    of_story = last.blocks[: max(0, len(last.blocks) - below)]
    if heading and of_story:
        of_story[-1] += f"\n{heading}"
    blocks = of_story or last.blocks[:-1] or last.blocks
    return pages, Kept(blocks, last.portraits, story=bool(of_story), key=key if of_story else [])


def refreshed(loaded: LoadedMatch, kept: Kept, moderators: str) -> Card | None:
    """A round's prompt again, with who has moved by now. None if that would not fit its message."""
    board = loaded.board(PUBLIC)
    story = kept.blocks if kept.story else []
    shown = standing(loaded, board, key=loaded.match.began == loaded.match.round_called)
    asking, rows = prompt.prompt_lines(loaded, moderators), prompt.controls(loaded, board)
    if kept.plain:
        brief = shown if _fits(asking, shown) else _moved_line(loaded)
        blocks = (story, shown, asking) if kept.story else (asking, brief)
        return _plain(*blocks, rows=rows) if _fits(*blocks) else None
    card, *more = cards(*([block] for block in story), shown, asking, rows=rows, accent=prompt.accent(loaded))
    return None if more else replace(card, portraits=kept.portraits)


def story_of(loaded: LoadedMatch, entries: Sequence[Entry]) -> list[list[str]]:
    return story_blocks(entries, {seat.name: seat.portrait for seat in loaded.match.seats})


def standing(loaded: LoadedMatch, board: Board, *, key: bool) -> list[str]:
    if loaded.match.status is Status.FINISHED and not (loaded.match.position.begun or loaded.match.began):
        return []
    title = loaded.match.title or loaded.game.title
    absent = [name for name, it in loaded.match.orders.items() if it.passed or (it.away and it.left_to_bot)]
    if not loaded.in_round:
        return board_lines(title, board, loaded.ask.seat if loaded.ask else None, key=key, absent=absent)
    return board_lines(title, board, key=key, moved=_moved(loaded), absent=absent)


def _moved(loaded: LoadedMatch) -> list[str]:
    """Return those from whom the round needs nothing more."""
    waiting, orders = loaded.yet_to_move, loaded.match.orders
    return [seat.name for seat in loaded.movers if seat not in waiting and not orders[seat.name].passed]


def _moved_line(loaded: LoadedMatch) -> list[str]:
    """In the place of a board that is too long for the message."""
    moved = _moved(loaded) if loaded.in_round else []
    return [f"✅ {clip(escape(', '.join(moved)), _MOVED_LENGTH)}"] if moved else []


def _reasons(entries: Sequence[Entry]) -> list[str]:
    urgent = [entry for entry in entries if entry.alert or entry.notify]
    said = (" ".join(filter(None, [entry.seat, entry.text])) for entry in urgent)
    return [escape(clip(" · ".join(said), _REASONS_LENGTH))] if urgent else []


def notified(loaded: LoadedMatch, entries: Sequence[Entry]) -> list[int]:
    """The players whom entries call to look."""
    names = {entry.seat for entry in entries if entry.notify}
    return [it.user_id for it in loaded.match.seats if it.name in names and not it.npc and it.user_id]


def _calls(loaded: LoadedMatch, entries: Sequence[Entry], moderators: str) -> list[str]:
    calls = [f"📣 {moderators}, this needs you."] if any(entry.alert for entry in entries) else []
    players = " ".join(map(user, notified(loaded, entries)))
    return [*calls, f"📣 {players}, this concerns you."] if players else calls


def _ends_in_heading(entries: Sequence[Entry], told: list[list[str]], board: Board) -> bool:
    """Whether the story's last block closes with the heading that the board has too."""
    if not told or len(told[-1]) < 2:
        return False
    last = entries[-1]
    return last.tone is Tone.HEADING and board.heading.endswith(last.text) and told[-1][-1] == bold(last.text)


def _block_of(lines: list[str]) -> list[str]:
    return ["\n".join(lines).strip()] if lines else []


def _fits(*blocks: list[str]) -> bool:
    return sum(length(line) + 1 for block in blocks for line in block) <= PLAIN_LIMIT


def _plain(*blocks: list[str], rows: Sequence[Row]) -> Card:
    return Card([text for block in blocks for text in _block_of(block)], rows, plain=True)
