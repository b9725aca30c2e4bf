"""The items of the inbox that matches, memos and sheets give. Other features list their own."""

from functools import partial
from typing import Any

from discord import ButtonStyle, ui

from bot.chat.inbox_items import Drawn, Item
from bot.cogs.characters.messages import in_brief
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Pause
from bot.referee.transaction import Transaction
from bot.services.characters import approval, roster
from bot.services.inbox import questions
from bot.store import facts, matches, memos, tables
from bot.store.characters import CharacterRow
from bot.store.matches import MatchRow
from bot.store.memos import Memo, Need
from bot.views.cards import button, highlight
from bot.views.text import bold, escape
from rules.names import listing
from rules.registry import GAMES

_GO = ButtonStyle.primary


async def of_matches(tx: Transaction) -> list[Item]:
    rows = await matches.needing_moderators(tx.connection, tx.guild_id)
    its = tables.memos.c
    reasons = {
        it.match_id: it
        for it in await memos.find(tx.connection, tx.guild_id, memos.OPEN, its.kind == Need.REASON)
    }
    items = []
    for row in rows:
        reason = reasons.get(row.id)
        at = reason.at if reason else row.asked_at or row.updated_at
        key = f"m{row.id}-{reason.id if reason else int(at)}"
        items.append(Item(key, at, row.channel_id, partial(_match, tx, row, reason), row.prompt_id))
    return items


async def _match(tx: Transaction, row: MatchRow, reason: Memo | None) -> Drawn:
    name = bold(row.title or GAMES[row.game].title)
    if row.fault or (loaded := await tx.load_match(row.id)) is None:
        words = f"⚠️ {name} is stranded. {escape((row.fault or '').partition('. ')[0])}."
        return words, [
            button("Bring here", "bring", row.id, style=_GO),
            button("Try again", "resume", row.id),
        ]
    icon, words, buttons = _stopped(loaded, reason) if loaded.match.pause else _awaited(loaded)
    return f"{icon} {name} · {escape(words)}", buttons


def _stopped(loaded: LoadedMatch, reason: Memo | None) -> tuple[str, str, list[ui.Button[Any]]]:
    match, match_id, ask = loaded.match, loaded.row.id, loaded.ask
    resume, end = button("Resume", "resume", match_id), button("End", "endnow", match_id, match.asked)
    if match.pause is Pause.DISPUTE:
        reply = [button("Reply", "inboxreply", reason.id, style=_GO)] if reason else []
        return "⚖️", reason.text if reason else "Disputed.", [*reply, resume]
    if match.pause is Pause.MODERATOR:
        return "⏸️", "Paused by a moderator.", [resume, end]
    why = reason.text if reason else "It has paused itself."
    if ask and ask.lethal and ask.seat is None:
        return _awaited(loaded)
    if ask and ask.lethal:
        return "⏳", why, [button("Play it safe", "skip", match_id, match.asked, style=_GO), resume]
    if match.forfeits and not any(match.orders[seat.name].turned_up for seat in loaded.movers):
        return "⏳", why, [button("Withdraw them", "noshows", match_id, style=_GO), resume]
    return "⏳", why, [resume, end]


def _awaited(loaded: LoadedMatch) -> tuple[str, str, list[ui.Button[Any]]]:
    match, match_id, ask = loaded.match, loaded.row.id, loaded.ask
    if ask is None or ask.resting or (ask.seat is None and len(ask.options) == 1):
        won = (
            f"Won by {listing(winners[:6])}"
            if (winners := loaded.game.winners(loaded.progress.state))
            else "Over"
        )
        return "🏆", f"{won}, and not yet ended.", [button("End", "endnow", match_id, match.asked, style=_GO)]
    if ask.seat is None:
        about = (match_id, match.asked)
        answers = [
            button(it.label, "answer", *about, it.value, style=highlight(False)) for it in ask.options[:3]
        ]
        return "⚖️", ask.prompt, answers
    npcs = [seat.name for seat in loaded.npcs_awaited]
    play = ("plan", match_id) if loaded.in_round else ("panel", match_id, match.asked, "")
    buttons = [button("Play", *play, style=_GO), button("Let the bot", "npcsauto", match_id)]
    return "🎭", f"{listing(npcs[:6])} {'waits' if len(npcs) == 1 else 'wait'} to be played.", buttons


async def of_memos(tx: Transaction) -> list[Item]:
    apart = tables.memos.c.kind.not_in([Need.REASON, Need.CLAIM, Need.NOTE])
    return [
        Item(
            f"q{it.id}", it.at, it.channel_id, partial(_memo, it), None, partial(questions.message_of, tx, it)
        )
        for it in await memos.find(tx.connection, tx.guild_id, memos.OPEN, apart)
    ]


async def _memo(memo: Memo) -> Drawn:
    done, words = button("Done", "inboxdone", memo.id), escape(memo.text)
    if memo.kind is Need.NEWS:
        return f"📣 {words}", [done]
    post = f"\n> {escape(' '.join(memo.post.split()))}" if memo.post else ""
    return f"❓ {words}{post}", [button("Reply", "inboxreply", memo.id, style=_GO), done]


async def of_sheets(tx: Transaction) -> list[Item]:
    rows = [row for row in await approval.queue(tx) if row.approved or tx.settings.approval]
    times = await facts.latest_times(tx.connection, [row.id for row in rows])
    return [
        Item(f"s{it.id}-{approval.seal(it):x}", times.get(it.id, 0), 0, partial(_sheet, tx, it))
        for it in rows
    ]


async def _sheet(tx: Transaction, row: CharacterRow) -> Drawn:
    about = (row.id, approval.seal(row))
    buttons = [
        button("Approve", "approve", *about, 1, style=ButtonStyle.success),
        button("Reject", "inboxreject", *about),
    ]
    return (
        f"📋 {'An edit of' if row.approved else 'New:'} {in_brief(await roster.profile_of(tx, row))}",
        buttons,
    )
