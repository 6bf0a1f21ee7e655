import asyncio

from starlette.requests import HTTPConnection

from kernelgraph.browser import SESSION_COOKIE
from kernelgraph.server.credentials import Credentials
from kernelgraph.workflows.accounts import sessions, tokens
from kernelgraph.workflows.actors import StaffRole
from kernelgraph.workflows.errors import Unauthenticated
from kernelgraph_db.database import Reader


async def test_concurrent_callers_share_statements_and_each_change_holds_at_once(
    services, make_token, superuser
):
    headers = [("authorization", f"Bearer {await make_token(login, 'curator')}") for login in "abc"]
    secret = await sessions.sign_in(services, tokens.local_identity("d"), "", None)
    headers += [("cookie", f"{SESSION_COOKIE}={secret}"), ("authorization", "Bearer kg_unknown")]
    statements, reader = [], services.db.reader

    async def counted(query, *arguments):
        statements.append(query)
        return await reader.fetch(query, *arguments)

    services.db.reader = Reader(counted)
    credentials = Credentials(services)

    async def identify(name, value):
        request = HTTPConnection({"type": "http", "headers": [(name.encode(), value.encode())]})
        try:
            actor = await credentials.identify(request)
        except Unauthenticated:
            return "refused"
        return actor and (actor.login, actor.holds(StaffRole.CURATOR), actor.suspended)

    def everyone():
        return asyncio.gather(*(identify(*header) for header in headers))

    curators = [(login, True, False) for login in "abc"]
    assert await everyone() == [*curators, ("d", False, False), "refused"]
    assert len(statements) == 2  # one for the tokens, and one for the sessions

    await superuser.execute("""
        update api_tokens set revoked_at = now() from users where users.id = user_id and login = 'a';
        delete from staff_roles using users where users.id = user_id and login = 'b';
        update people set suspended_at = now(), suspension_reason = 'Made up.'
            from users where people.id = person_id and login = 'c';
        delete from sessions
    """)
    assert await everyone() == ["refused", ("b", False, False), ("c", False, True), None, "refused"]
