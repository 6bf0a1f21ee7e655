"""The actor behind a token, for tests that call a workflow without a request."""

from kernelgraph.workflows.accounts.secrets import secret_hash
from kernelgraph.workflows.accounts.tokens import actor_of_holder
from kernelgraph_db.queries.accounts import tokens


async def actor_by_token(services, token):
    [holder] = (await tokens.holders(services.db.reader, [secret_hash(token)])).values()
    return await actor_of_holder(services, holder)
