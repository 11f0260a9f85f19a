import pytest

from fsad_edge.files import write_atomically
from fsad_edge.training.sources import hold_out, list_captures, list_pictures


def tree(root, *names):
    for name in names:
        write_atomically(root / name, b"")
    return str(root)


def test_folders_give_class_and_camera(tmp_path):
    root = tree(tmp_path / "site", "door/Live/a.JPG", "door/attack/print/b.png", "REAL/c.jpg")
    assert [(c.path.name, c.live, c.camera) for c in list_captures(root)] == [
        ("c.jpg", True, "site"),
        ("a.JPG", True, "door"),
        ("b.png", False, "door"),
    ]


@pytest.mark.parametrize("name", ["door/a.jpg", "live/attack/a.jpg"])
def test_unclear_class_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match=r"cannot tell the class of .*a\.jpg"):
        list_captures(tree(tmp_path, name))


def test_nuaa_gives_its_training_lists_alone(tmp_path):
    root = tree(tmp_path, "ClientRaw/1/a.jpg", "ClientRaw/1/test.jpg", "ImposterRaw/1/a.jpg")
    (tmp_path / "client_train_raw.txt").write_bytes(b"1/a.jpg\r\n")
    (tmp_path / "imposter_train_raw.txt").write_bytes(b"1\\a.jpg\r\n\r\n")
    assert [capture.live for capture in list_captures(root)] == [True, False]
    assert list_pictures(root) == [
        tmp_path / f / "1" / "a.jpg" for f in ("ClientRaw", "ImposterRaw")
    ]


def test_patterns_choose_pictures(tmp_path):
    tree(tmp_path, "1.jpg", "2.jpg", "1.txt")
    assert list_pictures(f"{tmp_path}/1*") == [tmp_path / "1.jpg"]
    with pytest.raises(FileNotFoundError, match="found none"):
        list_pictures(f"{tmp_path}/3*")


def test_whole_cameras_are_held_out(tmp_path):
    names = [f"{camera}/{kind}/0.jpg" for camera in "abc" for kind in ("live", "spoof")]
    captures = list_captures(tree(tmp_path, *names))
    for chosen, expected in (((), "b"), (["c"], "c")):
        fitted, held = hold_out(captures, chosen)
        assert [capture.camera for capture in held] == [expected] * 2
        assert expected not in {capture.camera for capture in fitted}
    with pytest.raises(ValueError, match=r"among \['a', 'b', 'c'\].*got \['d'\]"):
        hold_out(captures, ["d"])
    with pytest.raises(ValueError, match="both live faces and attacks to fit"):
        hold_out(captures, ["a", "b", "c"])


def test_one_camera_spares_the_end_of_each_folder(tmp_path):
    names = [f"{kind}/{index}.jpg" for kind in ("live", "spoof") for index in range(10)]
    _, held = hold_out(list_captures(tree(tmp_path, *names)), ())
    assert [capture.path.stem for capture in held] == ["8", "9"] * 2
