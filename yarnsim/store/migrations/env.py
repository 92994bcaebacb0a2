"""Alembic runs this file. The store hands it a connection that is already inside a transaction."""

from alembic import context

from yarnsim.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
