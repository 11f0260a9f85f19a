import shutil
from itertools import product

import pytest

from fsad_edge.captures import ANGLES, DISTANCES
from fsad_edge.training.data.protocols import Protocol, split
from fsad_edge.training.data.sets import open_data
from trees import tree

CLASSES = "live", "spoof"


def parts(root, tag, *arguments, **settings):
    whole = split([open_data(root)], Protocol(*arguments, **settings))
    return [[getattr(c, tag) for c in part] for part in (whole.train, whole.validation, whole.test)]


def grid(root, pattern, *values):
    return tree(root, *(pattern.format(*combination) for combination in product(*values)))


def test_people_are_kept_apart_by_default_and_the_seed_deals_them(tmp_path):
    grid(tmp_path, "{}/{}/{}.jpg", CLASSES, range(10), range(3))
    train, validation, test = map(set, parts(tmp_path, "subject"))
    assert (len(train), len(validation), len(test), len(train | validation | test)) == (6, 2, 2, 10)
    assert (
        parts(tmp_path, "subject")
        == parts(tmp_path, "subject")
        != parts(tmp_path, "subject", seed=1)
    )


def test_cameras_stand_in_for_people(tmp_path):
    grid(tmp_path, "{}/{}/0.jpg", "abc", CLASSES)
    assert [len(set(part)) for part in parts(tmp_path, "camera")] == [1, 1, 1]
    assert parts(tmp_path, "camera", validate=("c",)) == [["a", "a", "b", "b"], ["c", "c"], []]
    with pytest.raises(ValueError, match=r"among \['a', 'b', 'c'\].*got \['d'\]"):
        parts(tmp_path, "camera", validate=("d",))
    with pytest.raises(ValueError, match="both live faces and attacks to train on"):
        parts(tmp_path, "camera", validate=("a", "b", "c"))


def test_bare_class_folders_are_cut_into_blocks(tmp_path):
    grid(tmp_path, "{}/{}.jpg", CLASSES, range(10))
    assert [path.stem for path in parts(tmp_path, "path")[2]] == ["8", "9"] * 2


def test_one_person_is_refused_until_blocks_are_asked_for(tmp_path):
    grid(tmp_path, "{}/ann/{}.jpg", CLASSES, range(5))
    with pytest.raises(ValueError, match="--protocol blocks"):
        parts(tmp_path, "path")
    assert list(map(len, parts(tmp_path, "path", "blocks"))) == [6, 2, 2]


def test_a_person_on_two_sides_is_refused(tmp_path):
    grid(tmp_path, "{}/{}/ann/{}.jpg", ("train", "val"), CLASSES, range(2))
    with pytest.raises(ValueError, match="show one person, 'ann'"):
        parts(tmp_path, "path")


@pytest.mark.parametrize("name", ["auto", "random"])
def test_a_file_on_two_sides_is_refused(tmp_path, name):
    grid(tmp_path, "{}/{}/0.jpg", CLASSES, range(5))
    train, _, test = parts(tmp_path, "path", name)
    shutil.copy(train[0], test[0])
    with pytest.raises(ValueError, match="are identical"):
        parts(tmp_path, "path", name)


def test_nuaa_shares_people_by_its_own_protocol_and_lends_some_for_validation(tmp_path):
    for name, part in product(("client", "imposter"), ("train", "test")):
        lines = "".join(f"{person}/{part}.jpg\n" for person in range(5))
        (tmp_path / f"{name}_{part}_raw.txt").write_text(lines)
    train, validation, test = map(set, parts(tmp_path, "subject"))
    assert (len(validation), train & validation, train | validation) == (1, set(), test)


def test_the_second_papers_split(tmp_path):
    grid(tmp_path, "{}/ann/{}.jpg", CLASSES, range(80))
    assert list(map(len, sides := parts(tmp_path, "live", "random", limit=100))) == [64, 16, 20]
    assert sum(sides[2]) == 10


@pytest.fixture(scope="module")
def pr_fsad(tmp_path_factory):
    kinds = "real", "print", "replay"
    return grid(
        tmp_path_factory.mktemp("pr"), "{}/{}/{}_{}.mp4", kinds, range(30), ANGLES, DISTANCES
    )


@pytest.mark.parametrize(
    ("scenario", "videos"),
    [*product((*ANGLES, "near", "distant"), [9]), ("print", 18), ("replay", 18), ("all", 27)],
)
def test_pr_fsad_has_7_10_and_13_people_in_every_scenario(pr_fsad, scenario, videos):
    sides = parts(pr_fsad, "subject", "pr-fsad", scenario=scenario)
    assert list(map(len, sides)) == [7 * videos, 10 * videos, 13 * videos]
    assert set(sides[2]) == set(parts(pr_fsad, "subject", "pr-fsad")[2])


def test_frontal_training_still_tests_every_angle(pr_fsad):
    sides = parts(pr_fsad, "angle", frontal=True)
    assert list(map(set, sides)) == [{"middle"}, {"middle"}, set(ANGLES)]


def test_people_in_several_folders_are_dealt_out_once(tmp_path):
    days = [
        grid(tmp_path, f"day{n}/{{}}/{{}}/0.jpg", CLASSES, range(n, 6)) / f"day{n}" for n in (0, 1)
    ]
    whole = split(list(map(open_data, days)), Protocol())
    assert (
        sum(len({c.subject for c in p}) for p in (whole.train, whole.validation, whole.test)) == 6
    )


def test_a_folder_named_test_is_not_trained_on(tmp_path):
    grid(tmp_path, "{}/{}/{}.jpg", ("train", "test"), CLASSES, range(5))
    whole = split([open_data(tmp_path / name) for name in ("train", "test")], Protocol())
    assert [capture.path.parts[-3] for capture in whole.test] == ["test"] * 10
