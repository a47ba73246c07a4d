"""The release. A ledger records it with each entry."""

VERSION = "0.2.0"
