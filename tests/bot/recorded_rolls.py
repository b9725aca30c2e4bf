import sqlite3

from rules import codec
from rules.tape import Rolled


def recorded(server):
    """Each stored roll: its server, its roller, its text and its dice."""
    connection = sqlite3.connect(server.env.bot.database.file)
    rows = connection.execute("SELECT guild_id, user_id, expression, dice FROM rolls ORDER BY id").fetchall()
    connection.close()
    return [(*row[:3], codec.load_list(Rolled, row[3])) for row in rows]
