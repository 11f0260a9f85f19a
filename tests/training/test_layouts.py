import json
from itertools import product

import pytest

from fsad_edge.training.data.protocols import Protocol, split
from fsad_edge.training.data.sets import list_pictures, open_data
from trees import tree


def read(root, *tags):
    return [tuple(getattr(capture, tag) for tag in tags) for capture in open_data(root).captures]


def test_folders_give_class_camera_person_and_kind(tmp_path):
    names = "door/Live/Ann/a.JPG", "top-door/attack/Print/007/b.MP4", "REAL/c.jpg"
    assert read(tree(tmp_path / "site", *names), "live", "camera", "subject", "kind") == [
        (True, "site", "", ""),
        (True, "door", "ann", ""),
        (False, "top-door", "7", "print"),
    ]


def test_split_folders_are_no_cameras(tmp_path):
    root = tree(tmp_path / "train", "Test/fake/a.png", "val/real/a.png")
    assert read(root, "part", "camera") == [("test", "train"), ("validation", "train")]


@pytest.mark.parametrize("name", ["door/a.jpg", "live/attack/a.jpg"])
def test_unclear_class_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match=r"cannot tell the class of .*a\.jpg"):
        open_data(tree(tmp_path, name))


@pytest.mark.parametrize(
    "name",
    [
        "print/04/top/near/a.mp4",
        "cam/attack/print/4/top-near/00.jpg",
        "subject04/Print/TOP_near.mp4",
        "04/TN2.mp4",
        "04/session1/tn2/0.jpg",
    ],
)
def test_pr_fsad_tags_come_from_the_path(tmp_path, name):
    tags = read(tree(tmp_path, name), "live", "subject", "angle", "distance", "kind")
    assert tags == [(False, "4", "top", "near", "print")]


@pytest.mark.parametrize(("form", "extra"), [("Raw", ""), ("Face", " 10 20 30 40")])
def test_nuaa(tmp_path, form, extra):
    for name, part, session in (
        ("client", "train", 1),
        ("imposter", "train", 2),
        ("client", "test", 3),
    ):
        line = f"0007\\0007_01_05_0{session}_9.jpg{extra}\r\n\r\n"
        (tmp_path / f"{name}_{part}_{form.lower()}.txt").write_bytes(line.encode())
    assert read(tmp_path, "live", "subject", "session", "part", "kind") == [
        (True, "7", "01", "train", ""),
        (False, "7", "02", "train", "print"),
        (True, "7", "03", "test", ""),
    ]
    assert list_pictures(str(tmp_path)) == [
        tmp_path / f"Client{form}/0007/0007_01_05_01_9.jpg",
        tmp_path / f"Imposter{form}/0007/0007_01_05_02_9.jpg",
    ]


def test_casia_numbers_its_test_subjects_on(tmp_path):
    tree(tmp_path, "test_release/1/HR_1.avi", "train_release/1/6.avi", "train_release/1/7.avi")
    assert read(tmp_path, "live", "subject", "camera", "kind", "part") == [
        (True, "21", "high", "", "test"),
        (False, "1", "low", "cut print", "train"),
        (False, "1", "normal", "replay", "train"),
    ]


def test_replay_attack(tmp_path):
    tree(
        tmp_path,
        "devel/attack/hand/attack_mobile_client003_session01_mobile_video_adverse.mov",
        "enroll/train/client001_session01_webcam_enroll_adverse.mov",
        "test/attack/fixed/attack_print_client009_session01_highdef_photo_controlled.mov",
        "train/real/client001_session01_webcam_authenticate_adverse_2.mov",
    )
    assert read(tmp_path, "live", "subject", "kind", "session", "part") == [
        (False, "3", "replay", "adverse", "validation"),
        (False, "9", "print", "controlled", "test"),
        (True, "1", "", "adverse", "train"),
    ]


