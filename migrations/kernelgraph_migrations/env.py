"""Alembic's entry point: applies the migrations on the connection that the runner hands over."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
with context.begin_transaction():
    context.run_migrations()
