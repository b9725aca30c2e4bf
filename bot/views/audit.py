"""Lines for the moderators' log channel."""

from bot.store.audit import AuditRow
from bot.views.cards import Card, cards
from bot.views.entries import story
from bot.views.text import channel, escape, moment, small, user
from rules import codec
from rules.entries import Entry


def audit_cards(row: AuditRow) -> list[Card]:
    lines = [f"{user(row.user_id)} {escape(row.act)}" if row.user_id and row.act else escape(row.act)]
    lines += ["⚠️ **On their own character**"] if row.own_character else []
    lines += [f"Reason: {escape(row.reason)}"] if row.reason else []
    lines += story(codec.load_list(Entry, row.entries))
    place = channel(row.channel_id) if row.channel_id else "The command line"
    return cards([*filter(None, lines), small(f"{place} · {moment(row.at)}")])
