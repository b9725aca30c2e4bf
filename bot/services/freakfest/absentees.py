"""What a channel is told of a ruling on several, if some are dead or in a fight and it does not know that.

To leave one of them out would give that away. So the ruling is told of the sheet that the channel knows.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.referee import sheet_record
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest.alterations import Patient
from bot.services.freakfest.apply_change import Applied
from bot.services.freakfest.downtime import sheet_of
from bot.store import facts
from bot.store.facts import Fact, Kind
from rules import codec
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import DEATH
from rules.refusal import Refusal


async def as_if_present(tx: Transaction, applied: Sequence[Applied]) -> dict[int, Applied]:
    """Return, by character, what to tell of each such absentee. Others then see the sheet as told."""
    absent = {it.row.id: it for it in applied if it.outcome.told and _is_absent(tx, it)}
    if not absent:
        return {}
    deaths, told = await facts.last_to_change(tx.connection, tx.guild_id, absent, "health"), {}
    for known in await roster.profiles(tx, [it.row for it in absent.values()], tx.channel_sight):
        done, character = absent[known.row.id], sheet_of(known)
        if character.dead:
            continue
        # Nobody is said to fall who is still on their feet.
        before, character.health = codec.dump(character), max(character.health, done.health)
        try:
            outcome = done.alteration.make(Patient(character, "", Catalog.of(known.world), known.world))
        except Refusal:
            continue
        told[done.row.id] = replace(done, character=character, outcome=outcome, fight=None)
        cause = done.fight or deaths[done.row.id]
        secret = Fact(Kind.RULING, "", audience=cause.audience, channel_id=cause.channel_id)
        await sheet_record.show_as(tx, done.row, before, codec.dump(character), secret)
    return told


def _is_absent(tx: Transaction, done: Applied) -> bool:
    if done.fight:
        return not tx.channel_sight.sees(done.fight.channel_id, done.fight.audience)
    return done.health <= DEATH
