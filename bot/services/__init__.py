"""Each feature's use cases and its own queries: who may do it, and what is stored. No Discord."""
