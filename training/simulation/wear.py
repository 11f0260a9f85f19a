"""Cloth masks and glasses, painted on labelled faces: few real pictures show them."""

import cv2
import numpy as np

from fsad_edge.training.arrays import Floats, Image, Random
from fsad_edge.training.finder.labels import POINTS, box_of

MASK_COLORS = (235, 235, 235), (230, 200, 150), (30, 28, 28), (190, 220, 170)


def add_mask(image: Image, face: Floats, random: Random) -> None:
    x, y, width, height = box_of(face)
    left_eye, right_eye, nose = face[POINTS].reshape(5, 2)[:3]
    drop = height * random.uniform(0.08, 0.16)
    left, right = (x, left_eye[1] + drop), (x + width, right_eye[1] + drop)
    bridge = nose + ((left_eye + right_eye) / 2 - nose) * random.uniform(0.4, 0.85)
    jaw = np.array([[0.97, 0.75], [0.8, 0.95], [0.5, 1.06], [0.2, 0.95], [0.03, 0.75]])
    outline = np.vstack([left, bridge, right, (x, y) + jaw * (width, height)])
    outline += random.normal(0, 0.015 * width, outline.shape)
    color = np.array([*MASK_COLORS, random.uniform(20, 240, 3)][random.integers(5)])
    light = nose + random.normal(0, 0.15 * width, 2)
    for share, gain in ((1, 0.75), (0.85, 0.84), (0.65, 0.92), (0.4, 1)):  # rounded by shading
        corners = (light + (outline - light) * share).astype(np.int32)
        cv2.fillPoly(image, [corners], (color * gain).tolist(), cv2.LINE_AA)
    for depth in random.uniform(0.2, 0.7, random.integers(4)):  # pleats
        pleat = outline[[0, 1, 2]] + (outline[[6, 5, 4]] - outline[[0, 1, 2]]) * depth
        cv2.polylines(image, [pleat.astype(np.int32)], False, (color * 0.7).tolist())


def add_glasses(image: Image, face: Floats, random: Random) -> None:
    width = box_of(face)[2]
    eyes = face[POINTS].reshape(5, 2)[:2]
    half_width = np.linalg.norm(eyes[1] - eyes[0]) * random.uniform(0.36, 0.48) + 1
    axes = round(half_width), round(width * random.uniform(0.09, 0.17))
    rim, is_dark = max(1, round(width * random.uniform(0.01, 0.04))), random.random() < 0.3
    color = [random.uniform(5, 70)] * 3
    for eye in eyes.astype(int).tolist():
        cv2.ellipse(image, eye, axes, 0, 0, 360, color, -1 if is_dark else rim, cv2.LINE_AA)
    bridge = eyes.mean(0) + (eyes - eyes.mean(0)) * 0.25
    cv2.polylines(image, [bridge.astype(np.int32)], False, color, rim, cv2.LINE_AA)
