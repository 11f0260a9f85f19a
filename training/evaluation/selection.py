"""Choosing the captures that a model may fairly be tested on."""

from dataclasses import dataclass, replace

from fsad_edge import seen
from fsad_edge.captures import TEST, Capture
from fsad_edge.model_file import Description
from fsad_edge.training.data.protocols import Protocol, assigned, limited, shares_people
from fsad_edge.training.data.sets import DataSet


@dataclass(frozen=True)
class Selection:
    captures: list[Capture]
    notes: list[str]  # what a reader of the figures must know


def select(
    data: DataSet, protocol: Protocol, model: Description, allow_shared: bool = False
) -> Selection:
    """The protocol's test part, or by default the data's own, or else all of it.

    Files and people that the model learnt from are left out.
    """
    name, notes = protocol.name, []
    if name != "auto":
        captures = [c for c in assigned(data, protocol)[1] if c.part == TEST]
    else:
        if official := [capture for capture in data.captures if capture.part == TEST]:
            name = "official"
        tested = [replace(c, part=TEST) for c in limited(official or data.captures, protocol.limit)]
        captures = assigned(replace(data, captures=tested), replace(protocol, name="official"))[1]
    notes.append("All of the data." if name == "auto" else f"The test part of the {name} split.")
    if data.ignored:
        notes.append(
            f"Left out {len(data.ignored)} files that are not in the layout of {data.layout}, "
            f"such as {data.ignored[0]}."
        )
    learnt = seen.unpacked(model.seen)
    if not learnt:
        notes.append("The model does not record what it learnt from, so overlap is not checked.")
    fresh = [c for c in captures if not learnt or seen.of_file(c.path) not in learnt]
    if known := len(captures) - len(fresh):
        notes.append(f"Left out {known} files that the model was trained or tuned on.")
    if not fresh:
        raise ValueError(
            f"expected captures to test on in {data.root}, got none. {' '.join(notes)}"
        )
    names = {capture.subject for capture in fresh} - {""}
    people = {subject for subject in names if seen.of_person(data.layout, subject) in learnt}
    was_mixed = known and {"random", "blocks"} & set(model.provenance.get("protocols", ()))
    if was_mixed or (people and (allow_shared or shares_people(name, data))):
        notes.append("People that the model learnt from are tested too: expect worse on strangers.")
    elif people:
        strangers = [capture for capture in fresh if capture.subject not in people]
        if not strangers:
            raise ValueError(
                f"the model learnt from all {len(people)} people in {data.root}: test on others, "
                "or pass --allow-shared-people"
            )
        notes.append(
            f"Left out {len(fresh) - len(strangers)} new files of people that it learnt from."
        )
        fresh = strangers
    return Selection(fresh, notes)
