"""Alembic's entry point. `bot.store.schema` hands it a connection that is already in a transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
