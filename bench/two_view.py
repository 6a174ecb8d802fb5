"""The peer for photos: height from a homography between two views, scaled by the GPS baseline."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

MIN_WORKING_WIDTH_PX = 1000
MIN_INLIERS = 15
READ_FLAGS = {
    1: cv2.IMREAD_GRAYSCALE,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
}
# Brute force is the usual way. FLANN's locality-sensitive hashing is approximate, and faster.
MATCHERS = {
    "brute force": cv2.BFMatcher(cv2.NORM_HAMMING),
    "hashed": cv2.FlannBasedMatcher(
        {"algorithm": 6, "table_number": 6, "key_size": 12, "multi_probe_level": 1}, {}
    ),
}


@dataclass(frozen=True)
class Lens:
    width_px: int
    matrix: Array
    distortion: Array


@dataclass(frozen=True)
class View:
    rays: Array  # undistorted, at unit depth
    descriptors: NDArray[np.uint8]
    position_m: Array


def _height_m(before: View, now: View, pixel_rad: float, matcher: str) -> float:
    pairs = MATCHERS[matcher].knnMatch(now.descriptors, before.descriptors, k=2)
    matches = [p[0] for p in pairs if len(p) == 2 and p[0].distance < 0.8 * p[1].distance]
    if len(matches) < MIN_INLIERS:
        return math.nan
    homography, inliers = cv2.findHomography(
        now.rays[[match.queryIdx for match in matches]],
        before.rays[[match.trainIdx for match in matches]],
        cv2.RANSAC,
        3 * pixel_rad,
    )
    if homography is None or inliers.sum() < MIN_INLIERS:
        return math.nan
    # Translations come in units of the plane's distance. The ground faces the camera.
    count, _, translations, normals = cv2.decomposeHomographyMat(homography, np.eye(3))
    facing = max(range(count), key=lambda i: normals[i][2, 0])
    baseline_m = np.linalg.norm(now.position_m - before.position_m)
    return float(baseline_m / np.linalg.norm(translations[facing]))


def heights_m(
    paths: Sequence[Path], positions_m: Sequence[Array], lens: Lens, matcher: str
) -> list[float]:
    """Each photo is decoded once, in grey, and shrunk by the decoder if it is large."""
    shrink = max(k for k in READ_FLAGS if k == 1 or lens.width_px / k >= MIN_WORKING_WIDTH_PX)
    orb = cv2.ORB.create(3000)
    before = None
    heights = []
    for path, position_m in zip(paths, positions_m, strict=True):
        grey = cv2.imread(str(path), READ_FLAGS[shrink] | cv2.IMREAD_IGNORE_ORIENTATION)
        points, descriptors = orb.detectAndCompute(grey, None)
        now = None
        if len(points) >= MIN_INLIERS:
            pixels = (cv2.KeyPoint.convert(points) + 0.5) * shrink - 0.5
            rays = cv2.undistortPoints(pixels.reshape(-1, 1, 2), lens.matrix, lens.distortion)
            now = View(rays, descriptors, position_m)
        pixel_rad = shrink / lens.matrix[0, 0]
        heights.append(_height_m(before, now, pixel_rad, matcher) if before and now else math.nan)
        before = now
    return heights
