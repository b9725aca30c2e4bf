"""The Discord bot: commands, messages, the referee and the store."""
