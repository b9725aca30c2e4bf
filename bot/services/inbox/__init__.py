"""What players ask of moderators, and what moderators leave for each other."""
