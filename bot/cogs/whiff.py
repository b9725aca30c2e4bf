"""/whiff"""

from typing import Annotated

from discord import ButtonStyle

from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import among
from bot.referee import passages
from bot.referee.transaction import Transaction
from bot.services import whiffs
from bot.store.changes import Reversal
from bot.store.memos import Memo, Need
from bot.views.cards import Accent, Card, Row, button, cards
from bot.views.entries import story
from bot.views.text import bold, escape, role, small
from rules.whiff import DICE, Fight, Fighter, Melee, Whiff, read_die
from rules.whiff.melee import DAMAGE_DICE
from rules.whiff.results import RESULTS
from rules.whiff.state import Question, Topic


class WhiffCommands(Cog):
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
            name, weapon = you or await whiffs.own_name(tx), read_die(damage_die) if damage_die else None
            own = Fighter(name, your_helm, your_natural_weapons, your_magic, your_hit_dice, weapon)
            other = Fighter(foe, foe_helm, foe_natural_weapons, foe_magic, foe_hit_dice)
            melee = Melee(own, other, ceiling, tuple(filter(str.strip, bystanders.split(","))))
            await _tell(tx, await whiffs.roll(tx, melee, read_die(die), post))

    @route("whiff")
    async def answer(self, request: Request, number: int, key: str, choice: str) -> None:
        async with request.transaction() as tx:
            await _tell(tx, await whiffs.answer(tx, number, key, choice))
        await _retire_buttons(request)

    @route("whiff-round")
    async def next_round(self, request: Request, shown_round: int, shown_whiff: int) -> None:
        async with request.transaction() as tx:
            await _tell(tx, await whiffs.next_round(tx, shown_round, shown_whiff))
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


async def _tell(tx: Transaction, report: whiffs.Report) -> None:
    called = [report.called] if report.called else []
    for entry in (entry for entry in report.entries if entry.alert):
        await tx.tell_moderators(Memo(Need.NEWS, f"A whiff: {entry.text}"))
    news = [*story(report.entries), *map(role, called)]
    shows = await passages.tell_if_posted(tx, report.entries)
    await announce(tx, _cards(news, report.fight, report.whiff), roles=called, shows=shows)


async def _retire_buttons(request: Request) -> None:
    """They move on to the news, which is answer enough if this edit fails."""
    await request.update(Card(request.pressed_blocks))
    request.refused = None


def ended_cards(report: whiffs.Report, fight: Fight) -> list[Card]:
    """`fight` is as it stood before."""
    asked = [question.prompt for whiff in fight.whiffs for question in whiff.questions]
    over = [small(f"Over: {escape(str(what))}") for what in (*fight.effects, *asked)]
    return cards([*story(report.entries), *over])


def status_cards(fight: Fight) -> list[Card]:
    """Every open question on a card of its own, and then the effects."""
    shown = []
    for whiff in fight.whiffs:
        prompts, rows = _questions(whiff)
        if rows:
            heading = f"{escape(whiff.melee.tell('{you} and {foe}'))}: {bold(RESULTS[whiff.face].title)}"
            shown += cards([heading, *prompts], rows=rows, accent=Accent.WAITING)
    return shown + (_cards([], fight, None) if fight.effects or fight.timed else [])


def _cards(news: list[str], fight: Fight, whiff: Whiff | None) -> list[Card]:
    prompts, rows = _questions(whiff) if whiff else ([], [])
    accent = Accent.WAITING if rows else Accent.PLAIN
    effects = [f"{'⏳' if e.rounds else '📌'} {escape(str(e))}" for e in fight.effects]
    if effects:
        effects.insert(0, bold("In effect"))
    if effects or fight.timed:
        next_round = button("Next round", "whiff-round", fight.round, whiff.number if whiff else 0)
        end = button("End fight", "whiff-end", fight.round)
        rows.append([next_round, end] if fight.timed else [end])
    return cards(news, effects, prompts, rows=rows, accent=accent)


def _questions(whiff: Whiff) -> tuple[list[str], list[Row]]:
    """One question at a time, as two could have the same buttons. The reroll stands beside it."""
    asked = [question for question in whiff.questions if question.topic is not Topic.REROLL][:1]
    reroll = [question for question in whiff.questions if question.topic is Topic.REROLL]
    prompts = [bold(question.prompt) for question in asked] + [small(escape(q.prompt)) for q in reroll]
    rows = [_choices(whiff, question, ButtonStyle.primary) for question in asked]
    rows += [_choices(whiff, question, ButtonStyle.secondary) for question in reroll]
    return prompts, rows


def _choices(whiff: Whiff, question: Question, style: ButtonStyle) -> Row:
    about = (whiff.number, question.key)
    return [button(choice.label, "whiff", *about, choice.value, style=style) for choice in question.choices]
