"""The least of Discord's JSON that discord.py accepts."""

APPLICATION = 900
OWNER = 1
_NOW = "2026-01-01T00:00:00+00:00"
_ALL_PERMISSIONS = str(2**50 - 1)


def user(user_id):
    return {"id": str(user_id), "username": f"Player{user_id}", "discriminator": "0", "avatar": None}


BOT = user(APPLICATION) | {"username": "Dicewarden", "bot": True}


def member(user_id):
    permissions = _ALL_PERMISSIONS if user_id == OWNER else "0"
    return {"user": user(user_id), "roles": [], "joined_at": _NOW, "flags": 0, "permissions": permissions}


def application():
    flags = {"bot_public": True, "bot_require_code_grant": False}
    texts = {"name": "Dicewarden", "description": "", "verify_key": "", "icon": None}
    return {"id": str(APPLICATION), "owner": user(OWNER), **flags, **texts}


def ready(session_id, shard, guild_ids, resume_url):
    return {
        "user": BOT,
        "application": {"id": str(APPLICATION), "flags": 0},
        "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in guild_ids],
        "session_id": session_id,
        "resume_gateway_url": resume_url,
        "shard": shard,
    }


def guild(guild_id):
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": "0"}
    return {"id": str(guild_id), "name": "Tavern", "owner_id": str(OWNER), "roles": [everyone]}


def message(message_id, channel_id, body):
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": BOT,
        "type": 0,
        "content": body.get("content") or "",
        "components": body.get("components") or [],
        "flags": body.get("flags") or 0,
        "timestamp": _NOW,
        "edited_timestamp": None,
        **dict.fromkeys(["tts", "pinned", "mention_everyone"], False),
        **{name: [] for name in ("attachments", "embeds", "mentions", "mention_roles")},
    }


def interaction(interaction_id, token, guild_id, channel_id, user_id):
    return {
        "id": str(interaction_id),
        "application_id": str(APPLICATION),
        "token": token,
        "version": 1,
        "guild_id": str(guild_id),
        "channel": {"id": str(channel_id), "type": 0, "name": "arena", "position": 0},
        "member": member(user_id),
        "app_permissions": _ALL_PERMISSIONS,
        "attachment_size_limit": 10 * 2**20,
    }


def command(name, options):
    """A command such as `match status`, with text and whole numbers for its options."""
    group, _, subcommand = name.partition(" ")
    given = [
        {"name": key, "type": 4 if isinstance(value, int) else 3, "value": value}
        for key, value in options.items()
    ]
    inner = {"name": subcommand, "type": 1, "options": given}
    return {
        "type": 2,
        "data": {"id": "1", "name": group, "type": 1, "options": [inner] if subcommand else given},
    }


def press(custom_id, on_message):
    return {"type": 3, "data": {"custom_id": custom_id, "component_type": 2}, "message": on_message}
