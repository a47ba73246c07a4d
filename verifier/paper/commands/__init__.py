"""Trusted: the commands on users' own inputs, each a claim like those of the paper."""
