import pytest

from fsad_edge.captures import Capture
from fsad_edge.training.data import manifest
from fsad_edge.training.data.manifest import read_manifest

CLEAN = """path,label,subject,device,session,angle,distance,attack kind
a/José.jpg,live,007,Door,1,top,near,
b/2.mp4,attack,Zoë,Door,2,middle,distant,print
"""


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "list.csv").write_bytes(text.encode(encoding))
    return read_manifest(path)


def test_every_column_is_read(tmp_path):
    assert read(tmp_path, CLEAN) == [
        Capture(tmp_path / "a/José.jpg", True, "door", "7", "1", "top", "near"),
        Capture(tmp_path / "b/2.mp4", False, "door", "zoë", "2", "middle", "distant", "print"),
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", ";").replace("/", "\\"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "utf-8"),
        ("Captures, May,,\n,,,\n" + CLEAN.replace("\n", ",,\n,,,\n\n"), "utf-8"),
        (
            CLEAN.replace("007", "7").replace("live", "LIVE ").replace("path,l", " Path , L"),
            "utf-8",
        ),
        (CLEAN.replace("kind\n", "kind,video\n"), "utf-8"),
        (CLEAN + CLEAN, "utf-8"),
    ],
)
def test_a_spreadsheets_file_reads_like_a_clean_one(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path,label\na.jpg,1\n", "line 2, got '1'. Data sets disagree"),
        ("path,label\n,live\n", "expected a path on line 2"),
        ("path,label\na,b.jpg,live\n", "line 2 has more cells"),
        ("path,label\na.jpg,live\na.jpg,fake\n", "line 3 describes"),
        ("path,label,split\na.jpg,live,fold 1\n", "train, validation or test on line 2"),
        ("image,file,label\n", "one column for path"),
        ("name,verdict\na.jpg,live\n", "columns path and label"),
        ("path,label\n", "rows under the header"),
    ],
)
def test_an_unclear_manifest_names_the_cause(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


def test_an_oversized_manifest_is_refused_unread(tmp_path):
    with (path := tmp_path / "list.csv").open("wb") as file:
        file.truncate(manifest.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="at most 256 MiB"):
        read_manifest(path)
