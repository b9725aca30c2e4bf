"""Dueling, as the referee sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.asks import Ask, Choice, Field
from rules.board import Board, Odds, Viewer
from rules.difficulty import by_level
from rules.duel import hands, opening, rounds, rulings
from rules.duel.board import board
from rules.duel.bout import Bout, Ending, Stage
from rules.duel.duelist import Condition, Statistic
from rules.duel.kit import read_kit
from rules.duel.menu import maneuver_ask
from rules.duel.odds import reply_odds, split_odds
from rules.duel.roster import ROSTER
from rules.duel.statistics import new_duelist
from rules.duel.telling import EXPLANATIONS
from rules.duel.vigor import finish
from rules.entries import Entry, Term
from rules.game import Entrant, Game, World
from rules.knacks import Knack
from rules.names import fold
from rules.sheet import STATS, Sheet, sheet_or_stock
from rules.table import Table

_VIGOR = [
    Choice("score", "Constitution score", "As written: a long duel"),
    Choice("modifier", "Constitution modifier", "A short duel"),
]
_FUMBLE = [Choice("1", note="A fumble takes away one success"), Choice("2", note="A fumble takes away two")]


class Duel(Game[Bout, Sheet]):
    key = "duel"
    title = "Dueling"
    noun = "duel"
    state_type = Bout
    recruit_type = Sheet
    fewest_seats = 2
    most_seats = 12
    keeps_secrets = True
    effort = 6
    has_sides = True
    options = (
        Field("vigor", "Vigor", _VIGOR, ("score",)),
        Field.among("ending", "Ending", [ending.value for ending in Ending], Ending.DEFEAT.value),
        Field("fumble", "Fumble", _FUMBLE, ("1",)),
    )
    adjustable = ("vigor", *(statistic.value for statistic in Statistic))
    conditions = tuple(condition.value for condition in Condition)
    calls = rulings.CALLS
    stats = (*STATS, "martial")
    explanations = EXPLANATIONS

    def new(self, options: Mapping[str, str], world: World) -> Bout:
        return Bout(options["vigor"] == "modifier", Ending(options["ending"]), int(options["fumble"]))

    def recruit(self, sheet: str | None, world: World) -> Sheet:
        return sheet_or_stock(sheet)

    def npcs(self, world: World) -> Mapping[str, Sheet]:
        return {sheet.name: sheet for sheet in ROSTER}

    def features(self, sheet: Sheet) -> set[str]:
        return set(read_kit(sheet).understood)

    def difficulty(self, recruit: Sheet) -> str:
        return by_level(recruit.level)

    def join(self, state: Bout, entrant: Entrant[Sheet], table: Table) -> None:
        sides = {fold(duelist.side): duelist.side for duelist in state.duelists.values()}
        side = sides.get(fold(entrant.side), entrant.side)
        duelist = new_duelist(state, entrant.name, entrant.recruit, side)
        state.duelists[duelist.name], duelist.npc = duelist, entrant.npc
        if state.stage is not Stage.LOBBY:
            table.say(Entry(duelist.name, "enters the duel"))
            opening.arrive_late(state, duelist, table)

    def begin(self, state: Bout, table: Table) -> None:
        opening.begin(state, table)

    def step(self, state: Bout, table: Table) -> None:
        rounds.step(state, table)

    def is_over(self, state: Bout) -> bool:
        return state.stage is Stage.OVER

    def winners(self, state: Bout) -> Sequence[str]:
        return state.winners

    def view(self, state: Bout, viewer: Viewer) -> Board:
        return board(state, viewer)

    def next_move(self, state: Bout, seat: str) -> Ask | None:
        if state.stage in (Stage.LOBBY, Stage.OVER) or not state[seat].standing:
            return None
        duelist = state[seat]
        if duelist.declaration and state.stage is not Stage.ATTACK:
            # The plan is for next round, and this round's Evaluate has yet to pay out.
            duelist = replace(duelist, evaluated=hands.evaluation(duelist, duelist.declaration))
            state = replace(state, duelists=state.duelists | {seat: duelist})
        return maneuver_ask(state, duelist)

    def odds(self, state: Bout, ask: Ask, hidden: frozenset[str]) -> Sequence[Odds]:
        if ask.seat in hidden:
            return []
        if state.clash:
            return reply_odds(state, state.clash, [option.value for option in ask.options], hidden)
        return split_odds(state, state[ask.seat], hidden) if ask.seat and ask.key == "maneuver" else []

    def remove(self, state: Bout, seat: str, how: str, table: Table) -> None:
        if state.stage is Stage.LOBBY:
            del state.duelists[state[seat].name]
        else:
            rulings.withdraw(state, rulings.in_play(state, seat), how, table)

    def adjust(self, state: Bout, seat: str, meter: str, by: int, table: Table) -> None:
        if meter == "vigor":
            rulings.adjust_vigor(state, seat, by, table)
        else:
            rulings.adjust_dice(state, rulings.in_play(state, seat), Statistic(meter), by, table)

    def damage(self, state: Bout, seat: str, amount: int, table: Table) -> None:
        rulings.damage(state, rulings.in_play(state, seat), amount, table)

    def modifiers(self, state: Bout, seat: str, stat: str) -> Sequence[Term]:
        duelist = state[seat]
        return [duelist.skills["martial"] if fold(stat) == "martial" else duelist.sheet.stat(stat)]

    def knack(self, state: Bout, seat: str, stat: str) -> Knack:
        return state[seat].knack(self.modifiers(state, seat, stat)[0])

    def condition(self, state: Bout, seat: str, name: str, on: bool, source: str, table: Table) -> None:
        if on:
            rulings.set_condition(state, rulings.in_play(state, seat), Condition(name), source, table)
        else:
            rulings.clear_condition(rulings.in_play(state, seat), Condition(name), table)

    def call(self, state: Bout, seat: str, name: str, detail: str, amount: int, table: Table) -> None:
        rulings.call(state, rulings.in_play(state, seat), name, detail, table)

    def end(self, state: Bout, table: Table) -> None:
        if state.stage not in (Stage.LOBBY, Stage.OVER):
            finish(state, "The duel ends undecided.", table)
