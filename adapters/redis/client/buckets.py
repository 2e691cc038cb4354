"""On a Cluster a script reaches one slot, so keys that change together share a bucket."""

BUCKETS = 64


def bucket_key(bucket: int, name: str) -> str:
    return f"upcard:{{{bucket}}}:{name}"
