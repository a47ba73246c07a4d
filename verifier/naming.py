"""One name for one question, in every release."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from verifier.kernel import certificate
from verifier.kernel.claim import Claim


def question(claim: Claim, params: Mapping[str, Any], inputs: Mapping[str, Any]) -> str:
    """The claim, its parameters, and a hash of each input, all given as a certificate has them.

    A parameter is left out if it has the value that its absence stands for. So the name stays the
    same when a later release adds one.
    """
    absent = {}
    for p in claim.params:
        if (value := p.default if p.before is None else p.before) is not None:
            absent[p.key] = p.kind.dump(value)
    named = {}
    for key, value in {**params, **inputs}.items():
        text = _text(value)
        if text != _text(absent.get(key)):
            named[key] = sha256(text.encode()).hexdigest() if key in inputs else value
    return _text([claim.id, named])


def parameters(name: str) -> dict[str, Any]:
    """Those that a name has, where the name starts with that of a question."""
    (_, named), _ = json.JSONDecoder().raw_decode(name)
    return dict(named)


def _text(value: Any) -> str:
    return json.dumps(value, default=certificate.plain, sort_keys=True)
