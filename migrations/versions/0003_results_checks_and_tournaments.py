"""Results, timers, checks, events, tournaments and saved rolls.

Matches that have finished get their results. Their states are read as plain JSON in the form of release 1.0,
and not through the games' code, which goes on changing.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    results = op.create_table(
        "results",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_results_match_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_results")),
        sa.UniqueConstraint("match_id", name=op.f("uq_results_match_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_results_guild_id"), "results", ["guild_id"], unique=False)
    placings = op.create_table(
        "placings",
        sa.Column("result_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("character_id", sa.Integer(), nullable=True),
        sa.Column("npc", sa.Text(), nullable=True),
        sa.Column("side", sa.Text(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("won", sa.Boolean(), nullable=False),
        sa.Column("fate", sa.Text(), nullable=False),
        sa.Column("medal", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(
            ["result_id"], ["results.id"], name=op.f("fk_placings_result_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("result_id", "number", name=op.f("pk_placings")),
    )
    op.create_index(op.f("ix_placings_character_id"), "placings", ["character_id"], unique=False)
    op.create_index(op.f("ix_placings_user_id"), "placings", ["user_id"], unique=False)
    op.create_table(
        "timers",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("set_at", sa.Double(), nullable=False),
        sa.Column("due", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "key", name=op.f("pk_timers")),
    )
    op.create_index(op.f("ix_timers_due"), "timers", ["due"], unique=False)
    op.create_table(
        "checks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("interaction_id", sa.BigInteger(), nullable=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_checks")),
        sa.UniqueConstraint("interaction_id", name=op.f("uq_checks_interaction_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_checks_guild_id"), "checks", ["guild_id"], unique=False)
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_events")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_events_guild_id"), "events", ["guild_id"], unique=False)
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("open_in", sa.BigInteger(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tournaments")),
        sa.UniqueConstraint("open_in", name=op.f("uq_tournaments_open_in")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_tournaments_guild_id"), "tournaments", ["guild_id"], unique=False)
    op.create_table(
        "tournament_matches",
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("pairing", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.BigInteger(), nullable=True),
        sa.Column("match_id", sa.Integer(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_tournament_matches_match_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["tournament_id"],
            ["tournaments.id"],
            name=op.f("fk_tournament_matches_tournament_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("tournament_id", "pairing", name=op.f("pk_tournament_matches")),
    )
    op.create_index(op.f("ix_tournament_matches_match_id"), "tournament_matches", ["match_id"], unique=False)
    op.create_index(
        op.f("ix_tournament_matches_thread_id"), "tournament_matches", ["thread_id"], unique=False
    )
    op.create_table(
        "saved_rolls",
        sa.Column("character_id", sa.Integer(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("expression", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["character_id"], ["characters.id"], name=op.f("fk_saved_rolls_character_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("character_id", "name_key", name=op.f("pk_saved_rolls")),
    )
    op.create_table(
        "threads",
        sa.Column("thread_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("parent_id", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("thread_id", name=op.f("pk_threads")),
    )
    op.create_index(op.f("ix_threads_guild_id"), "threads", ["guild_id"], unique=False)
    op.add_column("matches", sa.Column("title", sa.Text(), server_default="", nullable=False))
    op.add_column("matches", sa.Column("called_users", sa.Text(), server_default="", nullable=False))
    op.add_column("matches", sa.Column("asked_at", sa.Double(), nullable=True))
    op.add_column("characters", sa.Column("chosen", sa.Integer(), server_default="0", nullable=False))
    _record_finished_matches(results, placings)


_FINISHED = sa.text("SELECT id FROM matches WHERE open_in IS NULL ORDER BY updated_at, id")
_MATCH = sa.text(
    "SELECT guild_id, channel_id, game, updated_at, snapshot FROM matches"
    " JOIN steps ON match_id = id AND number = last_step WHERE id = :id"
)


@dataclass
class _Seat:
    won: bool
    fate: str
    side: str = ""
    #: 0 leaves it to who won.
    place: int = 0
    medal: str = ""
    #: Its name on the roster, where the game kept that.
    npc: str = ""


#: The rounds played, and the seats by name.
_Ending = tuple[int, dict[str, _Seat]]


def _record_finished_matches(results: sa.Table, placings: sa.Table) -> None:
    connection = op.get_bind()
    for match_id in connection.scalars(_FINISHED).all():
        row = connection.execute(_MATCH, {"id": match_id}).first()
        try:
            rounds, seats = _read(row.game, json.loads(row.snapshot)) if row else (0, [])
        except (ValueError, LookupError, TypeError):
            # One damaged match, which `dicewarden doctor` names, must not keep the bot from starting.
            continue
        if row and seats:
            result = {"match_id": match_id, "guild_id": row.guild_id, "channel_id": row.channel_id}
            result |= {"game": row.game, "title": "", "at": row.updated_at, "rounds": rounds}
            result_id = connection.scalar(results.insert().values(result).returning(results.c.id))
            numbered = [seat | {"result_id": result_id, "number": n} for n, seat in enumerate(seats)]
            connection.execute(placings.insert(), numbered)


def _read(game: str, match: Any) -> tuple[int, list[dict[str, Any]]]:
    if not match["position"]["begun"]:
        return 0, []
    rounds, ended = _ENDINGS[game](json.loads(match["position"]["state"]))
    behind = 1 + sum(seat.won for seat in ended.values())
    return rounds, [
        {
            "name": seat["name"],
            "user_id": None if seat["npc"] else seat["user_id"],
            "character_id": seat.get("character_id"),
            "npc": (end.npc or seat["name"]) if seat["npc"] else None,
            "side": end.side,
            "place": end.place or (1 if end.won else behind),
            "won": end.won,
            "fate": end.fate,
            "medal": end.medal,
        }
        for seat in match["seats"]
        if (end := ended.get(seat["name"]))
    ]


def _face_off(match: Any) -> _Ending:
    seats = {}
    for fighter in match["fighters"]:
        gone = fighter["withdrawn"] or fighter["fouls"] >= 3
        fate = "down" if fighter["endurance"] == 0 else "left" if gone else "playing"
        seats[fighter["name"]] = _Seat(
            fighter["name"] == match["winner"], fate, npc=fighter["competitor"]["npc"]
        )
    return match["earlier_rounds"] + match["turns"] // 2 + 1, seats


def _duel(bout: Any) -> _Ending:
    duelists = bout["duelists"].items()
    return bout["round"], {
        name: _Seat(name in bout["winners"], it["fate"], it["side"]) for name, it in duelists
    }


def _freak_fest(encounter: Any) -> _Ending:
    seats = {}
    for name, fighter in encounter["fighters"].items():
        health = fighter["character"]["health"]
        fate = (
            "dead" if health <= -10 else "down" if health <= 0 else "left" if fighter["gone"] else "playing"
        )
        seats[name] = _Seat(False, fate, fighter["side"])
    standing = {seat.side for seat in seats.values() if seat.fate == "playing"}
    for seat in seats.values():
        seat.won = standing == {seat.side} and any(other.side != seat.side for other in seats.values())
    return encounter["round"], seats


def _race(race: Any) -> _Ending:
    def rank(athlete: Any) -> tuple[int, ...]:
        if athlete["finished"] is not None and not athlete["withdrawn"] and athlete["failures"] < 3:
            return 0, -athlete["points"], athlete["finished"], -athlete["last_check"]
        return 2 if athlete["withdrawn"] else 1, -len(athlete["successes"]), -athlete["points"]

    ranks, seats = sorted(map(rank, race["athletes"])), {}
    for athlete in race["athletes"]:
        place, finished = ranks.index(rank(athlete)) + 1, rank(athlete)[0] == 0
        medal = {1: "gold", 2: "silver", 3: "bronze"}.get(place, "") if finished else ""
        gone = finished or athlete["withdrawn"]
        fate = "left" if gone else "down" if athlete["failures"] >= 3 else "playing"
        seats[athlete["name"]] = _Seat(medal == "gold", fate, place=place, medal=medal)
    return race["round"], seats


_ENDINGS: dict[str, Callable[[Any], _Ending]] = {
    "faceoff": _face_off,
    "duel": _duel,
    "freakfest": _freak_fest,
    "olympics": _race,
}
