"""Crop and quality the slow way: unpack the whole frame, then multiply by two weight matrices."""

import math

import numpy as np

from native import reference_color
from native.reference_color import rounded

YUV_FORMATS = ("nv12", "nv21", "i420", "yuyv")


def unpack(array, format):
    """Give R, G, B or Y, U, V at full resolution, shaped (3, h, w)."""
    if format == "gray":
        return np.stack([array] * 3)
    if format not in YUV_FORMATS:
        return np.stack([array[..., format.index(name)] for name in "rgb"])
    if format == "yuyv":
        u, v = array[:, 0::2, 1], array[:, 1::2, 1]
        return np.stack([array[..., 0], u.repeat(2, 1), v.repeat(2, 1)])
    height, width = len(array) // 3 * 2, array.shape[1]
    if format == "i420":
        chroma = array[height:].reshape(2, height // 2, width // 2)
    else:
        chroma = np.stack([array[height:, 0::2], array[height:, 1::2]])
    chroma = chroma[::-1] if format == "nv21" else chroma
    return np.concatenate([array[None, :height], chroma.repeat(2, 1).repeat(2, 2)])


def weight(share):
    return math.floor(share * 256 + 0.5)


def axis_weights(start, length, extent, size, taps):
    """Give a (size, extent) matrix whose rows add up to 256, or to 0 outside the frame."""
    weights = np.zeros((size, extent), np.int64)
    scale, taps = length / size, min(taps or 256, 256)
    for i, row in enumerate(weights):
        center = start + (i + 0.5) * scale
        low, high = max(start + i * scale, 0), min(start + (i + 1) * scale, extent)
        if not 0 <= center < extent:
            continue
        if scale <= 1:
            right = math.floor(center + 0.5)
            share = weight(center + 0.5 - right)
            row[max(right - 1, 0)] += 256 - share
            row[min(right, extent - 1)] += share
        elif scale > taps:
            for tap in range(taps):
                pixel = math.floor(low + (tap + 0.5) * ((high - low) / taps))
                row[pixel] += weight((tap + 1) / taps) - weight(tap / taps)
        else:
            covered = (np.clip(np.arange(extent + 1), low, high) - low) * (1 / (high - low))
            row[:] = np.diff(np.floor(covered * 256 + 0.5))
    return weights


def crop(scene, box, size, color="rgb", taps=None):
    planes = np.rot90(unpack(scene.array, scene.format), -scene.rotation // 90, axes=(1, 2))
    x, y, width, height = box
    columns = axis_weights(x, width, planes.shape[2], size[0], taps)
    rows = axis_weights(y, height, planes.shape[1], size[1], taps)
    sums = rows @ planes.astype(np.int64) @ columns.T
    if scene.format in YUV_FORMATS:
        rgb = reference_color.yuv_to_rgb(*rounded(sums, 10), scene.color_range, scene.matrix)
    else:
        rgb = reference_color.levels(*rounded(sums, 16))
    rgb[~np.outer(rows.any(axis=1), columns.any(axis=1))] = 0
    return reference_color.convert(rgb, color)


def quality(scene, box):
    left, top = max(box[0], 0), max(box[1], 0)
    right, bottom = min(box[0] + box[2], scene.width), min(box[1] + box[3], scene.height)
    rgb = crop(scene, (left, top, right - left, bottom - top), (64, 64), taps=2)
    y = reference_color.convert(rgb, "ycrcb")[..., 0].astype(float)
    r, g, b = rgb.reshape(16, 4, 16, 4, 3).mean(axis=(1, 3)).reshape(-1, 3).T
    line, opponents = np.stack([r + g + b, np.ones(256)], 1), np.stack([r - g, b - g], 1)
    left_over = opponents - line @ np.linalg.lstsq(line, opponents, rcond=None)[0]
    windows = np.lib.stride_tricks.sliding_window_view(y, (3, 3))
    laplacian = (windows * [[0, 1, 0], [1, -4, 1], [0, 1, 0]]).sum(axis=(2, 3))
    noise = (windows * [[1, -2, 1], [-2, 4, -2], [1, -2, 1]]).sum(axis=(2, 3))
    return (
        y.mean(),
        y.std(),
        np.sqrt(np.mean(laplacian**2)) / y.std() if y.std() else 0,
        np.sqrt(np.pi / 2) / 6 * np.abs(noise).mean(),
        np.mean(rgb.max(axis=2) <= 4),
        np.mean(rgb.min(axis=2) >= 250),
        np.sqrt(np.mean(left_over**2)),
    )
