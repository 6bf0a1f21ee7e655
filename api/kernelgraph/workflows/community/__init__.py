"""What signed-in people say: attestations, replies, reports and claims, and the rerun queue that they feed.

It imports nothing that writes evidence.
"""
