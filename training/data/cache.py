"""Numbers computed from files, kept on disk until the file changes."""

import sqlite3
from pathlib import Path

import numpy as np

from fsad_edge.training.arrays import Floats


class FileCache:
    """`path` must be particular to what is computed."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
            self._database.execute("PRAGMA journal_mode=WAL")
            self._database.execute("PRAGMA synchronous=NORMAL")
            self._database.execute("CREATE TABLE IF NOT EXISTS rows (file PRIMARY KEY, numbers)")
        except sqlite3.Error as error:
            raise OSError(f"cannot use the cache {path} ({error}): it may be deleted") from error
        self._path = path

    def __enter__(self) -> "FileCache":
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    @staticmethod
    def key(file: Path) -> str:
        status = file.stat()
        return f"{file.absolute().as_uri()} {status.st_size} {status.st_mtime_ns}"

    def get(self, key: str) -> Floats | None:
        row = self._database.execute("SELECT numbers FROM rows WHERE file=?", (key,)).fetchone()
        return None if row is None else np.frombuffer(row[0], np.float32)

    def put(self, entries: dict[str, Floats]) -> None:
        rows = [(key, numbers.astype(np.float32).tobytes()) for key, numbers in entries.items()]
        try:
            with self._database:
                self._database.execute("BEGIN IMMEDIATE")
                self._database.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?)", rows)
        except sqlite3.Error as error:
            raise OSError(f"cannot write to the cache {self._path}: {error}") from error
