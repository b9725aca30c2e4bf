"""The schema. Every change here needs a migration. Times are seconds since 1970."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

from bot.store.packed import PackedText

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _audience() -> Column[str]:
    """Return the column for who could read a row's channel at the time. See `bot.referee.audience`."""
    return Column("audience", Text, nullable=False, server_default="")


servers = Table(
    "servers",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("settings", Text, nullable=False),
)

# An index of the matches, and their standing with Discord and the clock. The match itself is its last step.
matches = Table(
    "matches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    # The channel while the match is unfinished, and null after: one open match per channel.
    Column("open_in", BigInteger, unique=True),
    Column("game", Text, nullable=False),
    Column("last_step", Integer, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("awaited_user", BigInteger),
    Column("awaits_moderator", Boolean, nullable=False),
    Column("deadline", Double),
    # When the clock next has something to do: the reminder, then the deadline. With no deadline, it
    # looks whether the awaited player has left.
    Column("due", Double, index=True),
    # The last step that has been told to the channel.
    Column("posted", Integer, nullable=False),
    # The message that carries the buttons, and what it should say once it has lost them.
    Column("prompt_id", BigInteger),
    Column("prompt_text", Text),
    # Why the channel cannot be written to, while that is so.
    Column("fault", Text),
    # Counts up as matches start in the channel or are moved to it: the highest is its latest.
    Column("arrival", Integer, nullable=False, server_default="0"),
    Column("title", Text, nullable=False, server_default=""),
    # In rounds, everyone who has yet to move: each id between commas.
    Column("called_users", Text, nullable=False, server_default=""),
    # Since when it has waited for them, or for the awaited user.
    Column("asked_at", Double),
    _audience(),
    Index(None, "channel_id", "id"),
    Index(None, "guild_id", "open_in"),
    # Buttons name their match, so an id is never used twice.
    sqlite_autoincrement=True,
)

# Append-only: the log, the snapshots, the undo stack and the unposted messages.
steps = Table(
    "steps",
    metadata,
    Column("match_id", ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("interaction_id", BigInteger, unique=True),
    Column("user_id", BigInteger),
    Column("at", Double, nullable=False),
    Column("announced", Boolean, nullable=False),
    # The first step that this one undoes.
    Column("voids", Integer),
    Column("dice", PackedText, nullable=False),
    Column("entries", PackedText, nullable=False),
    Column("snapshot", PackedText, nullable=False),
    # The last, where it undoes several.
    Column("voids_to", Integer),
    # Set when its match moves away from those who could read it. Until then it is the match's.
    Column("audience", Text),
    Index(
        "ix_steps_voids",
        "match_id",
        "voids",
        sqlite_where=text("voids IS NOT NULL"),
        postgresql_where=text("voids IS NOT NULL"),
    ),
)

# Each interaction that has written something, so that none does so twice.
interactions = Table(
    "interactions",
    metadata,
    Column("interaction_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    # What they went by then, a name to a line, for `forget` to look for in other people's words.
    Column("names", Text, nullable=False),
    sqlite_with_rowid=False,
)

# News of what was stored outside any match. A row lasts until its channel has been told.
notices = Table(
    "notices",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False, index=True),
    Column("user_id", BigInteger),
    Column("interaction_id", BigInteger),
    Column("message", Text, nullable=False),
    # The live card that this posts or, with no message, draws again, such as `check:7`.
    Column("card", Text, nullable=False, server_default=""),
    # The id is the message's nonce.
    sqlite_autoincrement=True,
)

# The journal: commands outside any match, for as long as they can be undone.
reversals = Table(
    "reversals",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Column("at", Double, nullable=False, index=True),
    Column("change", Text, nullable=False),
    # Buttons name it.
    sqlite_autoincrement=True,
)

# Each thing that such a command changed. Null is a thing that does not exist.
changes = Table(
    "changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reversal_id", ForeignKey("reversals.id", ondelete="CASCADE"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("before", Text),
    Column("after", Text),
    UniqueConstraint("reversal_id", "kind", "key"),
    sqlite_autoincrement=True,
)

# What is left of long work, a transaction's worth to a row. The first row of a job holds its state.
job_parts = Table(
    "job_parts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("job", Text),
    Column("items", Text, nullable=False),
    sqlite_autoincrement=True,
)

characters = Table(
    "characters",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("owner_id", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("active", Boolean, nullable=False),
    Column("approved", Boolean, nullable=False),
    Column("sheet", Text, nullable=False),
    # An edit that waits for a moderator.
    Column("proposed", Text),
    # The match that owns the character for now.
    Column("held_by", ForeignKey("matches.id", ondelete="SET NULL"), index=True),
    # Counts up as its owner makes characters active, whatever their kind: the highest was chosen last.
    Column("chosen", Integer, nullable=False, server_default="0"),
    # A moderator's sheet that is kept to be picked as an NPC, and which players never hear of.
    Column("npc", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("guild_id", "owner_id", "kind", "name_key"),
    # Matches name their characters, so an id is never used twice.
    sqlite_autoincrement=True,
)

# What has happened to each character. See `bot.store.facts`.
facts = Table(
    "facts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("character_id", ForeignKey("characters.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    _audience(),
    Column("user_id", BigInteger),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("effect", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("why", Text, nullable=False),
    Column("reversal_id", Integer, index=True),
    Column("match_id", Integer, index=True),
    Column("step", Integer),
    Column("undone", Boolean, nullable=False),
    Index(None, "guild_id", "at"),
    sqlite_autoincrement=True,
)

catalog = Table(
    "catalog",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("kind", Text, primary_key=True),
    Column("name_key", Text, primary_key=True),
    Column("body", Text, nullable=False),
    # The folded name of the room that it is or lies in, so that one room's entries are read without the rest.
    Column("room_key", Text, nullable=False, server_default=""),
    Index(None, "guild_id", "room_key"),
    Index(None, "guild_id", "name_key"),
)

# How rooms stand, and who is where. See `bot.services.whereabouts.marks`.
room_marks = Table(
    "room_marks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("room", Text, nullable=False),
    Column("character_id", ForeignKey("characters.id", ondelete="CASCADE"), index=True),
    Column("body", Text, nullable=False),
    UniqueConstraint("guild_id", "kind", "key"),
    Index(None, "guild_id", "room"),
    # Buttons and timers name it.
    sqlite_autoincrement=True,
)

# What moderators did, and what only they may see. Each row also goes to the server's log channel.
audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Column("at", Double, nullable=False),
    Column("act", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("own_character", Boolean, nullable=False),
    Column("entries", Text, nullable=False),
    Column("posted", Boolean, nullable=False),
    Index(None, "guild_id", "posted"),
    sqlite_autoincrement=True,
)

# What moderators must see or answer, and has no other home. See `bot.store.memos`.
memos = Table(
    "memos",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("channel_id", BigInteger, nullable=False),
    _audience(),
    Column("user_id", BigInteger),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("post", Text, nullable=False),
    Column("match_id", ForeignKey("matches.id", ondelete="CASCADE"), index=True),
    Column("step", Integer),
    Column("seat", Text, nullable=False),
    Column("answer", Text, nullable=False),
    # Buttons name it.
    sqlite_autoincrement=True,
)

# Which moderator has taken on an item of the inbox.
claims = Table(
    "claims",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("key", Text, primary_key=True),
    Column("user_id", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
)

# Dice rolled outside matches. Those in direct messages have no server.
rolls = Table(
    "rolls",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger),
    Column("channel_id", BigInteger, nullable=False),
    Column("user_id", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
    Column("expression", Text, nullable=False),
    Column("result", Text, nullable=False),
    Column("secret", Boolean, nullable=False),
    Column("dice", Text, nullable=False),
    _audience(),
    Index(None, "guild_id", "user_id"),
    sqlite_autoincrement=True,
)

# A channel's timed whiff effects and open whiff choices.
whiffs = Table(
    "whiffs",
    metadata,
    Column("channel_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("state", Text, nullable=False),
)

# When each shard was last known to be serving, so that time spent down is not held against players.
heartbeats = Table(
    "heartbeats",
    metadata,
    Column("shard_count", Integer, primary_key=True, autoincrement=False),
    Column("shard_id", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
)

# How each finished match came out. It is written as the match ends, and deleted if that is undone.
results = Table(
    "results",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("match_id", ForeignKey("matches.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("game", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("rounds", Integer, nullable=False),
    # Ids give the order in which matches ended.
    sqlite_autoincrement=True,
)

# Each seat of a result.
placings = Table(
    "placings",
    metadata,
    Column("result_id", ForeignKey("results.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    # Null for an NPC, and for a player who has been forgotten.
    Column("user_id", BigInteger, index=True),
    Column("character_id", Integer, index=True),
    # The name that an NPC has on its roster. Null for a player.
    Column("npc", Text),
    Column("side", Text, nullable=False),
    Column("place", Integer, nullable=False),
    Column("won", Boolean, nullable=False),
    Column("fate", Text, nullable=False),
    # Gold, silver or bronze, in lower case, or empty.
    Column("medal", Text, nullable=False, server_default=""),
)

# What the clock has to do besides matches' deadlines. `kind` names the feature, and `key` its row.
timers = Table(
    "timers",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("key", Integer, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("set_at", Double, nullable=False),
    Column("due", Double, nullable=False, index=True),
)

# Checks that are no part of a match.
checks = Table(
    "checks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Column("at", Double, nullable=False),
    Column("is_open", Boolean, nullable=False),
    # Its card.
    Column("message_id", BigInteger),
    Column("state", Text, nullable=False),
    _audience(),
    # It is blind, and owes someone its damage or reward until a moderator reveals it.
    Column("is_owing", Boolean, nullable=False, server_default=false()),
    sqlite_autoincrement=True,
)

# Named spans of a server's time.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("state", Text, nullable=False),
    sqlite_autoincrement=True,
)

# A tournament's entrants and format. Its pairings follow from those and from its matches' results.
tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("channel_id", BigInteger, nullable=False),
    # The channel while it is unfinished, and null after.
    Column("open_in", BigInteger, unique=True),
    Column("at", Double, nullable=False),
    Column("state", Text, nullable=False),
    _audience(),
    sqlite_autoincrement=True,
)

# The thread and the match of each pairing that has been opened.
tournament_matches = Table(
    "tournament_matches",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
    Column("pairing", Text, primary_key=True),
    Column("thread_id", BigInteger, index=True),
    Column("match_id", ForeignKey("matches.id", ondelete="SET NULL"), index=True),
    Column("state", Text, nullable=False),
)

# Rolls that a player has named.
saved_rolls = Table(
    "saved_rolls",
    metadata,
    Column("character_id", ForeignKey("characters.id", ondelete="CASCADE"), primary_key=True),
    Column("name_key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("expression", Text, nullable=False),
)

# What has been told outside any match or check. See `bot.store.passages`.
passages = Table(
    "passages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    _audience(),
    Column("user_id", BigInteger),
    Column("at", Double, nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("entries", Text, nullable=False),
    Column("scene", Text, nullable=False),
    Column("teller", Text, nullable=False),
    Column("portrait", Text, nullable=False),
    Column("in_story", Boolean, nullable=False),
    Index(None, "guild_id", "at"),
    sqlite_autoincrement=True,
)

# The bot's messages that show posts or open a match. See `bot.store.post_messages`.
post_messages = Table(
    "post_messages",
    metadata,
    Column("message_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("source", Text, nullable=False),
    Column("first_step", Integer, nullable=False),
    Column("last_step", Integer, nullable=False),
    Index(None, "guild_id", "source"),
)

# Each time that the story day moved on.
story_days = Table(
    "story_days",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("at", Double, nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("before", Integer, nullable=False),
    Column("after", Integer, nullable=False),
    sqlite_autoincrement=True,
)

# What a player has arranged for all their matches on a server. Its id is the key of their timers.
players = Table(
    "players",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger, nullable=False),
    Column("away_until", Double),
    # They get a direct message each day of what waits for them.
    Column("daily", Boolean, nullable=False),
    UniqueConstraint("guild_id", "user_id"),
    sqlite_autoincrement=True,
)


#: The tables whose rows are a server's, and each have an audience.
WITH_AUDIENCE = [it for it in metadata.sorted_tables if "audience" in it.c and "guild_id" in it.c]
