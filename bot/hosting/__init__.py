"""The process around the bot: starting, stopping, logs and health."""
