"""Local binary patterns from their definition, in exact integer arithmetic."""

import itertools

import numpy as np

UNIT = 100_000
SQUARE = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]


def differences(channel, points, radius, method):
    """Give each neighbour less the centre, times UNIT squared: (points, h, w)."""
    angles = 2 * np.pi * np.arange(points) / points
    circle = radius * np.stack([-np.sin(angles), np.cos(angles)], axis=1)
    positions = np.rint(UNIT * np.array(SQUARE if method == "square" else circle)).astype(np.int64)
    margin = int(radius) + 2
    padded = np.pad(channel.astype(np.int64), margin)
    height, width = channel.shape
    result = np.zeros((points, height, width), np.int64)
    for total, position in zip(result, positions, strict=True):
        (top, left), (down, right) = np.divmod(position, UNIT)
        for dy, dx in itertools.product((0, 1), repeat=2):
            pixels = padded[margin + top + dy :, margin + left + dx :][:height, :width]
            share = (down if dy else UNIT - down) * (right if dx else UNIT - right)
            total += share * (pixels - channel)
    return result


def number(bits):
    return np.tensordot(1 << np.arange(len(bits), dtype=np.int64), bits, axes=1)


def labels(bits, method):
    points, ones = len(bits), bits.sum(axis=0)
    uniform = (bits != np.roll(bits, 1, axis=0)).sum(axis=0) <= 2
    if method == "ror":
        return np.min([number(np.roll(bits, turn, axis=0)) for turn in range(points)], axis=0)
    if method == "uniform":
        return np.where(uniform, ones, points + 1)
    if method == "nri_uniform":
        turns = -np.argmax(bits & ~np.roll(bits, 1, axis=0), axis=0) % points
        last = points * (points - 1) + 2
        cases = [~uniform, ones == 0, ones == points]
        return np.select(cases, [last, 0, last - 1], 1 + (ones - 1) * points + turns)
    return number(bits)


def lbp(image, points, radius, method):
    channels = np.moveaxis(np.atleast_3d(image), -1, 0)
    codes = [labels(differences(each, points, radius, method) >= 0, method) for each in channels]
    return np.stack(codes, axis=-1).reshape(image.shape)


def histogram(image, points, radius, method, grid):
    bins = {"uniform": points + 2, "nri_uniform": points * (points - 1) + 3}.get(method, 2**points)
    codes = np.atleast_3d(lbp(image, points, radius, method))
    rows, columns = (
        [slice(i * extent // cells, (i + 1) * extent // cells) for i in range(cells)]
        for cells, extent in zip(grid, image.shape[:2], strict=True)
    )
    cells = list(itertools.product(rows, columns))
    channels = np.moveaxis(codes, -1, 0)
    return np.array(
        [[np.bincount(each[cell].ravel(), minlength=bins) for cell in cells] for each in channels]
    )
