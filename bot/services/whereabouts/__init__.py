"""Who and what is in which room. Other features ask here, and `bot.services.rooms` plays the rooms."""
