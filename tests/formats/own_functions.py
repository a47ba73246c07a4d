"""A user's quantity. A stored certificate holds the digest of this file, so never change it."""


def diameter(rows):
    return max(sum(a != b for a, b in zip(f, g, strict=True)) for f in rows for g in rows)
