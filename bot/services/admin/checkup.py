"""Whether a database is fit to serve from. Nothing here writes."""

import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import URL, Connection, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee.loaded_match import LoadedMatch
from bot.referee.server import ServerSettings
from bot.services.admin.departures import departed
from bot.store import direct, files, schema
from bot.store.failures import checked_url, explained
from bot.store.matches import Stored, by_id
from bot.store.tables import matches, metadata
from rules.board import MODERATOR
from rules.names import counted
from rules.refusal import Refusal


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    text: str


async def examine(address: str) -> list[Finding]:
    """The findings, up to the first problem that stops the examination."""
    findings = []
    try:
        with explained():
            async for finding in _examine(checked_url(address)):
                findings.append(finding)
    except Refusal as refusal:
        findings.append(Finding(Verdict.PROBLEM, str(refusal)))
    return findings


async def _examine(url: URL) -> AsyncIterator[Finding]:
    if file := direct.file_of(url):
        yield _examine_file(file)
        if not file.exists():
            return
    async with direct.reading(url) as connection:
        if not file:
            yield Finding(Verdict.OK, f"PostgreSQL answers: database {url.database} on {url.host}.")
        revision, latest = await schema.revision_of(connection), schema.known_revisions()[0]
        if revision != latest:
            state = f"has schema {revision}" if revision else "is empty"
            yield Finding(Verdict.NOTE, f"The database {state}: the bot brings it to {latest} as it starts.")
        elif await _schema_differences(connection):
            raise Refusal(f"The tables are not those of schema {latest}: restore a backup.")
        else:
            yield Finding(Verdict.OK, f"The schema is this release's, {latest}.")
            async for finding in _examine_matches(connection):
                yield finding
            for guild_id, at in (await departed(connection)).items():
                seen = datetime.fromtimestamp(at, UTC).date()
                yield Finding(
                    Verdict.NOTE,
                    f"Server {guild_id} has removed the bot (seen on {seen}). "
                    f"To erase its data: dicewarden forget --server {guild_id}",
                )


def _examine_file(file: Path) -> Finding:
    file = file.resolve()
    if not os.access(file.parent, os.W_OK) or (file.exists() and not os.access(file, os.W_OK)):
        raise Refusal(f"{file} cannot be written: check that its folder exists, and who owns both.")
    if not file.exists():
        return Finding(Verdict.NOTE, f"There is no database at {file} yet: the bot makes it as it starts.")
    if damage := files.damage(file):
        raise Refusal(f"{file} is damaged ({damage}): restore a backup.")
    return Finding(Verdict.OK, f"{file} passes SQLite's integrity check.")


async def _examine_matches(connection: AsyncConnection) -> AsyncIterator[Finding]:
    sound = 0
    query = select(matches).where(matches.c.open_in.is_not(None)).order_by(matches.c.id)
    for row in (await connection.execute(query)).all():
        match = f"Match {row.id} (server {row.guild_id}, channel {row.channel_id})"
        if reason := _why_unplayable(await by_id(connection, row.guild_id, row.id)):
            yield Finding(Verdict.PROBLEM, f"{match} does not load: {reason}")
            continue
        sound += 1
        if row.fault:
            yield Finding(Verdict.NOTE, f"{match} cannot be posted to. {row.fault}")
    yield Finding(Verdict.OK, f"{counted(sound, 'open match loads', 'open matches load')}.")


def _why_unplayable(stored: Stored | None) -> str | None:
    if stored is None:
        return "its latest step is missing."
    try:
        ServerSettings.load(stored.settings)
        LoadedMatch.of(stored).board(MODERATOR)
    except Refusal as refusal:
        return str(refusal)
    except Exception as error:
        # Its message could quote what players wrote.
        return f"its stored state raises {type(error).__name__}."
    return None


async def _schema_differences(connection: AsyncConnection) -> list[object]:
    """Return how the tables differ from this release's. Other applications' tables are no difference."""

    def ours(name: str | None, kind: str, _parents: object) -> bool:
        return kind != "table" or name in metadata.tables

    def compare(sync: Connection) -> list[object]:
        return list(compare_metadata(MigrationContext.configure(sync, opts={"include_name": ours}), metadata))

    return await connection.run_sync(compare)
