"""/whiff"""

from typing import Annotated

from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import among
from bot.cogs.whiff.messages import ended_cards, report_cards, status_cards
from bot.referee.transaction import Transaction
from bot.services.whiff import whiffs
from bot.store.changes import Reversal
from bot.views.cards import Card
from rules.whiff import DICE, Fighter, Melee, read_die
from rules.whiff.melee import DAMAGE_DICE


class Whiff(Cog):
    @command(public=True)
    async def whiff(
        self,
        request: Request,
        die: Annotated[str, among(*(f"d{sides}" for sides in DICE))] = "d20",
        you: str | None = None,
        foe: str = "the foe",
        your_helm: bool | None = None,
        foe_helm: bool | None = None,
        your_natural_weapons: bool | None = None,
        foe_natural_weapons: bool | None = None,
        your_magic: int | None = None,
        foe_magic: int | None = None,
        your_hit_dice: float | None = None,
        foe_hit_dice: float | None = None,
        damage_die: Annotated[str, among(*(f"d{sides}" for sides in DAMAGE_DICE))] | None = None,
        ceiling: bool | None = None,
        bystanders: str = "",
        status: bool = False,
        post: str | None = None,
    ) -> None:
        """Two fighters in melee both missed: roll for what happens instead

        Args:
            die: d20, d12 (no magic) or d6
            you: Your fighter; your active character if left out
            foe: The other fighter
            your_helm: Whether you wear a helm. Buttons ask for any fact that turns out to matter
            foe_helm: Whether the foe wears a helm
            your_natural_weapons: Whether you fight with claws, teeth or fists
            foe_natural_weapons: Whether the foe fights with claws, teeth or fists
            your_magic: Your weapon's magic bonus; 0 if it has no magic
            foe_magic: The magic bonus of the foe's weapon; 0 if it has no magic
            your_hit_dice: Your Hit Dice or level
            foe_hit_dice: The foe's Hit Dice or level
            damage_die: Your weapon's damage die
            ceiling: Whether there is a ceiling overhead
            bystanders: Who else is close by, with commas
            status: True rolls nothing, and shows this channel's effects and open questions
        """
        if status:
            async with request.read() as tx:
                fight = await whiffs.current_fight(tx)
            await request.private(status_cards(fight))
            return
        async with request.transaction() as tx:
            melee = Melee(
                Fighter(
                    you or await whiffs.own_name(tx),
                    your_helm,
                    your_natural_weapons,
                    your_magic,
                    your_hit_dice,
                    read_die(damage_die) if damage_die else None,
                ),
                Fighter(foe, foe_helm, foe_natural_weapons, foe_magic, foe_hit_dice),
                ceiling,
                tuple(filter(str.strip, bystanders.split(","))),
            )
            report = await whiffs.roll(tx, melee, read_die(die), post)
            await _tell(request, tx, report)

    @route("whiff")
    async def answer(self, request: Request, number: int, key: str, choice: str) -> None:
        async with request.transaction() as tx:
            report = await whiffs.answer(tx, number, key, choice)
            await _tell(request, tx, report)
        await _retire_buttons(request)

    @route("whiff-round")
    async def next_round(self, request: Request, shown_round: int, shown_whiff: int) -> None:
        async with request.transaction() as tx:
            report = await whiffs.next_round(tx, shown_round, shown_whiff)
            await _tell(request, tx, report)
        await _retire_buttons(request)

    @route("whiff-end")
    async def end_fight(self, request: Request, shown_round: int) -> None:
        async with request.transaction() as tx:
            fight = await whiffs.current_fight(tx)
            what = "the end of the fight: /whiff status:True has its buttons"
            with tx.reversible(reversal := Reversal(what, public=True)):
                report = await whiffs.end_fight(tx, shown_round)
            await announce(tx, with_undo(ended_cards(report, fight), reversal))
        await _retire_buttons(request)


async def _tell(request: Request, tx: Transaction, report: whiffs.Report) -> None:
    await announce(tx, report_cards(report), roles=[report.called] if report.called else [])


async def _retire_buttons(request: Request) -> None:
    """They move on to the news, which is answer enough if this edit fails."""
    await request.update(Card(request.pressed_blocks))
    request.refused = None
