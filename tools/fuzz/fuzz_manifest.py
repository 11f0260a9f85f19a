"""Any bytes as a manifest: each gives captures, or a ValueError that names the file."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fsad_edge.training", "fsad_edge.captures"]):
    from fsad_edge.training.data.manifest import read_manifest

FILE = Path("candidate.csv")
SEED = 'Title\npath;label;subject;split\r\n"a b.jpg";live;007;train\nb\\é.mp4;fake;x;test\n'


def one_input(data: bytes) -> None:
    FILE.write_bytes(data)
    try:
        assert all(isinstance(capture.live, bool) for capture in read_manifest(FILE))
    except ValueError as error:
        assert FILE.name in str(error), error


if __name__ == "__main__":
    for encoding in ("utf-8", "utf-16", "cp1252"):
        Path(sys.argv[1], encoding).write_bytes(SEED.encode(encoding))
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
