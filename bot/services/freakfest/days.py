"""The passing of story days."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from typing import ClassVar

from sqlalchemy import or_

from bot.referee import lobby, passages, sheet_record
from bot.referee.announcements import checked_reason, record, sentence
from bot.referee.audience import EVERYONE
from bot.referee.jobs import STEP_COST, Job, Part, cost_of, in_parts
from bot.referee.journal import Undoing, checks_first
from bot.referee.transaction import SETTING, Transaction
from bot.services.characters import roster
from bot.services.characters.sheets import character_of
from bot.services.freakfest import apply_change
from bot.services.freakfest.apply_change import characters_in, open_encounters
from bot.services.freakfest.downtime import sheet_of
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, facts, matches, tables
from bot.store.changes import Change, Reversal
from bot.store.characters import CharacterRow
from bot.store.database import each
from bot.store.facts import Effect, Fact, Kind, Seeming
from rules import codec
from rules.edits import Call
from rules.entries import Entry, Tone
from rules.freakfest import healing
from rules.freakfest.character import DEATH
from rules.freakfest.encounter import Use
from rules.freakfest.limits import within
from rules.freakfest.rulings import RESTORE_PUSH, RESTORE_REROLLS
from rules.names import counted, fold

_NAMED = 30
#: What begins an item that is an encounter, or a character in a lobby. Any other is a free character.
_MATCH, _LOBBY = "match ", "waiting "
#: What a story day gives back, by the field of a sheet that says when it was last used.
DAILY = {
    "final_push_day": "Final Push",
    "repair_day": "a try at a repair",
    "treatment_day": "a medic’s pool",
    "reroll_day": "a reroll",
}


@dataclass(kw_only=True)
class DayChange(Job):
    """Ends the story day, and any more after it."""

    kind: ClassVar[str] = "day"
    may_refuse: ClassVar[bool] = False

    days: int
    reason: str = ""
    first_day: int = 0
    own: bool = False
    ruling: Entry | None = None
    #: Of the first few who gained by it, and how many did, as far as the channel may know.
    accounts: list[str] = field(default_factory=list)
    rested: int = 0
    busy: int = 0
    #: For the moderator alone: those of whom the channel was told by the sheet that it knows.
    disguised: list[str] = field(default_factory=list)

    @property
    def entries(self) -> list[Entry]:
        more = [f"{self.rested - _NAMED:,} more rest too."] if self.rested > _NAMED else []
        closing = "Final Push, medics’ pools and tries at a repair are back."
        if self.busy:
            closing += f" No rest for the {counted(self.busy, 'character')} in an encounter."
        boons = (Entry(None, account, Tone.BOON) for account in self.accounts + more)
        return [*filter(None, [self.ruling]), *boons, Entry(None, closing, Tone.CLOCK)]

    async def plan(self, tx: Transaction) -> list[Part]:
        tx.require_moderator()
        within("The number of days", self.days, 1, healing.MOST_DAYS)
        self.reason, world = checked_reason(self.reason), await tx.world(())
        what = f"the passing of {counted(self.days, 'story day')}"
        self.reversal = Reversal(what, public=True, ruling=True)
        rows = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST)
        doubtful = await facts.changed_for_several(tx.connection, tx.guild_id, "health")

        def may_seem_to_rest(row: CharacterRow) -> bool:
            character = character_of(row)
            return row.id in doubtful or bool(row.held_by) or DEATH < character.health < character.base_health

        resting = {row.id: row for row in compress(rows, await each(may_seem_to_rest, rows))}
        own = (row for row in resting.values() if row.owner_id == tx.caller.user_id and not row.held_by)
        self.own, in_matches = any(healing.pass_days(character_of(it), world, self.days) for it in own), []
        for loaded in await open_encounters(tx):
            if not loaded.match.position.begun:
                waiting = characters_in(loaded).items()
                gaining = (
                    id_
                    for id_, it in waiting
                    if it.push_spent
                    or it.character.rerolled
                    or healing.pass_days(it.character, world, self.days)
                )
                in_matches += [([f"{_LOBBY}{id_}"], STEP_COST) for id_ in gaining if resting.pop(id_, None)]
                continue
            fighters = characters_in(loaded).values()
            self.busy += len(fighters) * tx.channel_sight.sees(loaded.row.channel_id, loaded.row.audience)
            everyone = loaded.progress.state.fighters.values()
            has_rerolled = any(it.character.rerolled and not it.gone for it in everyone)
            if has_rerolled or any(it.push_spent or it.final_push == Use.USED for it in fighters):
                in_matches.append(([f"{_MATCH}{loaded.row.id}"], STEP_COST))
        return in_parts([*in_matches, *(([row.id], cost_of(row.sheet)) for row in resting.values())])

    async def begin(self, tx: Transaction) -> None:
        self.first_day = tx.settings.story_day
        tx.settings.story_day += self.days
        await tx.save_settings()
        act = f"lets {counted(self.days, 'story day')} pass: it is now day {tx.settings.story_day}"
        self.ruling = await record(tx, act, self.reason, own=self.own)
        if self.reason:
            await passages.tell(tx, [Entry(None, sentence(self.reason), Tone.PROSE)])

    async def apply(self, tx: Transaction, items: Part) -> None:
        for item in (item for item in items if item.startswith(_MATCH)):
            await self._renew_abilities(tx, int(item.removeprefix(_MATCH)))
        for item in (item.removeprefix(_LOBBY) for item in items if item.startswith(_LOBBY)):
            for row in await apply_change.rows_of(tx, [item]):
                loaded = await tx.load_match(row.held_by) if row.held_by else None
                if not (loaded and loaded.match.position.begun):
                    await lobby.while_free(tx, [row], partial(self._rest, tx, [item]))
        await self._rest(tx, [item for item in items if item.isdecimal()])

    async def _rest(self, tx: Transaction, ids: list[str]) -> None:
        rows = await apply_change.rows_of(tx, ids)
        world, writes = replace(await tx.world(()), story_day=self.first_day), []
        told = {
            known.row.id: "" if known.held_in else healing.pass_days(sheet_of(known), world, self.days)
            for known in await roster.profiles(tx, rows, tx.channel_sight)
        }
        accounts = list(filter(None, told.values()))
        # In any other order, those who wait in a lobby would stand out.
        self.accounts = sorted([*self.accounts, *accounts], key=fold)[:_NAMED]
        self.rested += len(accounts)
        held = await matches.by_ids(tx.connection, tx.guild_id, {row.held_by for row in rows if row.held_by})
        fights = {it.row.id: (it.row.channel_id, it.row.audience) for it in held}
        for row in rows:
            character = character_of(row)
            account = "" if row.held_by else healing.pass_days(character, world, self.days)
            if told[row.id] not in ("", account) and len(self.disguised) <= _NAMED:
                self.disguised.append(row.name)
            # Whoever has missed a wound or a fight sees the rest of the sheet that they know.
            seems = Seeming(days=(self.first_day, self.days), fight=fights.get(row.held_by or 0))
            fact = Fact(Kind.REST, account, effect=Effect(seems=seems), audience=EVERYONE)
            writes.append((row, replace(row, sheet=codec.dump(character)) if account else row, fact))
        await sheet_record.write(tx, *(it for it in writes if it[2].text))
        await sheet_record.note(
            tx, *(replace(it, character_id=row.id) for row, _, it in writes if not it.text)
        )

    async def _renew_abilities(self, tx: Transaction, match_id: int) -> None:
        loaded = await tx.load_match(match_id)
        if loaded is None or loaded.match.position.over:
            return
        fighters, writes = characters_in(loaded), []
        # A Final Push that is under way belongs to the day that is ending, whenever its encounter ends.
        pushing = (id_ for id_, it in fighters.items() if it.final_push == Use.USED)
        for row in await apply_change.rows_of(tx, pushing):
            if (character := character_of(row)).open_push_day is None:
                dated = codec.dump(replace(character, open_push_day=self.first_day))
                writes.append((row, replace(row, sheet=dated), Fact(Kind.REST, "")))
        await sheet_record.write(tx, *writes)
        calls = [Call(fighter.name, RESTORE_PUSH) for fighter in fighters.values() if fighter.push_spent]
        everyone = loaded.progress.state.fighters.values()
        calls += [Call(it.name, RESTORE_REROLLS) for it in everyone if it.character.rerolled and not it.gone]
        if calls:
            async with tx.match(loaded) as action:
                action.play(*calls)


@checks_first(SETTING)
async def _require_unspent(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    """A sheet holds only the last day on which each daily ability was used, so it would come back twice."""
    for day in (int(it.before or 0) for it in made if it.key == "story_day"):
        its = tables.facts.c
        stamped = or_(*(its.effect.contains(f'"{name}":[', autoescape=True) for name in DAILY))
        since = await facts.find(
            tx.connection, tx.guild_id, facts.STANDING, its.at >= undoing.target.at, stamped
        )
        for fact in since:
            for name, (_, now) in fact.effect.changes.items():
                if name in DAILY and (now or 0) > day:
                    (row,) = await apply_change.rows_of(tx, [fact.character_id])
                    raise undoing.refusal(f"{row.name} has used {DAILY[name]} on a later day")

        for loaded in await open_encounters(tx):
            fighters = characters_in(loaded)
            for row in await apply_change.rows_of(tx, fighters):
                fighter = fighters[row.id]
                if fighter.final_push == Use.USED and character_of(row).open_push_day is None:
                    raise undoing.refusal(f"{row.name} has used Final Push on a later day")
                if fighter.character.rerolled:
                    raise undoing.refusal(f"{row.name} has used a reroll on a later day")
