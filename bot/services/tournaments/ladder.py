"""Each player's wins, losses, medals and rating in one game, and each character's career."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from openskill.models import PlackettLuce, PlackettLuceRating

from bot.referee.audience import Visibility
from bot.referee.transaction import Transaction
from bot.services.tournaments import queries
from bot.services.tournaments.state import Entrant, Tournament
from bot.store import results
from bot.store.results import FORFEITED, Placing, Result
from rules.faceoff import FaceOff
from rules.faceoff.roster import ROSTER

#: With fewer rated matches than this, a rating says little.
SETTLED = 5
#: Ratings are shown on a scale where everyone starts at this, and a unit of the model's is so many points.
START, _POINTS = 1000, 40
_MODEL = PlackettLuce()
FACE_OFF_NPCS = [npc.name for npc in ROSTER]


@dataclass(slots=True)
class Score:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass(slots=True)
class Record:
    #: As in their latest match.
    name: str = ""
    against_players: Score = field(default_factory=Score)
    #: Matches in which no other player was an opponent.
    against_npcs: Score = field(default_factory=Score)
    medals: Counter[str] = field(default_factory=Counter)
    titles: int = 0
    skill: PlackettLuceRating = field(default_factory=_MODEL.rating)
    rated: int = 0

    @property
    def rating(self) -> int:
        return round(START + _POINTS * (self.skill.mu - _MODEL.mu))

    @property
    def doubt(self) -> int:
        """One standard deviation."""
        return round(_POINTS * self.skill.sigma)

    def count(self, result: Result, own: Placing) -> None:
        """A match with no opponent, such as a race run alone, counts for nothing."""
        self.name = own.name
        if not (rivals := opponents(result, own)):
            return
        score = self.against_players if any(it.npc is None for it in rivals) else self.against_npcs
        score.wins += own.won
        score.draws += not result.winners
        score.losses += bool(result.winners) and not own.won
        self.medals.update(filter(None, [own.medal]))


def opponents(result: Result, own: Placing) -> list[Placing]:
    return [it for it in result.placings if it is not own and not (own.side and it.side == own.side)]


async def ladder(tx: Transaction, game: str, sight: Visibility) -> dict[int, Record]:
    """Return the players' records by user, best first."""
    found = await results.find(tx.connection, tx.guild_id, game=game, with_players=True)
    records = await asyncio.to_thread(tally, seen(found, sight))
    for tournament, champion in await titles(tx, sight):
        if tournament.game == game and champion.user_id:
            records.setdefault(champion.user_id, Record(champion.name)).titles += 1
    return in_order(records)


def in_order(records: dict[int, Record]) -> dict[int, Record]:
    """Order records by their rating less its doubt, so that a few lucky matches count for less than many."""

    def rank(record: Record) -> tuple[float, ...]:
        return record.rated > 0, record.skill.ordinal(z=1), record.against_npcs.wins

    return dict(sorted(records.items(), key=lambda item: rank(item[1]), reverse=True))


def seen(found: Iterable[Result], sight: Visibility) -> Iterator[Result]:
    """Yield the results that may be shown, without those who forfeited. A player knows of their own."""
    for result in found:
        is_own = sight.user_id and any(placing.user_id == sight.user_id for placing in result.placings)
        if is_own or sight.sees(result.channel_id, result.audience):
            yield replace(result, placings=[it for it in result.placings if it.fate != FORFEITED])


async def titles(tx: Transaction, sight: Visibility) -> list[tuple[Tournament, Entrant]]:
    rows = await queries.on_server(tx.connection, tx.guild_id, is_open=False)
    finished = (row.load() for row in rows if sight.sees(row.channel_id, row.audience))
    return [(it, it.entrants[seed]) for it in finished for seed in it.champions]


def tally(found: Iterable[Result]) -> dict[int, Record]:
    records: dict[int, Record] = {}
    for result in found:
        sides: dict[str | int, list[tuple[Placing, Record]]] = {}
        for number, placing in enumerate(result.placings):
            if placing.npc is None:
                # A forgotten player is rated as a newcomer each time.
                record = records.setdefault(placing.user_id, Record()) if placing.user_id else Record()
                record.count(result, placing)
                sides.setdefault(placing.side or number, []).append((placing, record))
        if result.winners:
            _rate(list(sides.values()))
    return records


def _rate(sides: Sequence[Sequence[tuple[Placing, Record]]]) -> None:
    """Rate one match. Sides that share a place take turns at the places that they span, and get the mean.

    The model's own rule for a tie divides a gain among those who share it, which puts a shared gold below
    the bronze.
    """
    by_place: dict[int, list[list[Record]]] = {}
    for side in sides:
        by_place.setdefault(min(placing.place for placing, _ in side), []).append([it for _, it in side])
    ties = [by_place[place] for place in sorted(by_place)]
    if len(ties) < 2:
        # Players who are all level, such as two who left a race to an NPC, have drawn.
        return
    skills: dict[int, list[PlackettLuceRating]] = {}
    for turn in range(max(map(len, ties))):
        order = [(team, len(tie)) for tie in ties for team in (*tie[turn:], *tie[:turn])]
        rated = _MODEL.rate([[record.skill for record in team] for team, _ in order])
        for (team, turns), found in zip(order, rated, strict=True):
            if turn < turns:
                for record, skill in zip(team, found, strict=True):
                    skills.setdefault(id(record), []).append(skill)
    for record in (record for side in sides for _, record in side):
        own = skills[id(record)]
        record.skill = _MODEL.rating(fmean(it.mu for it in own), fmean(it.sigma for it in own))
        record.rated += 1


@dataclass(slots=True)
class Career:
    #: By game.
    records: dict[str, Record] = field(default_factory=dict)
    #: The tournaments that they have won.
    titles: list[str] = field(default_factory=list)
    #: Of `FACE_OFF_NPCS`, in that order.
    beaten: list[str] = field(default_factory=list)


async def career(tx: Transaction, character_id: int, sight: Visibility) -> Career:
    found, beaten = Career(), set[str | None]()
    for result in seen(await results.find(tx.connection, tx.guild_id, character_id=character_id), sight):
        own = next((placing for placing in result.placings if placing.character_id == character_id), None)
        if own is None:
            continue
        found.records.setdefault(result.game, Record()).count(result, own)
        if result.game == FaceOff.key and own.won:
            beaten.update(rival.npc for rival in opponents(result, own))
    found.beaten = [name for name in FACE_OFF_NPCS if name in beaten]
    found.titles = [it.name for it, winner in await titles(tx, sight) if winner.character_id == character_id]
    return found
