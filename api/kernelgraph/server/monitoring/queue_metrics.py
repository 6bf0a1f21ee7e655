"""The size and age of the staff's queues, as Prometheus gauges."""

import time
from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric

from kernelgraph.server.monitoring.sampling import Sample
from kernelgraph_db.queries import queues


class QueueMetrics:
    def __init__(self) -> None:
        self.backlogs = Sample(queues.backlogs)

    def collect(self) -> Iterator[Metric]:
        sizes = GaugeMetricFamily("kernelgraph_queue_size", "Items that wait for staff.", labels=["queue"])
        ages = GaugeMetricFamily(
            "kernelgraph_queue_oldest_age_seconds", "How long the oldest item has waited.", labels=["queue"]
        )
        for backlog in self.backlogs.rows:
            sizes.add_metric([backlog["queue"]], backlog["size"])
            if backlog["oldest"] is not None:
                ages.add_metric([backlog["queue"]], max(0, time.time() - backlog["oldest"].timestamp()))
        yield sizes
        yield ages
