"""Alembic's entry point: applies the migrations on the connection that the runner hands over."""

from alembic import context

from kernelgraph.workflows.evidence.displays import store_lacking_displays

connection = context.config.attributes["connection"]
context.configure(connection=connection)
with context.begin_transaction():
    context.run_migrations()
    # Displays follow today's rules, as `verify` expects, so they are filled only in today's schema.
    if context.get_context().get_current_revision() == context.get_head_revision():
        connection.connection.dbapi_connection.run_async(store_lacking_displays)
