"""Runs matches of any game: starting, answering, adjudicating, keeping time. It knows no Discord."""
