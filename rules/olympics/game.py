"""The Olympic skill challenge, as the referee sees it."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rules.asks import Ask, Choice, Field
from rules.board import Board, Odds, Viewer
from rules.difficulty import by_level
from rules.entries import Entry, Term
from rules.game import Entrant, Game, World
from rules.knacks import Knack
from rules.names import pick
from rules.olympics import play, rulings
from rules.olympics.leaderboard import leaderboard
from rules.olympics.programme import OBSTACLE_RACE, SHIPPED, events, stock_athletes
from rules.olympics.race import Athlete, Race
from rules.olympics.standings import champions, close, medal, standings
from rules.olympics.surge import NO_SURGES, SURGE, surge_check
from rules.olympics.telling import EXPLANATIONS
from rules.olympics.turn import Turn, turn_odds
from rules.refusal import Refusal
from rules.sheet import STATS, Sheet, sheet_or_stock
from rules.table import Table

_EVENTS = [Choice(event.name, note=event.terms) for event in SHIPPED]


class Olympics(Game[Race, Sheet]):
    key = "olympics"
    title = "Olympics"
    noun = "race"
    state_type = Race
    recruit_type = Sheet
    fewest_seats = 1
    most_seats = 12
    has_rounds = True
    orders = (SURGE,)
    options = (Field("event", "Event", _EVENTS, default=(OBSTACLE_RACE.name,), free=True),)
    adjustable = ("points", "successes", "failures", "surge")
    calls: ClassVar[Mapping[str, str]] = {
        "approve": "Let an athlete use a creative skill",
        "bonus": "Give a one-off bonus to an athlete's next check",
    }
    stats = STATS
    explanations = EXPLANATIONS

    def new(self, options: Mapping[str, str], world: World) -> Race:
        on_offer = events(world)
        event = on_offer[pick(options["event"], on_offer, "event")]
        event.check()
        return Race(event)

    def recruit(self, sheet: str | None, world: World) -> Sheet:
        return sheet_or_stock(sheet)

    def npcs(self, world: World) -> Mapping[str, Sheet]:
        return stock_athletes()

    def difficulty(self, recruit: Sheet) -> str:
        return by_level(recruit.level)

    def join(self, state: Race, entrant: Entrant[Sheet], table: Table) -> None:
        athlete = Athlete(entrant.name, entrant.recruit, npc=entrant.npc)
        athlete.learn(*state.event.skills, *state.event.edition.tricks, *state.event.edition.surge_skills)
        state.athletes.append(athlete)
        if state.round:
            table.say(Entry(athlete.name, "joins the race late, and goes last in each round"))
            surge_check(state, athlete, table)

    def begin(self, state: Race, table: Table) -> None:
        if not state.athletes:
            raise Refusal("A race needs at least one athlete.")
        play.start(state, table)

    def step(self, state: Race, table: Table) -> None:
        play.take_turn(state, table)

    def is_over(self, state: Race) -> bool:
        return state.over

    def winners(self, state: Race) -> Sequence[str]:
        return champions(state)

    def places(self, state: Race) -> Mapping[str, int]:
        return {athlete.name: place for place, athlete in standings(state)}

    def view(self, state: Race, viewer: Viewer) -> Board:
        return leaderboard(state)

    def next_move(self, state: Race, seat: str) -> Ask | None:
        athlete = state.athlete(seat)
        return Turn(state, athlete).ask() if state.round and athlete.running and not state.over else None

    def odds(self, state: Race, ask: Ask, hidden: frozenset[str]) -> Sequence[Odds]:
        if ask.key != "check" or ask.seat is None or ask.seat in hidden:
            return ()
        return turn_odds(state, state.athlete(ask.seat))

    def portrait(self, recruit: Sheet) -> str:
        return recruit.portrait

    def remove(self, state: Race, seat: str, how: str, table: Table) -> None:
        rulings.withdraw(state, state.athlete(seat), how, table)

    def adjust(self, state: Race, seat: str, meter: str, by: int, table: Table) -> None:
        rulings.adjust(state, state.athlete(seat), meter, by, table)

    def medals(self, state: Race) -> Mapping[str, str]:
        return {it.name: won for place, it in standings(state) if (won := medal(place, it))}

    def modifiers(self, state: Race, seat: str, stat: str) -> Sequence[Term]:
        return [state.athlete(seat).sheet.stat(stat)]

    def knack(self, state: Race, seat: str, stat: str) -> Knack:
        sheet = state.athlete(seat).sheet
        return sheet.knack(sheet.stat(stat).label)

    def call(self, state: Race, seat: str, name: str, detail: str, amount: int, table: Table) -> None:
        if name == "approve":
            rulings.approve(state, state.athlete(seat), detail, table)
        else:
            rulings.grant_bonus(state.athlete(seat), amount, table)

    def end(self, state: Race, table: Table) -> None:
        if state.round:
            close(state, table)

    def features(self, sheet: Sheet) -> set[str]:
        return {feature for name in NO_SURGES if (feature := sheet.feature(name))}
