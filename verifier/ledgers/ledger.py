"""What a run has finished, in SQLite, so that the same command carries on after any crash."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from verifier import files, naming
from verifier.formats import corrections
from verifier.kernel.errors import BadInput
from verifier.version import VERSION

FORMAT = 2
_APPLICATION = int.from_bytes(b"vrfy")
_TABLE = """
CREATE TABLE entries (
    sweep TEXT NOT NULL,   -- a question with its method, or `nightly`
    key TEXT NOT NULL,     -- one of its shards, parts or steps
    outcome BLOB NOT NULL, -- under zlib, whose checksum shows damage
    version TEXT NOT NULL, -- of the release that computed it
    PRIMARY KEY (sweep, key)
)
"""
_COMMIT_EVERY = 0.2  # seconds; shards can be much quicker than the disk


class Unusable(BadInput):
    """The ledger cannot be read or written."""


@contextmanager
def _blamed(path: Path) -> Iterator[None]:
    """Only the ledger's own calls go in here: libraries that a run uses have databases too."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise Unusable(
            f"{path} cannot be written ({error}). What it holds is safe: "
            "make room, and the same command carries on"
        ) from None
    except sqlite3.DatabaseError as error:
        raise Unusable(f"{path} is damaged ({error}): move it away to start again") from None


def _piece(key: str, number: int) -> str:
    return f"{key} piece {number}" if number else key


class Ledger:
    """Checked outcomes by key. `opened` makes one. A damaged entry is work to do again."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path, self._due = connection, path, 0.0

    def get(self, sweep: str, key: str, claim: str = "") -> Any:
        """An outcome, or None. A shard of a `claim` is missing if it has since been corrected."""
        found = self.get_bytes(sweep, key)
        if found is None:
            return None
        outcome = json.loads(found)
        if not claim:
            return outcome
        later = corrections.since(self.version(sweep, key), claim, naming.parameters(sweep))
        return None if any(correction.touches(outcome[0]) for correction in later) else outcome

    def put(self, sweep: str, key: str, outcome: Any) -> None:
        self.put_bytes(sweep, key, json.dumps(outcome).encode())

    def get_bytes(self, sweep: str, key: str) -> bytes | None:
        unpacker, parts = zlib.decompressobj(), list[bytes]()
        while not unpacker.eof:
            query = "SELECT outcome FROM entries WHERE sweep = ? AND key = ?"
            row = self._execute(query, sweep, _piece(key, len(parts)))
            try:
                parts.append(unpacker.decompress(row[0]))
            except (zlib.error, TypeError):  # a piece is damaged, or missing
                return None
        return b"".join(parts)

    def put_bytes(self, sweep: str, key: str, outcome: bytes) -> None:
        """An outcome that is too long for one row of SQLite's goes on in further rows."""
        packed = memoryview(zlib.compress(outcome, 1))
        size = self._connection.getlimit(sqlite3.SQLITE_LIMIT_LENGTH) // 2
        for number, at in enumerate(range(0, len(packed), size)):
            entry = sweep, _piece(key, number), packed[at : at + size], VERSION
            self._execute("REPLACE INTO entries VALUES (?, ?, ?, ?)", *entry)
        self.settle()

    def version(self, sweep: str, key: str) -> str:
        """The release that made an entry."""
        row = self._execute("SELECT version FROM entries WHERE sweep = ? AND key = ?", sweep, key)
        return str(row[0])

    def forget(self, sweep: str) -> None:
        self._execute("DELETE FROM entries WHERE sweep = ?", sweep)

    def settle(self, now: bool = False) -> None:
        """Put the latest entries on the disk, unless that was done a moment ago."""
        if now or monotonic() > self._due:
            with _blamed(self._path):
                self._connection.commit()
            self._due = monotonic() + _COMMIT_EVERY

    def _execute(self, query: str, *values: object) -> Any:
        with _blamed(self._path):
            return self._connection.execute(query, values).fetchone()


@contextmanager
def opened(folder: files.PathLike) -> Iterator[Ledger]:
    """A folder's ledger, for one run at a time."""
    files.require_writable(folder, folder=True)
    path = Path(folder, "ledger.sqlite")
    with files.writing(folder):
        path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        # The lock is a file of its own, so that the ledger can be read during a run. It is the
        # system's, so it ends with this process, and workers do not inherit it.
        with _blamed(path.with_suffix(".lock")):
            lock = stack.enter_context(closing(sqlite3.connect(path.with_suffix(".lock"), 0)))
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise BadInput(f"{folder} is in use: another run on it is still alive") from None
        with _blamed(path):
            connection = stack.enter_context(closing(sqlite3.connect(path, timeout=60)))
            _prepare(connection, path)
        ledger = Ledger(connection, path)
        stack.callback(ledger.settle, now=True)
        yield ledger


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    """Make a new ledger, or bring an old one to this format. Either is one transaction."""
    application, format, changes = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "schema_version")
    )
    is_new = not (application or format or changes)
    if not is_new and application != _APPLICATION:
        raise BadInput(f"{path} is some other program's database: choose another folder")
    if format == FORMAT:
        return
    if not is_new and format != 1:
        raise BadInput(f"{path} has format {format}, and this version reads formats 1 and 2")
    connection.execute("BEGIN")
    if is_new:
        connection.execute(_TABLE)
    else:
        from verifier.ledgers.migration import copy_format_1

        connection.execute("ALTER TABLE entries RENAME TO old")
        connection.execute(_TABLE)
        copy_format_1(connection, "old")
        connection.execute("DROP TABLE old")
    connection.execute(f"PRAGMA application_id = {_APPLICATION}")
    connection.execute(f"PRAGMA user_version = {FORMAT}")
    connection.commit()
