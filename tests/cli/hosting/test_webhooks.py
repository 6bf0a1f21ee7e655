import pytest
from standardwebhooks import Webhook

from kernelgraph.domain.events import EventKind
from kernelgraph.workflows.errors import UserError
from kernelgraph.workflows.events.webhooks import add_webhook, list_webhooks, remove_webhook

# No service runs in this test, so nothing is sent.
ORIGIN = "https://receiver.example:8443"


async def test_the_commands_add_list_and_remove(cli, services):
    url = f"{ORIGIN}/hook?key=1"
    added = cli("webhook", "add", url, "--kind", "report_opened", "--staff", "--format", "slack")
    [secret] = added.stdout.splitlines()
    assert secret.startswith("whsec_") and Webhook(secret)
    assert cli("webhook", "list").stdout == f"1  {url}  slack  staff  REPORT_OPENED  0 pending, 0 failed\n"
    await add_webhook(services, f"{ORIGIN}/other")
    assert cli("webhook", "remove", url).stdout == f"Removed webhook 1, to {ORIGIN}.\n"
    await remove_webhook(services, "2")

    with pytest.raises(UserError, match="No webhook has this number"):
        await remove_webhook(services, "2")
    with pytest.raises(UserError, match="Add --staff"):
        await add_webhook(services, url, [EventKind.REPORT_OPENED])
    for bad in ("127.0.0.1/hook", "ftp://127.0.0.1/", "http://", "http://127.0.0.1:x/", f"{url} 2"):
        with pytest.raises(UserError, match="whole http or https URL"):
            await add_webhook(services, bad)
    assert await list_webhooks(services) == []
