"""Untrusted: generating classes, the ledger, executors and the nightly plan."""
