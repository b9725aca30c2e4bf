"""Storing a room's news for its channel, and for the story."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.notices import announce
from bot.referee import audience, passages
from bot.referee.transaction import Transaction
from bot.services.rooms.report import News, Report
from bot.views.cards import PLAIN_LIMIT, Card, Row, button, cards
from bot.views.entries import story
from bot.views.prose import quoted
from bot.views.text import length, role, user
from rules.entries import Entry, Tone


async def tell(tx: Transaction, report: Report) -> None:
    for news in report.news:
        if news.entries:
            await _tell(tx, news, report.mover or tx.caller.user_id)


async def _tell(tx: Transaction, news: News, actor: int | None) -> None:
    there = tx.by(replace(tx.caller, channel_id=news.channel_id, audience=news.audience))
    shows = await passages.tell(there, news.entries, scene=news.scene) if news.in_story else ""
    roles = [tx.settings.moderator_role] if news.calls_moderators and tx.settings.moderator_role else []
    # Whoever has just acted needs no ping, except to let them into a private thread.
    users = [it for it in news.users if it != actor or audience.read(news.audience).partial]
    called = " ".join([*map(user, users[:100]), *map(role, roles)])
    rows = [[button("Look around", "roomlook", 0)]] if news.invites else []
    pages = _pages(news.entries, called, rows)
    await announce(tx, pages, users=users, roles=roles, channel_id=news.channel_id, shows=shows)


def _pages(entries: Sequence[Entry], called: str, rows: Sequence[Row]) -> list[Card]:
    """The first line of news goes with the mentions in a plain message, so that a notification has words."""
    index = next((number for number, it in enumerate(entries) if it.tone is not Tone.PROSE), len(entries))
    before, line, after = entries[:index], story(entries[index : index + 1]), entries[index + 1 :]
    call = "\n".join([*line, called])
    if not (called and line) or length(call) > PLAIN_LIMIT:
        *first, last = _blocks(entries)
        return cards(*first, [*last, called], rows=rows)
    return [
        *(cards(*_blocks(before)) if before else ()),
        Card([call], [] if after else rows, plain=True),
        *(cards(*_blocks(after), rows=rows) if after else ()),
    ]


def _blocks(entries: Sequence[Entry]) -> list[list[str]]:
    """A room's own words are nobody's post, so they have no author. A rule parts them from a trap's."""
    blocks: list[list[str]] = [[]]
    for entry in entries:
        is_narration = entry.tone is Tone.PROSE and not entry.seat
        blocks += [[]] if is_narration and blocks[-1][-1:] == [""] else []
        blocks[-1] += [*quoted(entry.text), ""] if is_narration else story([entry])
    return blocks
