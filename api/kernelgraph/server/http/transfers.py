"""A memory budget for bodies in transit. When it is full, slow clients give way to new ones."""

import time
from collections.abc import Callable

# Bodies up to this size are bounded by the number of connections alone.
SMALL_BODY_BYTES = 64 * 1024
# A transfer is slow once it has fallen this many seconds behind this rate.
GRACE_SECONDS = 0.5
MIN_BYTES_PER_SECOND = 256 * 1024


def _clock() -> float:
    """Seconds that the worker has spent waiting. While it computes, no client is to blame for a delay."""
    return time.monotonic() - time.thread_time()


class Transfer:
    """One body on its way in or out. `drop` ends it early; without one it is never dropped."""

    def __init__(self, drop: Callable[[], None] | None) -> None:
        self.drop = drop
        # The clock takes a system call, so it is not read for the many transfers that cannot be dropped.
        self.slow_at = _clock() + GRACE_SECONDS if drop else 0.0

    def restart(self) -> None:
        self.slow_at = _clock() + GRACE_SECONDS

    def advance(self, size: int) -> None:
        """Note progress. A fast start earns no right to stall later."""
        now = _clock()
        self.slow_at = min(
            max(self.slow_at, now - GRACE_SECONDS) + size / MIN_BYTES_PER_SECOND, now + GRACE_SECONDS
        )


class TransferBudget:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._sizes: dict[Transfer, int] = {}
        self.used = 0

    def __contains__(self, transfer: Transfer) -> bool:
        return transfer in self._sizes

    def reserve(self, transfer: Transfer, size: int, *, force: bool = False) -> bool:
        """Add to a transfer's share, dropping the slowest others if that makes room. False if it cannot."""
        missing = self.used + size - self._capacity
        if missing > 0 and self._sizes and not self._free(missing, transfer) and not force:
            return False
        self._sizes[transfer] = self._sizes.get(transfer, 0) + size
        self.used += size
        return True

    def release(self, transfer: Transfer) -> None:
        self.used -= self._sizes.pop(transfer, 0)

    def _free(self, missing: int, keep: Transfer) -> bool:
        now = _clock()
        slow = [
            (each, each.drop) for each in self._sizes if each.drop and each.slow_at < now and each is not keep
        ]
        if sum(self._sizes[each] for each, _ in slow) < missing:
            return False
        for each, drop in sorted(slow, key=lambda pair: pair[0].slow_at):
            missing -= self._sizes[each]
            self.release(each)
            drop()
            if missing <= 0:
                break
        return True
