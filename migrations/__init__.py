"""Alembic migrations. A package, so that they ship in the wheel."""
