"""What knocked characters out or killed them."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import select

from bot.referee.audience import Visibility
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.checks.state import Check
from bot.services.events.scenes import step_key
from bot.store import matches, tables
from bot.store.database import loaded as loaded_rows
from bot.store.facts import Fact
from rules import codec
from rules.board import PUBLIC
from rules.entries import Entry, Tone
from rules.freakfest.character import HealthState

_DEALT = re.compile(r"\(moderator[^)]*\) deals \d+ damage to (.*?)\.(?: Reason: (.*))?$")
#: The cause of a fall for which a moderator gave no reason.
_NO_REASON = "wounds"


@dataclass(slots=True)
class Fall:
    name: str
    state: HealthState
    #: What did it, in words that can follow the name and a colon. "" if that is not told.
    cause: str


class Reasons:
    """Why a moderator dealt damage in a fight. It is announced first, and may land some steps later."""

    def __init__(self) -> None:
        self._waiting: list[tuple[str, str]] = []

    @staticmethod
    def announces(entry: Entry) -> bool:
        return entry.tone is Tone.RULING and not entry.seat and bool(_DEALT.search(entry.text))

    def of_step(self, entries: Iterable[Entry]) -> dict[int, str]:
        """Return a reason, or "", for each such wound by its place. Give it the steps in order."""
        found = {}
        for index, entry in enumerate(entries):
            if self.announces(entry) and (dealt := _DEALT.search(entry.text)):
                self._waiting.append((dealt[1], dealt[2] or ""))
            elif entry.seat and entry.text == "takes damage":
                named = [it for it in self._waiting if entry.seat in it[0]] or self._waiting
                found[index] = named[-1][1] if named else ""
        if found:
            self._waiting.clear()
        return found


def of_wound(fact: Fact, name: str, checks: Iterable[Check]) -> Fall:
    """Return the fall that a wound brought. A check's wounds are dated back to it."""
    if fact.effect.thing:
        return Fall(name, HealthState(fact.effect.fell), f"caught by {fact.effect.thing}")
    for check in checks:
        is_hurt = any(part.character_id == fact.character_id and part.damage for part in check.everyone)
        if is_hurt and check.at == fact.at and fact.reversal_id in (None, check.reversal_id):
            return Fall(name, HealthState(fact.effect.fell), f"failed the {check.noun}")
    # The moderator's own reason tells it better than the announcement that carries it.
    reason = fact.why.partition(" Reason: ")[2]
    return Fall(name, HealthState(fact.effect.fell), reason.rstrip(".") or _NO_REASON)


async def in_fight(
    tx: Transaction,
    loaded: LoadedMatch,
    sight: Visibility,
    span: tuple[float, float] = (0, math.inf),
    released: Collection[str] = (),
) -> list[Fall]:
    """Return each fall of a player's character in a Freak Fest encounter, in order."""
    steps, row = tables.steps.c, loaded.row
    # Long entries are compressed, and so have to be read to be known.
    likely = steps.entries.contains(f'"{Tone.DOWN}"') | ~steps.entries.startswith("[")
    likely |= steps.entries.contains(" damage")
    query = select(steps.number, steps.at, steps.audience, steps.entries).where(steps.match_id == row.id)
    voided = await matches.voided(tx.connection, row.id, 1, row.last_step)
    players = {seat.name for seat in loaded.match.seats if not seat.npc}

    reasons = Reasons()

    def read(number: int, at: float, audience: str | None, stored: str) -> list[Fall]:
        is_seen = audience in (None, row.audience) or sight.sees(0, audience)
        if number in voided or not (is_seen or step_key(row.id, number) in released):
            return []
        entries = loaded.visible(codec.load_list(Entry, stored), PUBLIC)
        ruled = {index: it.rstrip(".") or _NO_REASON for index, it in reasons.of_step(entries).items()}
        return [
            Fall(it.change.seat, HealthState(it.change.condition), ruled.get(index) or _blow(it, entries))
            for index, it in enumerate(entries if span[0] <= at <= span[1] else ())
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
