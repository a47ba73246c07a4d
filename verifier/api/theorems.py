"""The paper's theorems, step by step."""

from typing import Any

from verifier.api.claims import verify
from verifier.result import Result


def theorem(*numbers: str, **options: Any) -> Result:
    """Run every step of these theorems' proofs. `options` are those of `verify`."""
    return verify("theorem", numbers=",".join(map(str, numbers)), **options)
