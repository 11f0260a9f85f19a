import os

import pytest

from fsad_edge.files import pictures_in, write_atomically


def test_pictures_are_found_at_any_depth_and_in_any_case(tmp_path):
    for name in ("b.JPG", "a/c.png", "a/._c.png", ".thumbs/d.jpg", "notes.txt"):
        write_atomically(tmp_path / name, b"")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert list(pictures_in(tmp_path)) == [tmp_path / "a" / "c.png", tmp_path / "b.JPG"]


def test_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("no space left")

    (path := tmp_path / "model").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        write_atomically(path, b"new")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"
