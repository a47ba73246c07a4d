"""What a sweep has finished, in SQLite, so that the same command carries on after any crash."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from verifier import files
from verifier.kernel.errors import BadInput

FORMAT = 1
_APPLICATION = int.from_bytes(b"vrfy")
_SCHEMA = f"""
BEGIN;
CREATE TABLE entries (
    sweep TEXT NOT NULL,   -- a command with its parameters, or `nightly`
    key TEXT NOT NULL,     -- one of its shards or steps
    outcome BLOB NOT NULL, -- JSON under zlib, whose checksum shows damage
    PRIMARY KEY (sweep, key)
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_COMMIT_EVERY = 0.2  # seconds; shards can be much quicker than the disk


class Ledger:
    """Checked outcomes by key. `opened` makes one."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._due = connection, 0.0

    def get(self, sweep: str, key: str) -> Any:
        query = "SELECT outcome FROM entries WHERE sweep = ? AND key = ?"
        row = self._connection.execute(query, (sweep, key)).fetchone()
        try:
            return row and json.loads(zlib.decompress(row[0]))
        except (zlib.error, TypeError, ValueError):
            return None  # a damaged entry is work to do again

    def put(self, sweep: str, key: str, outcome: Any) -> None:
        packed = zlib.compress(json.dumps(outcome).encode(), 1)
        self._connection.execute("REPLACE INTO entries VALUES (?, ?, ?)", (sweep, key, packed))
        self.settle()

    def forget(self, sweep: str) -> None:
        self._connection.execute("DELETE FROM entries WHERE sweep = ?", (sweep,))

    def settle(self, now: bool = False) -> None:
        """Put the latest entries on the disk, unless that was done a moment ago."""
        if now or monotonic() > self._due:
            self._connection.commit()
            self._due = monotonic() + _COMMIT_EVERY


@contextmanager
def opened(folder: files.PathLike) -> Iterator[Ledger]:
    """A folder's ledger, for one run at a time."""
    files.require_writable(folder, folder=True)
    path = Path(folder, "ledger.sqlite")
    try:
        with ExitStack() as stack:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadInput(f"{folder} cannot be written: {error.strerror}") from None
            # The lock is a file of its own, so that the ledger can be read during a run. It is the
            # system's, so it ends with this process, and workers do not inherit it.
            lock = stack.enter_context(closing(sqlite3.connect(path.with_suffix(".lock"), 0)))
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise BadInput(f"{folder} is in use: another run on it is still alive") from None
            connection = stack.enter_context(closing(sqlite3.connect(path, timeout=60)))
            _prepare(connection, path)
            stack.callback(connection.commit)
            yield Ledger(connection)
    except sqlite3.OperationalError as error:
        raise BadInput(
            f"{path} cannot be written ({error}). What it holds is safe: "
            "make room, and the same command carries on"
        ) from None
    except sqlite3.DatabaseError as error:
        raise BadInput(f"{path} is damaged ({error}): delete it to start again") from None


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    application, version, changes = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "schema_version")
    )
    if not (application or version or changes):
        connection.executescript(_SCHEMA)
    elif application != _APPLICATION:
        raise BadInput(f"{path} is some other program's database: choose another folder")
    elif version != FORMAT:
        raise BadInput(f"{path} has format {version}, and this version reads only format {FORMAT}")
