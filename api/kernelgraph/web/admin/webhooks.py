"""The dashboard page that shows each delivery to a webhook, and sends one again."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.domain.webhooks import DeliveryState
from kernelgraph.web import paths
from kernelgraph.web.admin.frame import WEBHOOKS, filters, require_section, section_page
from kernelgraph.web.operations import mutate, page_size, query, window
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect

_DELIVERIES = """
query AdminWebhooks(
  $webhook: ID, $state: DeliveryState, $most: Int!, $first: Int, $after: String, $last: Int, $before: String
) {
  review {
    webhooks(first: $most) { nodes { id number origin kinds staff format addedAt } }
    deliveries: webhookDeliveries(
      webhook: $webhook, state: $state, first: $first, after: $after, last: $last, before: $before
    ) {
      totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor }
      nodes {
        id messageId state attempts outcome queuedAt lastAttemptAt nextAttemptAt
        webhook { number origin } event { kind summary }
      }
    }
  }
}
"""
_RESEND = mutation("resendWebhookDelivery", "ResendWebhookDeliveryInput")


async def show(request: Request, form: Form | None = None) -> Response:
    await require_section(request, WEBHOOKS)
    chosen = filters(request, "webhook", "state")
    data = await query(request, _DELIVERIES, most=page_size(request, 100), **chosen, **window(request))
    context = {**data["review"], "chosen": chosen, "states": [state.value for state in DeliveryState]}
    return await section_page(request, WEBHOOKS, "webhooks.html", context, form)


async def resend(request: Request) -> Response:
    await require_section(request, WEBHOOKS)
    form = await read_form(request)
    if await mutate(request, _RESEND, form, {"delivery": form["delivery"]}):
        return redirect(paths.here(request), notice="The delivery is queued again.")
    return await show(request, form)
