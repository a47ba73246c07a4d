"""A ledger of format 1, which release 0.1.0 wrote, rewritten as one of format 2."""

import json
import re
import sqlite3
import zlib

from verifier import naming, registry
from verifier.driver.sweeping import shard_key, sweep_name
from verifier.kernel.run import Span

_RANGE = re.compile(r"range\((\d+), (\d+)\)")
_CLASSES = re.compile(r"Shard\(shape=Shape\(hypotheses=(\d+).*start=\((.*)\), stop=\((.*)\)\)")


def copy_format_1(connection: sqlite3.Connection, old_table: str) -> None:
    """Copy an old table into `entries`, which is empty."""
    for sweep, key, packed in connection.execute(f"SELECT sweep, key, outcome FROM {old_table}"):
        entry = (sweep, key, packed) if sweep.startswith("nightly") else _shard(sweep, key, packed)
        if entry:
            connection.execute("REPLACE INTO entries VALUES (?, ?, ?, '0.1.0')", entry)


def _shard(sweep: str, key: str, packed: bytes) -> tuple[str, str, bytes] | None:
    """A shard's new entry, or None if it is work to do again."""
    try:
        claim, params, method = json.loads(sweep)
        name, _, shard = key.split(" ", 2)
        span = _span(shard)
        part, evidence, _ = json.loads(zlib.decompress(packed))
        question = naming.question(registry.get(claim), params, {})
    except (zlib.error, TypeError, ValueError):
        return None
    if evidence is None:  # format 1 dropped it once a sweep had 16 MiB
        return None
    outcome = zlib.compress(json.dumps([part, evidence, span.stop]).encode(), 1)
    return sweep_name(question, method), shard_key(name, span.start), outcome


def _span(shard: str) -> Span:
    """The places of a shard, from its repr. In a census a place is (hypotheses, *choice)."""
    if found := _RANGE.fullmatch(shard):
        return Span((int(found[1]),), (int(found[2]),))
    found = _CLASSES.fullmatch(shard)
    if not found:
        raise ValueError(shard)
    hypotheses = int(found[1])
    start, stop = ([*map(int, re.findall(r"\d+", choice))] for choice in found.groups()[1:])
    return Span(
        (hypotheses, *start) if any(start) else (hypotheses,),
        (hypotheses, *stop) if stop else (hypotheses + 1,),
    )
