"""/mod commands for the characters of a season."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated

import discord

from bot.chat.notices import announce, write_to
from bot.chat.request import Request, caller_of
from bot.cogs.admin.undo_button import passed_over, with_undo
from bot.cogs.base import Cog, command, reports, route
from bot.cogs.characters.messages import approval_queue
from bot.cogs.on_sheets import SHEETS, ConditionRuling
from bot.cogs.suggest import Interaction, Suggest, Suggestions, from_server
from bot.referee import audience
from bot.referee.transaction import Transaction
from bot.services.characters import approval, roster
from bot.services.characters.approval import Deciding
from bot.services.freakfest import campaign, conditions, sheet_rulings, subjects, uniques
from bot.services.freakfest import catalog as shelves
from bot.services.freakfest.campaign import CHANGES, MAKE_WEAPON, SWEEPS, WEAPONS, Change
from bot.services.freakfest.days import DayChange
from bot.services.freakfest.sheet_rulings import NAMED, SheetRuling
from bot.services.whereabouts.company import words_for_company
from bot.sheet_kinds import FREAK_FEST
from bot.store.changes import Reversal
from bot.views.cards import Card, cards
from bot.views.entries import story
from bot.views.text import channel, escape, small, user
from rules.freakfest.catalog import Npc
from rules.freakfest.character import Condition
from rules.names import few, find, listing
from rules.refusal import Refusal

_MOST_CALLED = 100
_DISGUISED = (
    "This channel does not know all that has happened to {}, so the post goes by the figures that it knows. "
    "/character show has the true ones."
)
_NOT_THE_COPY = (
    "That changed the real sheet, and not this channel’s spar. `/mod adjust` and `/mod call` rule on that."
)


async def _subjects(tx: Transaction) -> Suggestions:
    return list(await subjects.subjects_on_offer(tx))


async def _sheet_holders(tx: Transaction) -> Suggestions:
    return dict.fromkeys([*await _subjects(tx), *await uniques.on_server(tx)])


async def _recipients(tx: Transaction) -> Suggestions:
    return dict.fromkeys([*await words_for_company(tx), *await _sheet_holders(tx)])


async def _gear(tx: Transaction) -> Suggestions:
    catalog = await shelves.on_offer(tx)
    return sorted(entry.name for shelf in (catalog.weapons, catalog.items) for entry in shelf.values())


async def _changes(interaction: Interaction) -> Suggestions:
    return [(f"{name}: {what}", name) for name, what in CHANGES.items()]


async def _things(interaction: Interaction) -> Suggestions:
    """The gear or ranks that the chosen change could be about."""
    typed = interaction.namespace
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        change = find(typed.change or "", CHANGES)
        if change == "give":
            return await _gear(tx)
        if change == "add rank":
            return [rank.name for rank in (await shelves.on_offer(tx)).ranks.values()]
        if await uniques.named(tx, typed.character or ""):
            return await _gear(tx)
        if change in SWEEPS and await campaign.is_a_sweep(tx, typed.character or "", ""):
            return [WEAPONS, *await _gear(tx)]
        subject = await subjects.subject_named(tx, typed.character or "")
        character = await subjects.as_it_stands(tx, subject)
    return campaign.belongings(character, change)


async def _waiting(tx: Transaction) -> Suggestions:
    return dict.fromkeys(row.name for row in await approval.queue(tx))


class Campaign(Cog):
    @command(public=True, moderators=True)
    async def day(self, request: Request, days: int = 1, reason: str = "") -> None:
        """End the story day: rest heals, and daily abilities return

        Args:
            days: How many days pass
        """
        await request.run_job(job := DayChange(days=days, reason=reason))
        await passed_over(request, job, _disguise_remark(job.disguised))

    @reports(DayChange)
    async def report_days(self, tx: Transaction, job: DayChange) -> None:
        await announce(tx, with_undo(cards(story(job.entries)), job.reversal))

    @reports(Deciding)
    async def report_approvals(self, tx: Transaction, job: Deciding) -> None:
        readers = audience.read(tx.caller.audience)
        # Nobody's roles are known here, so whoever the channel may be closed to gets a direct message.
        called = [it for it in job.owners[:_MOST_CALLED] if readers.surely_admits(it)]
        await announce(tx, cards([*story(job.news(tx)), " ".join(map(user, called))]), users=called)
        for owner_id in job.letters.keys() - {*called, tx.caller.user_id}:
            guild = self.bot.get_guild(tx.guild_id)
            where = [small(f"On {escape(guild.name)}")] if guild else []
            await write_to(tx, owner_id, cards([*story(job.letters[owner_id]), *where]))

    @command(moderators=True)
    async def give(
        self,
        request: Request,
        character: Annotated[str, from_server(_recipients, several=True)],
        item: Annotated[str, from_server(_gear, several=True)],
        reason: str = "",
    ) -> None:
        """Give Freak Fest characters gear or coins

        Args:
            character: Names with commas, or all
            item: For each, such as: Bandage x3, Rusty Key, 50 coins
        """
        if not await _on_a_unique(request, character, lambda tx, npc: uniques.give(tx, npc, item, reason)):
            await issue(request, lambda tx: sheet_rulings.give(tx, character, item, reason))

    @command(moderators=True)
    async def sheet(
        self,
        request: Request,
        character: Annotated[str, from_server(_recipients, several=True)],
        change: Annotated[str, Suggest(_changes, labelled=True)],
        what: Annotated[str, Suggest(_things)] = "",
        amount: int | None = None,
        reason: str = "",
    ) -> None:
        """Change a Freak Fest character's gear, coins, health or ranks

        Args:
            character: Whose. To confiscate or recover, also names with commas, or all
            change: Such as take, repair, revive, heal or add rank
            what: The weapon, item or rank. To confiscate or recover, also several with commas, or weapons
            amount: Health, coins or damage
        """
        await _change(request, character, Change(change, what, amount), reason)

    @command(public=True, moderators=True)
    async def approve(
        self,
        request: Request,
        character: Annotated[str, from_server(_waiting, several=True)] | None = None,
        player: discord.Member | None = None,
        reject: bool = False,
        reason: str = "",
    ) -> None:
        """List, approve or reject new sheets and edits

        Args:
            character: Names with commas, or all; leave it out for the list
            player: Only this player's
            reject: True rejects it
        """
        owner_id = player.id if player else None
        if character is None:
            async with request.read() as tx:
                waiting = await roster.profiles(tx, await approval.queue(tx, owner_id))
            if reject:
                raise Refusal("Name the character to reject.")
            await request.private(approval_queue(waiting, owner_id))
            return
        async with request.read() as tx:
            rows = await approval.listed(tx, character, owner_id)
        await request.run_job(Deciding.of(rows, not reject, reason))

    @route("approve")
    async def press_approve(self, request: Request, character_id: int, seal: int, approves: int) -> None:
        async with request.read() as tx:
            row = await approval.sealed(tx, character_id, seal)
        await request.run_job(Deciding.of([row], bool(approves)))
        await request.update(Card(["Approved." if approves else "Rejected."]))

    @route("approveall")
    async def press_approve_all(self, request: Request, owner_id: int, last_id: int, seal: int) -> None:
        async with request.read() as tx:
            rows = await approval.all_sealed(tx, owner_id or None, last_id, seal)
        await request.run_job(Deciding.of(rows, approves=True))
        await request.update(Card(["Approved."]))


async def _on_a_unique(
    request: Request, typed: str, make: Callable[[Transaction, Npc], Awaitable[str]]
) -> bool:
    """Make a change if the name means a unique NPC between its encounters, and return whether it did."""
    async with request.read() as tx:
        npc = await uniques.named(tx, typed)
    if npc:
        async with request.transaction(reversal := Reversal(f"that change to {npc.name}", ruling=True)) as tx:
            lines = [escape(await make(tx, npc)), *await _spar_remark(tx)]
        await request.private(with_undo(cards(lines), reversal))
    return npc is not None


def _disguise_remark(names: list[str]) -> list[str]:
    return [_DISGUISED.format(escape(few(names)))] if names else []


async def _spar_remark(tx: Transaction) -> list[str]:
    loaded = await tx.match_here()
    return [_NOT_THE_COPY] if loaded and loaded.match.spar else []


async def _change(request: Request, typed: str, change: Change, reason: str) -> None:
    change = change.named()
    if await _on_a_unique(request, typed, lambda tx, npc: uniques.change(tx, npc, change, reason)):
        return
    async with request.read() as tx:
        is_sweep = change.name in SWEEPS and await campaign.is_a_sweep(tx, typed, change.what)
        subject = None if is_sweep else await subjects.subject_named(tx, typed)
    if subject is None:
        await issue(request, lambda tx: campaign.sweep(tx, typed, change, reason))
    elif change.name == "give":
        await issue(request, lambda tx: sheet_rulings.give(tx, typed, change.what, reason))
    elif change.name == MAKE_WEAPON:
        reversal = Reversal("the making of that weapon", public=True, ruling=True)
        async with request.transaction(reversal) as tx:
            told = await campaign.make_weapon(tx, subject, change, reason)
            await announce(tx, with_undo(cards(story([told])), reversal))
    elif row := subject.row:
        await issue(request, lambda tx: campaign.change_sheet(tx, row, change, reason))
    else:
        await request.moderate(lambda action: campaign.change_npc(action, subject.name, change, reason))


class SheetRulings(Cog, name=SHEETS):
    """Gives /mod's shared rulings their reach over Freak Fest's sheets. See `bot.cogs.on_sheets`."""

    @reports(SheetRuling)
    async def report_ruling(self, tx: Transaction, job: SheetRuling) -> None:
        if not _has_news(job):
            return
        fights = [it for it, is_known in job.fights.items() if is_known and it != tx.caller.channel_id]
        notes = [
            small(f"…and {job.changed - NAMED:,} more.") if job.entries and job.changed > NAMED else "",
            small(f"For those in an encounter, see {_channels(fights)}.") if fights else "",
            " ".join(map(user, job.bereaved[:NAMED])),
        ]
        told = story([*job.heading, *job.entries])
        if job.is_told_here:
            told = [*story(job.heading[:-1]), small("Outside this encounter:"), *story(job.entries)]
        pages = cards([*told, *filter(None, notes)])
        await announce(tx, with_undo(pages, job.reversal), users=job.bereaved)

    async def names(self, tx: Transaction) -> Suggestions:
        rows = await roster.owned_by(tx, None, FREAK_FEST)
        return [*(row.name for row in rows), *(await uniques.on_server(tx) if tx.is_moderator else ())]

    async def conditions(self, tx: Transaction) -> Suggestions:
        return await conditions.on_offer(tx)

    async def are_meant(self, tx: Transaction, typed: str) -> bool:
        return await uniques.is_meant(tx, typed) or await subjects.is_for_sheets(tx, typed)

    async def hurt(self, request: Request, typed: str, amount: str, reason: str, *, heals: bool) -> None:
        if not await _on_a_unique(
            request, typed, partial(uniques.hurt, amount=amount, reason=reason, heals=heals)
        ):
            await issue(request, lambda tx: sheet_rulings.hurt(tx, typed, amount, reason, heals=heals))

    async def afflict(self, request: Request, typed: str, asked: ConditionRuling, *, on_sheets: bool) -> None:
        condition = Condition(asked.name, asked.modifier, asked.damage, asked.turns)
        terms = typed, condition, asked.on, asked.source, asked.reason
        async with request.read() as tx:
            is_for_the_spar = bool(await _spar_remark(tx)) and conditions.is_built_in(condition)
        if is_for_the_spar or not on_sheets:
            await request.moderate(lambda action: conditions.rule(action, *terms))
        elif not await _on_a_unique(request, typed, lambda tx, npc: uniques.afflict(tx, npc, *terms[1:])):
            await issue(request, lambda tx: sheet_rulings.condition(tx, *terms))


async def issue(request: Request, decide: Callable[[Transaction], Awaitable[SheetRuling]]) -> None:
    async with request.read() as tx:
        job, of_the_spar = await decide(tx), await _spar_remark(tx)
    await request.run_job(job)
    untold = [it for it, is_known in job.fights.items() if not (is_known and _has_news(job))]
    balances = " · ".join(f"{escape(name)} {coins:,}" for name, coins in job.balances.items())
    remarks = [f"Done, in {_channels(untold)}."] if untold else []
    remarks += [f"Coins now: {balances}"] if balances else []
    remarks += _disguise_remark(job.disguised)
    remarks += of_the_spar if job.changed else []
    await passed_over(request, job, [*remarks, *map(escape, job.remarks)])
    if job.changed and not _has_news(job):
        await request.private(
            with_undo(cards([small("It also changed what is kept outside the encounter.")]), job.reversal)
        )


def _has_news(job: SheetRuling) -> bool:
    """Return whether there is more to it than the fights that it went into have told."""
    return bool(job.entries if job.is_told_here else job.changed) or not job.fights


def _channels(ids: list[int]) -> str:
    return listing([*map(channel, ids[:NAMED]), *(["others"] if ids[NAMED:] else [])])
