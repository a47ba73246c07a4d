"""The Lean library `Learning`, the running of Lean, and the export of results to it."""
