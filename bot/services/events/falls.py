"""What knocked characters out or killed them."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from bot.referee.audience import Visibility
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.checks.state import Check
from bot.store import matches, tables
from bot.store.database import loaded as loaded_rows
from bot.store.facts import Fact
from rules import codec
from rules.board import PUBLIC
from rules.entries import Entry, Tone
from rules.freakfest.character import HealthState


@dataclass(slots=True)
class Fall:
    name: str
    state: HealthState
    #: What did it, in words that can follow the name and a colon.
    cause: str


def of_wound(fact: Fact, name: str, checks: Iterable[Check]) -> Fall:
    """Return the fall that a wound brought. A check's wounds are dated back to it."""
    for check in checks:
        is_hurt = any(part.character_id == fact.character_id and part.damage for part in check.everyone)
        if is_hurt and check.at == fact.at and fact.reversal_id in (None, check.reversal_id):
            return Fall(name, HealthState(fact.effect.fell), f"failed the {check.noun}")
    # The moderator's own reason tells it better than the announcement that carries it.
    reason = fact.why.partition(" Reason: ")[2]
    return Fall(name, HealthState(fact.effect.fell), reason.rstrip(".") or "a moderator’s ruling")


async def in_fight(tx: Transaction, loaded: LoadedMatch, sight: Visibility, since: float = 0) -> list[Fall]:
    """Return each fall of a player's character in a Freak Fest encounter, in order."""
    steps, row = tables.steps.c, loaded.row
    # Long entries are compressed, and so have to be read to be known.
    likely = steps.entries.contains(f'"{Tone.DOWN}"') | ~steps.entries.startswith("[")
    query = select(steps.number, steps.audience, steps.entries).where(
        steps.match_id == row.id, steps.at >= since
    )
    voided = await matches.voided(tx.connection, row.id, 1, row.last_step)
    players = {seat.name for seat in loaded.match.seats if not seat.npc}

    def read(number: int, audience: str | None, stored: str) -> list[Fall]:
        if number in voided or not (audience is None or sight.sees(0, audience)):
            return []
        entries = loaded.visible(codec.load_list(Entry, stored), PUBLIC)
        return [
            Fall(it.change.seat, HealthState(it.change.condition), _blow(it, entries))
            for it in entries
            if it.tone is Tone.DOWN and it.change and it.change.seat in players and it.change.after <= 0
        ]

    found = await loaded_rows(tx.connection, query.where(likely).order_by(steps.number), lambda it: read(*it))
    return [fall for some in found for fall in some]


def _blow(fall: Entry, entries: list[Entry]) -> str:
    exchange = fall.told.exchange if fall.told else ""
    tellings = [
        it.told for it in entries if it.told and (it is fall or (exchange and it.told.exchange == exchange))
    ]
    told = next((it for it in reversed(tellings) if it.lead), None)
    if told is None:
        return fall.text.rstrip(".")
    words = told.lead + ("" if told.rest.startswith((",", ":", ";")) else " ") + told.rest
    return " ".join(filter(None, [words.strip(), "" if told.amount is None else str(told.amount), told.unit]))
