"""The release. Each certificate names it, and so does each entry of a ledger."""

VERSION = "0.3.0"
