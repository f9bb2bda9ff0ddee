"""Run by Alembic, on the connection that `eventstore.migrate` hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
