"""Buckets: the Redis hash tags that keep related keys in one Cluster slot.

On a Cluster a script can reach only one slot, so keys that change together share a bucket.
"""

BUCKETS = 64


def bucket_key(bucket: int, name: str) -> str:
    return f"upcard:{{{bucket}}}:{name}"
