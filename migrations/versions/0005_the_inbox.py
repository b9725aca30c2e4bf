"""The moderators' inbox: what has no other home, who has claimed what, and checks that wait for a reveal."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("checks", sa.Column("is_owing", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "memos",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("audience", sa.Text(), nullable=False, server_default=""),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("post", sa.Text(), nullable=False),
        sa.Column("match_id", sa.Integer()),
        sa.Column("step", sa.Integer()),
        sa.Column("seat", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_memos")),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_memos_match_id"), ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
    for column in ("guild_id", "match_id"):
        op.create_index(op.f(f"ix_memos_{column}"), "memos", [column])
    op.create_table(
        "claims",
        sa.Column("guild_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "key", name=op.f("pk_claims")),
    )
