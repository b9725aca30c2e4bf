"""/mod simulate, and what any simulation found. Every figure comes with its margin."""

from collections.abc import Sequence
from itertools import groupby

from bot.chat.request import Request
from bot.cogs.base import PRECISE, QUICK, LabCog, command
from bot.lab.charts import Bar
from bot.services.simulations import of_lobby
from bot.views.cards import Card, cards, chart
from bot.views.text import bold, escape, small
from rules.names import counted
from rules.simulation import MOST_STEPS, Estimate, Study


class Simulate(LabCog):
    @command(moderators=True)
    async def simulate(self, request: Request, quick: bool = False) -> None:
        """Play this lobby many times to see who wins

        Args:
            quick: A rough answer in 3 seconds
        """
        async with request.read_match() as reader:
            study = of_lobby(reader)
        async with self.lab(request) as lab:
            (study,) = await lab.simulate([study], QUICK if quick else PRECISE)
        await request.private(lobby_cards(reader.loaded.title, study))


def matchup_cards(study: Study) -> list[Card]:
    player, rival = study.sides
    lines = [f"### {escape(player)} against {escape(rival)}"]
    lines.append(f"Chance of winning: {_chance(study.wins(player))}")
    if study.no_winner.value:
        lines.append(f"Drawn: {_chance(study.no_winner)}")
    return cards([*lines, _basis([study])])


def roster_odds_card(studies: Sequence[Study], bars: Sequence[Bar]) -> Card:
    player = studies[0].first
    lines, spoken = [f"### {escape(player)} against the roster"], []
    for tier, members in groupby(bars, lambda bar: bar.group):
        ranked = sorted(members, key=lambda bar: -bar.chance.value)
        lines.append(f"{bold(tier)}: {ranked[-1].chance.value:.0%} to {ranked[0].chance.value:.0%}")
        spoken += [f"{bar.name} {bar.chance.value:.0%}" for bar in ranked]
    lines.append(f"Each chance is good to ± {100 * max(bar.chance.margin for bar in bars):.1f} points.")
    description = f"Bar chart of {player}'s chance of beating each NPC: {', '.join(spoken)}."
    return Card(["\n".join([*lines, _basis(studies)])], picture=chart(description))


def lobby_cards(title: str, study: Study) -> list[Card]:
    leaders = {side: seat for seat, side in study.sides.items()}
    sides = [f"### {escape(title)}, simulated", "**Chance of winning**"]
    for side, seat in sorted(leaders.items(), key=lambda item: -study.wins(item[1]).value):
        sides.append(f"{escape(side)}: {_chance(study.wins(seat))}")
    if study.no_winner.value:
        sides.append(f"No winner: {_chance(study.no_winner)}")
    sides.append(f"Mean length: **{study.rounds.value:.1f} rounds** ± {study.rounds.margin:.2f}")
    deadly = any(study.dies(seat).value for seat in study.sides)
    seats = ["**Chance of dropping, and of dying**" if deadly else "**Chance of dropping**"]
    for seat in study.sides:
        dies = f" · dies {_chance(study.dies(seat))}" if deadly else ""
        seats.append(f"{escape(seat)}: drops {_chance(study.drops(seat))}{dies}")
    if not deadly:
        seats.append(f"Nobody died: each one's chance is under {study.dies(study.first).margin:.2%}.")
    notes = [_basis([study])]
    if study.unfinished:
        given_up = counted(study.unfinished, "match", "matches")
        notes.append(small(f"{given_up} had no end within {MOST_STEPS:,} steps, and no winner."))
    return cards(sides, seats, notes)


def _chance(chance: Estimate) -> str:
    return f"**{chance.value:.1%}** ± {100 * chance.margin:.1f}"


def _basis(studies: Sequence[Study]) -> str:
    fewest = min(study.matches for study in studies)
    played = f"{fewest:,} {'match' if fewest == 1 else 'matches'}"
    words = (
        f"Simulated from {played if len(studies) == 1 else f'at least {played} each'}, with the bot choosing "
        "for everyone. Margins hold 19 times in 20."
    )
    if not all(study.complete for study in studies):
        words += f" To narrow them, ask again{' or add `precise: True`' if len(studies) > 1 else ''}."
    return small(words)
