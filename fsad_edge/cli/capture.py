"""`fsad capture`."""

import time
from collections.abc import Iterator
from pathlib import Path

import click
from PIL import Image, ImageDraw, ImageOps

from fsad_edge import Frame, annotate, recording
from fsad_edge.camera import Camera
from fsad_edge.finders.cascade import Finder
from fsad_edge.window import Window, no_signal

COUNTDOWN = 2.0  # seconds in which to take up the pose again after pressing the key


@click.command()
@click.argument("out", type=Path)
@click.option("--subject", required=True, help="The person's name, the same at each sitting.")
@click.option("--camera", "camera_name", default="camera", help="A name for the camera.")
@click.option("--source", default="0", show_default=True, help="As for fsad live.")
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(list(recording.KINDS)),
    multiple=True,
    default=list(recording.KINDS),
    help="What to record. Repeatable.  [default: all]",
)
def capture(out: Path, subject: str, camera_name: str, source: str, kinds: tuple[str, ...]) -> None:
    """Guide a person through recording a data set in OUT. Run it again to resume."""
    poses = recording.poses(out, camera_name, subject, kinds)
    if missing := [pose for pose in poses if not pose.folder.exists()]:
        window, finder = Window("fsad capture", "run this at a screen"), Finder()
        with Camera(source) as camera:
            frames = iter(camera)
            for pose in missing:
                title = f"{poses.index(pose) + 1}/{len(poses)} {pose}"
                if not _record(pose, title, frames, finder, window):
                    break
    done = sum(pose.folder.exists() for pose in poses)
    click.echo(f"{done} of {len(poses)} takes are in {out}")


def _record(
    pose: recording.Pose, title: str, frames: Iterator[Frame | None], finder: Finder, window: Window
) -> bool:
    """Whether to go on. Only a key starts a take: nothing else knows what the camera is shown."""
    take, prompt = None, "Space records, S skips, Q quits."
    for frame in frames:
        faces = finder.find(frame, at_least=1) if frame else []
        face = faces[0].box if faces else None
        if take and frame:
            take.offer(frame, face, time.monotonic())
        if take and (take.has_failed or not frame):
            take, prompt = None, "The face was lost. Space records again."
        if take and len(take.pictures) == recording.FRAMES:
            take.save()
            return True
        image = _preview(frame, pose) if frame else no_signal()
        advice = pose.advice(frame, face) if frame else "No picture from the camera."
        status = f"Recording: {len(take.pictures)} of {recording.FRAMES}." if take else prompt
        annotate.draw_banner(image, f"{title}\n{advice or 'Good.'}\n{status}")
        key = window.show(image)
        if window.is_closed or key == "s":
            return not window.is_closed
        if key == " " and not take:
            take = recording.Take(pose, time.monotonic() + COUNTDOWN)
    return False


def _preview(frame: Frame, pose: recording.Pose) -> Image.Image:
    """Mirrored, with the 3x3 grid and an outline for the head."""
    image = ImageOps.mirror(annotate.as_image(frame))
    draw, (width, height) = ImageDraw.Draw(image), image.size
    for third in (1 / 3, 2 / 3):
        draw.line((third * width, 0, third * width, height), "white")
        draw.line((0, third * height, width, third * height), "white")
    reach = recording.HEAD_SHARES[pose.distance] * min(width, height) / 2
    x, y = width / 2, height / 2
    draw.ellipse((x - 0.8 * reach, y - reach, x + 0.8 * reach, y + reach), None, "yellow", 3)
    return image
