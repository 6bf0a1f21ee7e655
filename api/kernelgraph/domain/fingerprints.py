"""Tells whether two requests are the same, without keeping either."""

import hashlib
import json


def fingerprint_of(request: object) -> str:
    """A hash of JSON values. Unlike `digest_of`, it takes any text and goes by the order of keys."""
    return hashlib.sha256(json.dumps(request).encode()).hexdigest()
