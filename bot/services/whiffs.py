"""Whiffs in a channel: rolling them, answering their questions and counting their effects down."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import select

from bot.referee.journal import Undoing, puts_back
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.characters.roster import active_sheet
from bot.services.dice import rolls
from bot.store.changes import Change
from bot.store.database import upsert
from bot.store.tables import whiffs
from rules import codec
from rules.entries import Entry, Tone
from rules.names import tidy_name
from rules.refusal import Refusal
from rules.tape import News, Tape, TapedTable
from rules.whiff import Fight, Melee, Whiff, play

_KIND = "whiffs"


@dataclass(slots=True)
class ChannelWhiffs:
    fight: Fight = field(default_factory=Fight)
    #: Who rolled each of the fight's whiffs, by its number.
    rollers: dict[int, int | None] = field(default_factory=dict)


@dataclass(slots=True)
class Report:
    """What happened, and how the channel's fight stands after it."""

    entries: list[Entry]
    fight: Fight
    #: The whiff whose questions go with this news.
    whiff: Whiff | None
    #: The moderators' role, if the news is for them to rule on.
    called: int | None = None


async def own_name(tx: Transaction) -> str:
    """Who "you" are, when the caller does not say."""
    sheet = await active_sheet(tx)
    return sheet.name if sheet else tidy_name(tx.caller.name)


async def current_fight(tx: Transaction) -> Fight:
    fight = (await _load(tx)).fight
    fight.require_open()
    return fight


async def roll(tx: Transaction, melee: Melee, sides: int, post: str | None) -> Report:
    stored, (table, news) = await _load(tx), _table(tx)
    if prose := checked_post(post):
        table.say(Entry(melee.checked().you.name, prose, Tone.PROSE))
    whiff = play.roll_whiff(stored.fight, melee, table, sides)
    stored.rollers[whiff.number] = tx.caller.user_id
    return await _keep(tx, stored, news, whiff)


async def answer(tx: Transaction, number: int, key: str, choice: str) -> Report:
    stored, (table, news) = await _load(tx), _table(tx)
    if number in stored.rollers and stored.rollers[number] != tx.caller.user_id and not tx.is_moderator:
        raise Refusal("Only whoever rolled this whiff, or a moderator, can answer for it.")
    whiff = play.resolve(stored.fight, number, key, choice, table)
    stored.rollers[whiff.number] = stored.rollers[number]
    return await _keep(tx, stored, news, whiff)


async def next_round(tx: Transaction, shown_round: int, shown_whiff: int) -> Report:
    stored, (table, news) = await _load_to_run(tx, shown_round), _table(tx)
    play.next_round(stored.fight, table)
    whiff = next((whiff for whiff in stored.fight.whiffs if whiff.number == shown_whiff), None)
    return await _keep(tx, stored, news, whiff)


async def end_fight(tx: Transaction, shown_round: int) -> Report:
    stored, (table, news) = await _load_to_run(tx, shown_round), _table(tx)
    play.end_fight(stored.fight, table)
    return await _keep(tx, stored, news, None)


@puts_back(_KIND)
async def _restore(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for change in made:
        undoing.require_unchanged("This channel's fight", await _state(tx, int(change.key)), change)
        await _save(tx, int(change.key), change.before or codec.dump(ChannelWhiffs()))


def _table(tx: Transaction) -> tuple[TapedTable, News]:
    news = News()
    return TapedTable(Tape(), tx.die, lambda ask: None, news), news


async def _load(tx: Transaction) -> ChannelWhiffs:
    state = await _state(tx, tx.caller.channel_id)
    return codec.load(ChannelWhiffs, state) if state else ChannelWhiffs()


async def _load_to_run(tx: Transaction, shown_round: int) -> ChannelWhiffs:
    """The fight, if the caller may move it on and their button is of this round."""
    stored = await _load(tx)
    stored.fight.require_open()
    if shown_round != stored.fight.round:
        raise Refusal("That button is from an earlier round. /whiff status:True has the current ones.")
    if tx.caller.user_id not in stored.rollers.values() and not tx.is_moderator:
        raise Refusal("Only a moderator, or someone whose whiff is still in play, can do that.")
    return stored


async def _keep(tx: Transaction, stored: ChannelWhiffs, news: News, whiff: Whiff | None) -> Report:
    stored.rollers = {kept.number: stored.rollers[kept.number] for kept in stored.fight.whiffs}
    channel_id, state = tx.caller.channel_id, codec.dump(stored)
    await tx.journal(Change(_KIND, str(channel_id), await _state(tx, channel_id), state))
    await _save(tx, channel_id, state)
    if news.dice:
        await rolls.add(tx, rolls.row_for(tx, "whiff", codec.dump_list(Entry, news.entries), news.dice))
    alert = any(entry.alert for entry in news.entries)
    return Report(news.entries, stored.fight, whiff, tx.settings.moderator_role if alert else None)


async def _state(tx: Transaction, channel_id: int) -> str | None:
    query = select(whiffs.c.state).where(whiffs.c.guild_id == tx.guild_id, whiffs.c.channel_id == channel_id)
    return (await tx.connection.scalars(query)).first()


async def _save(tx: Transaction, channel_id: int, state: str) -> None:
    await upsert(tx.connection, whiffs, {"channel_id": channel_id, "guild_id": tx.guild_id, "state": state})
