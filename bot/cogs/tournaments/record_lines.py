"""Wins, losses and medals in words."""

from bot.cogs.tournaments.messages import MEDAL_SIGNS
from bot.services.tournaments.ladder import Record, Score
from bot.services.tournaments.records import FACE_OFF_NPCS, Career
from bot.views.text import escape, listed, small
from rules.registry import GAMES

#: The latest of a character's titles that are named.
_TITLES = 10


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
