"""Events: named spans of a server's time."""
