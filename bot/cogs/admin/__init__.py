"""/setup, and the Undo button of commands outside a match."""
