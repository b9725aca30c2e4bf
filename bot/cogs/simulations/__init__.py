"""/mod simulate, and the messages of every simulation."""
