"""/play: a player's private home. Each part of it is a cog, and any other cog can add to it as they do."""
