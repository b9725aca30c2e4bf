"""News outside matches, what can be brought back, and the order of a channel's matches."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "notices",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("interaction_id", sa.BigInteger(), nullable=True),
        sa.Column("message", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_notices")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_notices_channel_id"), "notices", ["channel_id"])
    op.create_table(
        "reversals",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("change", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reversals")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_reversals_guild_id"), "reversals", ["guild_id"])
    op.create_index(op.f("ix_reversals_at"), "reversals", ["at"])
    op.add_column("matches", sa.Column("arrival", sa.Integer(), nullable=False, server_default="0"))
    undoes = sa.text("voids IS NOT NULL")
    op.create_index(
        "ix_steps_voids", "steps", ["match_id", "voids"], sqlite_where=undoes, postgresql_where=undoes
    )
