"""What a channel is told of a wound, a cure or a condition, if the truth would give a secret away.

To leave out someone who is dead or in a fight, unknown to the channel, would tell of that. So the change is
made again on the sheet that the channel knows, and the channel is told of this.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.referee import sheet_record
from bot.referee.journal import Undoing, puts_back
from bot.referee.transaction import Transaction
from bot.services.characters.known import as_known
from bot.services.characters.sheets import character_of
from bot.services.freakfest.alterations import Afflicting, Healing, Hurting, Lifting, Patient
from bot.services.freakfest.apply_change import Applied
from bot.store.changes import Change
from bot.store.facts import Effect, Fact, Seeming, mark_undone_of
from rules import codec
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import DEATH
from rules.refusal import Refusal

#: The kind of change in the journal that lets a ruling be undone even if it changed nothing in truth.
_TOLD = "told"


async def as_told(tx: Transaction, applied: Sequence[Applied], why: str, at: float = 0) -> list[Applied]:
    """Return what the caller's channel is to hear in the place of each change. Most stay as they are."""
    secret = {it.row.id: it for it in applied if _may_differ(tx, it)}
    if not secret:
        return list(applied)
    begun = (tx.touched.reversal and tx.touched.reversal.id) or None
    rows = await as_known(tx, [it.row for it in secret.values()], tx.channel_sight, begun)
    sheets, told = {row.id: character_of(row) for row in rows}, {}
    world = await tx.world({name for sheet in sheets.values() for name in sheet.entry_names})
    catalog = Catalog.of(world)
    for id_, character in sheets.items():
        done = secret[id_]
        before = codec.dump(character)
        if (character.dead and done.health <= DEATH) or (
            character == character_of(done.row) and not done.fight
        ):
            continue
        seeming = replace(done, character=character, health=character.health, fight=None)
        try:
            seeming.outcome = done.alteration.make(Patient(character, "", catalog, world))
        except Refusal:
            continue
        # Nobody is said to fall who has not.
        if (
            seeming.outcome.effect.fell
            and character.state is not done.character.state
            and character.health < done.character.health
        ):
            seeming = replace(done, fight=None)
        fight = (done.fight.channel_id, done.fight.audience) if done.fight else None
        seems = Seeming(sheet_record.changes_between(before, codec.dump(seeming.character)), fight=fight)
        told[done.row.id] = seeming, Effect(fell=seeming.outcome.effect.fell, seems=seems)
    facts = (
        Fact(it.alteration.fact, "", why, effect, character_id=it.row.id, at=at)
        for it, effect in told.values()
    )
    await sheet_record.note(tx, *facts)
    await tx.journal(*(Change(_TOLD, str(id_), None, "told") for id_ in told if not secret[id_].fight))
    return [told[it.row.id][0] if it.row.id in told else it for it in applied]


def _may_differ(tx: Transaction, done: Applied) -> bool:
    """Whoever is there, and whose health changes, is told of as they are."""
    if not isinstance(done.alteration, Hurting | Healing | Afflicting | Lifting):
        return False
    if done.fight:
        return not tx.channel_sight.sees(done.fight.channel_id, done.fight.audience)
    return done.health == done.character.health


@puts_back(_TOLD)
async def _take_back(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    await mark_undone_of(tx.connection, undoing.reversal_id, [int(it.key) for it in made])
