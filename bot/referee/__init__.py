"""The use cases: starting, answering, adjudicating, keeping time. Nothing here knows of Discord."""
