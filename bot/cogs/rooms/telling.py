"""Storing a room's news for its channel, and for the story."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.notices import announce
from bot.referee import passages
from bot.referee.transaction import Transaction
from bot.services.rooms.report import News, Report
from bot.views.cards import button, cards
from bot.views.entries import story
from bot.views.prose import quoted
from bot.views.text import role, user
from rules.entries import Entry, Tone


async def tell(tx: Transaction, report: Report) -> None:
    for news in report.news:
        if news.entries:
            await _tell(tx, news)


async def _tell(tx: Transaction, news: News) -> None:
    there = tx.by(replace(tx.caller, channel_id=news.channel_id, audience=news.audience))
    shows = await passages.tell(there, news.entries, scene=news.scene) if news.in_story else ""
    roles = [tx.settings.moderator_role] if news.calls_moderators and tx.settings.moderator_role else []
    called = " ".join([*map(user, news.users[:100]), *map(role, roles)])
    rows = [[button("Look around", "roomlook", 0)]] if news.invites else []
    *first, last = _blocks(news.entries)
    pages = cards(*first, [*last, called], rows=rows)
    await announce(tx, pages, users=news.users, roles=roles, channel_id=news.channel_id, shows=shows)


def _blocks(entries: Sequence[Entry]) -> list[list[str]]:
    """A room's own words are nobody's post, so they have no author. A rule parts them from a trap's."""
    blocks: list[list[str]] = [[]]
    for entry in entries:
        is_narration = entry.tone is Tone.PROSE and not entry.seat
        blocks += [[]] if is_narration and blocks[-1][-1:] == [""] else []
        blocks[-1] += [*quoted(entry.text), ""] if is_narration else story([entry])
    return blocks
