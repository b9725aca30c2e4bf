"""How rooms stand, the room that a catalog entry lies in, and the Jock who cannot solve puzzles."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("catalog", sa.Column("room_key", sa.Text(), nullable=False, server_default=""))
    for column in ("room_key", "name_key"):
        op.create_index(op.f(f"ix_catalog_guild_id_{column}"), "catalog", ["guild_id", column])
    op.create_table(
        "room_marks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("room", sa.Text(), nullable=False),
        sa.Column("character_id", sa.Integer()),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_room_marks")),
        sa.UniqueConstraint("guild_id", "kind", "key", name=op.f("uq_room_marks_guild_id_kind_key")),
        sa.ForeignKeyConstraint(
            ["character_id"], ["characters.id"], name=op.f("fk_room_marks_character_id"), ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_room_marks_character_id"), "room_marks", ["character_id"])
    op.create_index(op.f("ix_room_marks_guild_id_room"), "room_marks", ["guild_id", "room"])
    _bar_jocks_from_puzzles()


def _bar_jocks_from_puzzles() -> None:
    """A server that has changed the Jock has its own copy of the class."""
    names = ("guild_id", "kind", "name_key", "body")
    catalog, connection = sa.table("catalog", *map(sa.column, names)), op.get_bind()
    jocks = catalog.c.kind == "class", catalog.c.name_key == "jock"
    for guild_id, body in connection.execute(
        sa.select(catalog.c.guild_id, catalog.c.body).where(*jocks)
    ).all():
        barred = json.dumps(
            json.loads(body) | {"no_puzzles": True}, ensure_ascii=False, separators=(",", ":")
        )
        its = catalog.c.guild_id == sa.literal(guild_id, sa.BigInteger())
        connection.execute(sa.update(catalog).where(*jocks, its).values(body=barred))