def test_msu(tmp_path):
    tree(
        tmp_path,
        "scene01/attack/attack_client001_laptop_SD_printed_photo_scene01.mov",
        "scene01/attack/attack_client003_android_SD_ipad_video_scene01.mp4",
        "scene01/real/real_client003_android_SD_scene01.mp4",
    )
    (tmp_path / "train_sub_list.txt").write_text("03\n")
    (tmp_path / "test_sub_list.txt").write_text("01\n")
    assert read(tmp_path, "live", "camera", "kind", "part", "rotation") == [
        (False, "laptop", "print", "test", None),
        (False, "android", "replay", "train", None),
        (True, "android", "", "train", 180),
    ]


def test_oulu_and_its_protocols(tmp_path):
    users = {"Train": "01", "Dev": "21", "Test": "36"}
    for (part, user), phone, access in product(users.items(), "12", "135"):
        tree(tmp_path, f"{part}_files/{phone}_1_{user}_{access}.avi")
        listing = tmp_path / "Protocols" / "Protocol_3" / f"{part}_2.txt"
        listing.parent.mkdir(parents=True, exist_ok=True)
        if (phone == "2") == (part == "Test"):
            with listing.open("a") as file:
                print(
                    {"1": "+1", "3": "-1", "5": "-2"}[access],
                    f"{phone}_1_{user}_{access}",
                    sep=",",
                    file=file,
                )
    assert read(tmp_path, "live", "kind", "subject", "part")[:3] == [
        (live, kind, "21", "validation") for live, kind in ((1, ""), (0, "print"), (0, "replay"))
    ]
    parts = split([open_data(tmp_path)], Protocol("oulu-3.2"))
    assert [{c.camera for c in part} for part in (parts.train, parts.test)] == [
        {"phone 1"},
        {"phone 2"},
    ]
    with pytest.raises(FileNotFoundError, match=r"Protocol_1/Train\.txt"):
        split([open_data(tmp_path)], Protocol("oulu-1"))


def test_celeba_spoof(tmp_path):
    names = "Data/test/9/spoof/2.png", "Data/train/12/live/1.jpg"
    tree(tmp_path, *names, "Data/train/12/live/1_BB.txt", "metas/intra_test/notes.txt")
    labels = {names[0]: [0] * 40 + [9, 1, 1, 1]}
    (tmp_path / "metas/intra_test/test_label.json").write_text(json.dumps(labels))
    assert read(tmp_path, "live", "subject", "kind", "part") == [
        (False, "9", "replay", "test"),
        (True, "12", "", "train"),
    ]


def test_lcc_fasd_with_a_flat_evaluation_folder(tmp_path):
    tree(
        tmp_path / "LCC_FASD",
        "LCC_FASD_development/spoof/FT720P_G780_REDMI4X_id0_s0_15.png",
        "LCC_FASD_evaluation/real_7.png",
        "LCC_FASD_training/real/AGL752VM_id147_s0_120.png",
    )
    assert read(tmp_path, "live", "subject", "camera", "part") == [
        (False, "0", "redmi4x", "validation"),
        (True, "", "lcc", "test"),
        (True, "147", "agl752vm", "train"),
    ]


def test_one_namesake_does_not_hide_a_users_own_files(tmp_path):
    tree(tmp_path, "real/real_client001_laptop_SD_scene01.mov", "real/a.jpg", "fake/b.jpg")
    assert len(open_data(tmp_path).captures) == 3


def test_patterns_choose_pictures(tmp_path):
    tree(tmp_path, "1.jpg", "2.jpg", "1.txt")
    assert list_pictures(f"{tmp_path}/1*") == [tmp_path / "1.jpg"]
    with pytest.raises(FileNotFoundError, match="found none"):
        list_pictures(f"{tmp_path}/3*")


def test_the_person_is_told_from_a_medium_or_a_day(tmp_path):
    tree(tmp_path, "attack/ipad/ada/0.jpg", "live/ada/0.jpg", "live/day1/subject2_0.jpg")
    assert read(tmp_path, "subject") == [("ada",), ("ada",), ("2",)]


def test_no_recording_is_passed_over(tmp_path):
    tree(tmp_path / "casia", "train_release/1/1.avi", "train_release/1/3.avi", "mine/live/0.jpg")
    assert open_data(tmp_path / "casia").ignored == [tmp_path / "casia/mine/live/0.jpg"]
    assert len(open_data(tree(tmp_path / "pi", "live/0.h264", "live/notes.txt")).captures) == 1
