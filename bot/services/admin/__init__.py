"""What the host does from the command line: checking a database, and forgetting someone."""
