"""/standings, and wins, losses and medals in words."""

from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import played
from bot.cogs.tournaments.messages import MEDAL_SIGNS
from bot.services.tournaments.ladder import FACE_OFF_NPCS, SETTLED, START, Career, Record, Score, ladder
from bot.services.tournaments.starting import read_game
from bot.views.cards import Card, button, button_rows, cards, page_of
from bot.views.text import bold, escape, listed, small, user
from rules.registry import GAMES

#: Of each game, where all are shown together.
_LEADERS = 5
_KEY = small(
    f"Ratings start at {START}, and only matches between players move them. "
    f"The order is by rating less its ±. One marked ? rests on fewer than {SETTLED} matches."
)
#: The latest of a character's titles that are named.
_TITLES = 10


class Standings(Cog):
    @command(public=True)
    async def standings(
        self, request: Request, game: Annotated[str, played(GAMES)] | None = None, public: bool = False
    ) -> None:
        """Ratings, wins and medals on this server

        Args:
            game: One game's whole ladder; the leaders of each if left out
            public: True shows it to the channel
        """
        if game:
            pages = [await _ladder(request, read_game(game, tuple(GAMES)).key, 0, public)]
        else:
            pages = await _leaders(request, public)
        await (request.public if public else request.private)(pages)

    @route("standings")
    async def turn_to(self, request: Request, game: str, page: int) -> None:
        pressed, card = request.interaction.message, await _ladder(request, game, page)
        await (request.update if pressed and pressed.flags.ephemeral else request.private)(card)


async def _ladder(request: Request, game: str, page: int, public: bool = False) -> Card:
    lines = await _lines(request, game, public)
    note = _KEY if lines else "No player has finished a match of it here yet."
    return page_of(f"### {GAMES[game].title} standings\n{note}", lines, page, "standings", game)


async def _leaders(request: Request, public: bool) -> list[Card]:
    ladders = {game: lines for game in GAMES if (lines := await _lines(request, game, public))}
    if not ladders:
        return cards(["No player has finished a match here yet. `/help` shows how to start one."])
    blocks = [[f"### {GAMES[game].title}", *lines[:_LEADERS]] for game, lines in ladders.items()]
    more = [
        button(f"All {len(lines)} in {GAMES[game].title}", "standings", game, 0)
        for game, lines in ladders.items()
        if len(lines) > _LEADERS
    ]
    return cards(*blocks, [_KEY], rows=button_rows(more))


async def _lines(request: Request, game: str, public: bool) -> list[str]:
    async with request.read() as tx:
        records = await ladder(tx, game, tx.channel_sight if public else tx.sight)
    shown = [(user_id, record) for user_id, record in records.items() if scores(record) or record.titles]
    return [_line(place, user_id, record) for place, (user_id, record) in enumerate(shown, 1)]


def _line(place: int, user_id: int, record: Record) -> str:
    rating = f"**{record.rating}{'?' if record.rated < SETTLED else ''}** ±{record.doubt}"
    heading = f"{place}\\. {bold(record.name)} {user(user_id)} · {rating if record.rated else 'unrated'}"
    titles = f"🏆{record.titles}" if record.titles else ""
    return f"{heading}\n{small(' · '.join(filter(None, [scores(record), titles])))}"


def scores(record: Record) -> str:
    players, npcs = _score(record.against_players), _score(record.against_npcs)
    medals = " ".join(f"{sign}{record.medals[it]}" for it, sign in MEDAL_SIGNS.items() if record.medals[it])
    return " · ".join(filter(None, [players, npcs and f"against NPCs {npcs}", medals]))


def career_lines(career: Career) -> list[str]:
    lines = [f"**{GAMES[game].title}:** {scores(it)}" for game, it in career.records.items() if scores(it)]
    earlier = len(career.titles) - _TITLES
    lines += listed(Titles=[*career.titles[-_TITLES:], *([f"and {earlier} more"] if earlier > 0 else [])])
    if "faceoff" in career.records:
        lines.append(f"**Face Off NPCs beaten:** {len(career.beaten)} of {len(FACE_OFF_NPCS)}")
        lines += [small(escape(", ".join(career.beaten)))] if career.beaten else []
    return lines


def _score(score: Score) -> str:
    drawn = f", {score.draws} drawn" if score.draws else ""
    return f"{score.wins} won, {score.losses} lost{drawn}" if score.played else ""
