"""Untrusted: the ledger, which keeps what a long run has finished."""
