"""The story: what is told outside matches, when story days passed, and which messages show posts."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

# The sentence that releases 1.0 and 1.1 wrote in the moderators' log.
_DAYS = re.compile(r"lets (\d+) story days? pass: it is now day (\d+)")


def upgrade() -> None:
    op.create_table(
        "passages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("audience", sa.Text(), nullable=False, server_default=""),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("sequence", sa.BigInteger(), nullable=False),
        sa.Column("entries", sa.Text(), nullable=False),
        sa.Column("scene", sa.Text(), nullable=False),
        sa.Column("teller", sa.Text(), nullable=False),
        sa.Column("portrait", sa.Text(), nullable=False),
        sa.Column("in_story", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_passages")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_passages_guild_id_at"), "passages", ["guild_id", "at"])
    op.create_table(
        "post_messages",
        sa.Column("message_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("first_step", sa.Integer(), nullable=False),
        sa.Column("last_step", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("message_id", name=op.f("pk_post_messages")),
    )
    op.create_index(op.f("ix_post_messages_guild_id_source"), "post_messages", ["guild_id", "source"])
    days = op.create_table(
        "story_days",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("sequence", sa.BigInteger(), nullable=False),
        sa.Column("before", sa.Integer(), nullable=False),
        sa.Column("after", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_story_days")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_story_days_guild_id"), "story_days", ["guild_id"])
    acts = sa.text("SELECT guild_id, at, act FROM audit WHERE act LIKE 'lets %' ORDER BY id")
    rows = [
        {
            "guild_id": guild_id,
            "at": at,
            "sequence": 0,
            "before": int(it[2]) - int(it[1]),
            "after": int(it[2]),
        }
        for guild_id, at, act in op.get_bind().execute(acts)
        if (it := _DAYS.fullmatch(act))
    ]
    op.bulk_insert(days, rows)
