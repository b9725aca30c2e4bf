"""Face Off as the referee sees it."""

import json
from collections.abc import Mapping, Sequence
from typing import ClassVar

from rules.asks import Ask
from rules.board import Board, Odds, Viewer
from rules.difficulty import by_level
from rules.entries import Entry, Term, Tone
from rules.faceoff import bouts, rulings
from rules.faceoff.board import board
from rules.faceoff.competitor import Competitor, features_used
from rules.faceoff.match import OPTIONS, Fighter, First, Match, Options, Stage
from rules.faceoff.odds import strike_odds
from rules.faceoff.roster import ROSTER, unique_trait
from rules.faceoff.strike import STRIKES, strike_ask
from rules.faceoff.telling import EXPLANATIONS
from rules.game import Entrant, Game, World
from rules.knacks import Knack
from rules.refusal import Refusal
from rules.sheet import STATS, Ability, Sheet, sheet_or_stock
from rules.table import Table

_STEPS = {Stage.TOSS: bouts.toss_coin, Stage.ORDER: bouts.choose_order, Stage.STRIKES: bouts.play_turn}


class FaceOff(Game[Match, Competitor]):
    key = "faceoff"
    title = "Face Off"
    full_noun = "Face Off match"
    state_type = Match
    recruit_type = Competitor
    fewest_seats = 2
    most_seats = 2
    begins_when_full = True
    options = OPTIONS
    adjustable = ("endurance", "fouls")
    calls: ClassVar[Mapping[str, str]] = {
        "flinch": "The defender flinches at the coming strike: 2 fouls, and a miss may be struck again",
        "foul": "Call a foul, or as many as the amount",
        "bonus": "Add the amount to the seat's next check, where magic is allowed",
    }
    stats = STATS
    explanations = EXPLANATIONS

    def new(self, options: Mapping[str, str], world: World) -> Match:
        return Match(Options.read(options))

    def recruit(self, sheet: str | None, world: World) -> Competitor:
        return Competitor.of(sheet_or_stock(sheet))

    def npcs(self, world: World) -> Mapping[str, Competitor]:
        return {npc.name: npc.competitor for npc in ROSTER}

    def difficulty(self, recruit: Competitor) -> str:
        tiers = (
            npc.tier.value for npc in ROSTER if npc.name == recruit.sheet.name and npc.competitor == recruit
        )
        return next(tiers, "") or by_level(recruit.sheet.level)

    def join(self, state: Match, entrant: Entrant[Competitor], table: Table) -> None:
        if len(state.fighters) == self.most_seats:
            raise Refusal("Face Off is for two, and both seats are taken.")
        endurance = max(1, entrant.recruit.sheet.modifier(Ability.CON)) + state.options.bonus_endurance
        fighter = Fighter(entrant.name, entrant.recruit, entrant.npc, endurance)
        check_sizes(state, entrant)
        bouts.refresh(fighter, state)
        state.fighters.append(fighter)

    def begin(self, state: Match, table: Table) -> None:
        if state.stage is not Stage.LOBBY:
            raise Refusal("This match has already begun.")
        if len(state.fighters) < self.fewest_seats:
            raise Refusal("Face Off needs two competitors.")
        if state.options.first is First.TOSS:
            state.stage = Stage.TOSS
        else:
            state.opener = 0 if state.options.first is First.CHALLENGER else 1
            bouts.open_bout(state, table)

    def step(self, state: Match, table: Table) -> None:
        _STEPS[state.stage](state, table)

    def is_over(self, state: Match) -> bool:
        return state.stage is Stage.OVER

    def winners(self, state: Match) -> Sequence[str]:
        return [] if state.winner is None else [state.winner]

    def view(self, state: Match, viewer: Viewer) -> Board:
        return board(state)

    def next_move(self, state: Match, seat: str) -> Ask | None:
        if state.stage not in _STEPS:
            return None
        fighter = state.fighter(seat)
        return strike_ask(fighter, state.opponent(fighter))

    def odds(self, state: Match, ask: Ask, hidden: frozenset[str]) -> Sequence[Odds]:
        if ask.key != "strike" or ask.seat in hidden:
            return []
        return [strike_odds(state, option, hidden) for option in ask.options if option in STRIKES]

    def portrait(self, recruit: Competitor) -> str:
        return recruit.sheet.portrait

    def remove(self, state: Match, seat: str, how: str, table: Table) -> None:
        if state.stage is Stage.LOBBY:
            state.fighters.remove(state.fighter(seat))
            return
        fighter = _in_play(state, seat)
        fighter.withdrawn = True
        table.say(Entry(seat, how, Tone.RULING))
        bouts.finish(state.opponent(fighter), state, table)

    def adjust(self, state: Match, seat: str, meter: str, by: int, table: Table) -> None:
        adjust = rulings.adjust_fouls if meter == "fouls" else rulings.adjust_endurance
        adjust(_in_play(state, seat), by, state, table)

    def heal(self, state: Match, seat: str, amount: int, table: Table) -> None:
        super().heal(state, seat, state.regainable(state.fighter(seat), amount), table)

    def modifiers(self, state: Match, seat: str, stat: str) -> Sequence[Term]:
        return [state.fighter(seat).competitor.sheet.stat(stat)]

    def knack(self, state: Match, seat: str, stat: str) -> Knack:
        sheet = state.fighter(seat).competitor.sheet
        return sheet.knack(sheet.stat(stat).label)

    def call(self, state: Match, seat: str, name: str, detail: str, amount: int, table: Table) -> None:
        ahead = name == "flinch" and detail == rulings.AHEAD
        fighter = state.fighter(seat) if ahead and state.stage is Stage.LOBBY else _in_play(state, seat)
        if name == "flinch":
            rulings.flinch(fighter, state, table, ahead=ahead)
        elif name == "foul":
            rulings.call_foul(fighter, amount or 1, state, table)
        else:
            rulings.grant_bonus(fighter, amount, detail, state, table)

    def carry(self, state: Match, seat: str, sheet: str, world: World) -> str:
        learned = state.fighter(seat).learned
        if not learned:
            return sheet
        stored = json.loads(sheet)
        memories = list(dict.fromkeys((*stored.get("memories", ()), *learned)))
        return (
            sheet
            if memories == stored.get("memories")
            else json.dumps(stored | {"memories": memories}, ensure_ascii=False)
        )

    def features(self, sheet: Sheet) -> set[str]:
        return features_used(sheet)


def _in_play(match: Match, seat: str) -> Fighter:
    if match.stage not in _STEPS:
        raise Refusal("The match is over." if match.stage is Stage.OVER else "The match has not begun.")
    return match.fighter(seat)


def check_sizes(match: Match, entrant: Entrant[Competitor]) -> None:
    """Refuse an entrant who is too small for whoever is seated, or the other way about."""
    if match.fighters and match.options.size_limit:
        newcomer = Fighter(entrant.name, entrant.recruit, entrant.npc, 0)
        _check_size(newcomer, match.fighters[0])
        _check_size(match.fighters[0], newcomer)


def _check_size(fighter: Fighter, opponent: Fighter) -> None:
    smallest = unique_trait(fighter).smallest_opponent
    if opponent.competitor.sheet.size < smallest:
        start = "/faceoff exhibition" if opponent.npc else "/faceoff challenge"
        whom = "both NPCs" if opponent.npc else "the player as opponent and this NPC as npc"
        raise Refusal(
            f"{fighter.name} only takes on those of size {smallest.name.title()} or more, and {opponent.name}"
            f" is smaller. A moderator can waive that with {start}: name {whom}, and set ignore_size to True."
        )
