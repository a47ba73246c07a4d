"""The function that hunt-one-copy.json was made with."""


def has_ones(rows):
    return [1] * 8 in rows
