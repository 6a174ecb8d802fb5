"""Template matching and feature matching as one would write them with OpenCV."""

import math
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

Box = tuple[float, float, float, float]
Finder = Callable[[MatLike], Box | None]

# The same patch, pyramid and threshold as `alight detect --model template`.
PATCH_SIDE_PX = 24
LEVELS_PER_OCTAVE = 4
MIN_CORRELATION = 0.5

# Tuned on frames of another seed, where ORB's own defaults find half as many flags.
ORB = {"nfeatures": 1000, "patchSize": 21, "edgeThreshold": 10, "fastThreshold": 7}
RATIO = 0.8
RANSAC_TOLERANCE_PX = 5.0
MIN_INLIERS = 8


def read_grey(path: Path) -> MatLike:
    image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if image is None:
        raise SystemExit(f"OpenCV cannot read {path}")
    return image


def by_template(template: MatLike) -> Finder:
    zoom = PATCH_SIDE_PX / math.sqrt(template.size)
    width, height = round(template.shape[1] * zoom), round(template.shape[0] * zoom)
    patch = cv2.resize(template, (width, height), interpolation=cv2.INTER_AREA)

    def find(image: MatLike) -> Box | None:
        best, box, level, step = MIN_CORRELATION, None, image, 0
        while level.shape[0] >= height and level.shape[1] >= width:
            scores = cv2.matchTemplate(level, patch, cv2.TM_CCOEFF_NORMED)
            _, score, _, (x, y) = cv2.minMaxLoc(scores)
            if score >= best:
                across, down = image.shape[1] / level.shape[1], image.shape[0] / level.shape[0]
                best, box = score, (x * across, y * down, width * across, height * down)
            step += 1
            size = 2 ** (-step / LEVELS_PER_OCTAVE)
            level = cv2.resize(level, (round(image.shape[1] * size), round(image.shape[0] * size)))
        return box

    return find


def by_features(template: MatLike) -> Finder:
    orb = cv2.ORB.create(**ORB)
    matcher = cv2.BFMatcher(cv2.NORM_HAMMING)
    margin = 32  # or ORB would drop the features near the template's edge
    padded = np.pad(template, margin, constant_values=round(float(np.mean(template))))
    points, descriptors = orb.detectAndCompute(padded, None)
    height, width = template.shape
    outline = np.array([[[0, 0], [width, 0], [width, height], [0, height]]], np.float32) + margin

    def find(image: MatLike) -> Box | None:
        seen, seen_descriptors = orb.detectAndCompute(image, None)
        if len(seen) < MIN_INLIERS:
            return None
        pairs = matcher.knnMatch(descriptors, seen_descriptors, k=2)
        good = [first for first, second in pairs if first.distance < RATIO * second.distance]
        if len(good) < MIN_INLIERS:
            return None
        homography, inliers = cv2.findHomography(
            np.array([points[match.queryIdx].pt for match in good]),
            np.array([seen[match.trainIdx].pt for match in good]),
            cv2.RANSAC,
            RANSAC_TOLERANCE_PX,
        )
        if homography is None or inliers.sum() < MIN_INLIERS:
            return None
        corners = cv2.perspectiveTransform(outline, homography)[0]
        if not cv2.isContourConvex(corners):
            return None
        left, top = np.maximum(corners.min(axis=0), 0)
        right, bottom = np.minimum(corners.max(axis=0), image.shape[::-1])
        return float(left), float(top), float(right - left), float(bottom - top)

    return find
