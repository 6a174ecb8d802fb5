"""Each detector's published steps in OpenCV, Pillow and NumPy, sharing nothing with Alight.

A pipeline returns rows of x1, y1, x2, y2, score and class, in the picture's pixels.
"""

import json
import os
import subprocess

import cv2
import numpy as np
from PIL import Image

SKIPPED = 77
ANCHORS = {
    "small": [10, 13, 16, 30, 33, 23, 30, 61, 62, 45, 59, 119, 116, 90, 156, 198, 373, 326],
    "yolov7": [12, 16, 19, 36, 40, 28, 36, 75, 76, 55, 72, 146, 142, 110, 192, 243, 459, 401],
}


class Network:
    def __init__(self, path, free_size=(640, 640)):
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self.input = self.session.get_inputs()[0]
        self.channels_last = self.input.shape[3] == 3
        sides = self.input.shape[1:3] if self.channels_last else self.input.shape[2:]
        self.free = not isinstance(sides[0], int)
        self.height, self.width = free_size if self.free else sides

    def run(self, levels, mean=0.0, divisor=255.0, size=None):
        numbers = (levels.astype(np.float32) - np.float32(mean)) / np.float32(divisor)
        given = {
            "tensor(float)": numbers,
            "tensor(float16)": numbers.astype(np.float16),
            "tensor(uint8)": levels,
            "tensor(int8)": (levels.astype(int) - 128).astype(np.int8),
        }[self.input.type]
        given = (given if self.channels_last else given.transpose(2, 0, 1))[None]
        batch = self.input.shape[0] if isinstance(self.input.shape[0], int) else 1
        feed = {self.input.name: np.ascontiguousarray(given.repeat(batch, 0))}
        for other in self.session.get_inputs()[1:]:
            feed[other.name] = np.array([size], np.int32 if "int" in other.type else np.float32)
        return [output.astype(np.float32) for output in self.session.run(None, feed)]


def suppress(found, overlap, most):
    found = found[np.argsort(-found[:, 4], kind="stable")]
    kept: list[np.ndarray] = []
    while len(found) and len(kept) < most:
        best, found = found[0], found[1:]
        kept.append(best)
        sides = np.minimum(best[2:4], found[:, 2:4]) - np.maximum(best[:2], found[:, :2])
        shared = sides.clip(0).prod(1)
        union = (best[2:4] - best[:2]).prod() + (found[:, 2:4] - found[:, :2]).prod(1) - shared
        found = found[(found[:, 5] != best[5]) | (shared <= overlap * union)]
    return np.array(kept).reshape(-1, 6)


def best_classes(centred, scores, least):
    corners = [centred[:, :2] - centred[:, 2:4] / 2, centred[:, :2] + centred[:, 2:4] / 2]
    found = np.column_stack([*corners, scores.max(1), scores.argmax(1)])
    return found[found[:, 4] >= least]


def place(found, bgr, offset=(0, 0), scale=(1, 1)):
    found = found.astype(float)
    found[:, :4] = (found[:, :4] - np.tile(offset, 2)) / np.tile(scale, 2)
    found[:, :4] = found[:, :4].clip(0, np.tile(bgr.shape[1::-1], 2))
    return found[(found[:, 2:4] > found[:, :2]).all(1)]


def letterboxed(decode):
    def pipeline(network, bgr, least):
        own, whole = np.array(bgr.shape[1::-1]), np.array([network.width, network.height])
        size = np.rint(own * (whole / own).min()).astype(int)
        spare = whole - size
        if network.free and "stride" in network.session.get_modelmeta().custom_metadata_map:
            spare %= 32
        (left, top), (right, bottom) = spare // 2, spare - spare // 2
        small = cv2.resize(bgr, size, interpolation=cv2.INTER_LINEAR)
        padded = np.pad(small, [(top, bottom), (left, right), (0, 0)], constant_values=114)
        found = decode(network.run(padded[..., ::-1]), least)
        return place(found, bgr, (left, top), size / own)

    return pipeline


def anchored_rows(rows, least, objectness_alone=False):
    scores = rows[:, 4:5] * (1 if objectness_alone else rows[:, 5:])
    return suppress(best_classes(rows, scores, least), 0.45, 300)


@letterboxed
def yolov5(outputs, least):
    return anchored_rows(outputs[0][0], least)


@letterboxed
def yolov7(outputs, least):
    return anchored_rows(outputs[0][0], least, outputs[0].shape[-1] == 6)


def raw_heads(anchors):
    def decode(outputs, least):
        rows = []
        heads = sorted(outputs, key=lambda head: -head.size)
        for stride, head, sizes in zip(
            (8, 16, 32), heads, np.reshape(anchors, (3, 3, 1, 1, 2)), strict=True
        ):
            if head.ndim == 4:
                head = head.reshape(1, 3, -1, *head.shape[2:]).transpose(0, 1, 3, 4, 2)
            value = 1 / (1 + np.exp(-head[0]))
            cell = np.dstack(np.indices(value.shape[1:3])[::-1])
            value[..., :2] = (2 * value[..., :2] - 0.5 + cell) * stride
            value[..., 2:4] = (2 * value[..., 2:4]) ** 2 * sizes
            rows.append(value.reshape(-1, value.shape[-1]))
        return anchored_rows(np.vstack(rows), least)

    return letterboxed(decode)


@letterboxed
def yolov7_final(outputs, least):
    found = outputs[0][outputs[0][:, 0] == 0][:, [1, 2, 3, 4, 6, 5]]
    return found[found[:, 4] >= least]


@letterboxed
def yolov8(outputs, least):
    rows = outputs[0][0].T
    return suppress(best_classes(rows, rows[:, 4:], least), 0.7, 300)


@letterboxed
def yolo26(outputs, least):
    return outputs[0][0][outputs[0][0, :, 4] >= least]


def in_corner(network, bgr, resize):
    scale = min(network.height / bgr.shape[0], network.width / bgr.shape[1])
    small = resize(bgr, (int(bgr.shape[1] * scale), int(bgr.shape[0] * scale)))
    padded = np.full((network.height, network.width, 3), 114, np.uint8)
    padded[: small.shape[0], : small.shape[1]] = small
    return padded, (scale, scale)


def yolox(network, bgr, least):
    padded, scale = in_corner(network, bgr, cv2.resize)
    rows = network.run(padded, divisor=1)[0][0]
    cells = np.array(
        [
            (x, y, stride)
            for stride in (8, 16, 32)
            for y in range(network.height // stride)
            for x in range(network.width // stride)
        ]
    )
    centred = np.hstack([rows[:, :2] + cells[:, :2], np.exp(rows[:, 2:4])]) * cells[:, 2:]
    found = best_classes(centred, rows[:, 4:5] * rows[:, 5:], least)
    return place(suppress(found, 0.45, 300), bgr, scale=scale)


def with_pillow(pixels, size, how=Image.Resampling.BILINEAR):
    return np.asarray(Image.fromarray(pixels).resize(size, how))


def retinanet(network, bgr, least):
    padded, scale = in_corner(network, bgr, with_pillow)
    mean, deviation = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]]) * 255
    outputs = network.run(padded[..., ::-1], mean, deviation)
    shapes = np.array(
        [
            (4 * 2 ** (i / 3) / r**0.5, 4 * 2 ** (i / 3) * r**0.5)
            for i in range(3)
            for r in (1, 2, 0.5)
        ]
    )
    levels = []
    for scores, deltas in zip(outputs[:5], outputs[5:], strict=True):
        rows, columns = scores.shape[2:]
        stride = network.width // columns
        scores = scores.reshape(9, -1, rows, columns)
        anchor, kind, y, x = np.nonzero(scores >= least)
        delta = deltas.reshape(9, 4, rows, columns)[anchor, :, y, x]
        corner = (np.column_stack([x, y]) + 0.5 - shapes[anchor] / 2) * stride
        size = shapes[anchor] * stride + 1
        centre = corner + size / 2 + delta[:, :2] * size
        size = size * np.exp(delta[:, 2:])
        last = np.array([columns, rows]) * stride - 1
        near, far = (centre - size / 2).clip(0, last), (centre + size / 2 - 1).clip(0, last)
        found = np.column_stack([near, far + 1, scores[anchor, kind, y, x], kind])
        levels.append(found[np.argsort(-found[:, 4], kind="stable")[:1000]])
    return place(suppress(np.vstack(levels), 0.5, 100), bgr, scale=scale)


def yolov3(network, bgr, least):
    own = np.array(bgr.shape[1::-1])
    size = (own * (416 / own).min()).astype(int)
    canvas = Image.new("RGB", (416, 416), (128, 128, 128))
    small = with_pillow(bgr[..., ::-1], tuple(size), Image.Resampling.BICUBIC)
    canvas.paste(Image.fromarray(small), tuple((416 - size) // 2))
    boxes, scores, kept = network.run(np.asarray(canvas), size=bgr.shape[:2])
    _, kind, index = kept.reshape(-1, 3).astype(int).T
    found = np.column_stack([boxes[0, index][:, [1, 0, 3, 2]], scores[0, kind, index], kind])
    return place(found[found[:, 4] >= least], bgr)


def alight_frames(alight, *arguments):
    command = [alight, "detect", "--json", "--threads", "1", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def rows_of(frame):
    found = np.array([[*o["box"], o["score"], o["class_index"]] for o in frame["objects"]])
    found = found.reshape(-1, 6)
    found[:, 2:4] += found[:, :2]
    return found


def compare(alight, model, network, pipeline, photos, least, score_slack=0.001):
    """Every box has a twin within a pixel, both ways. Returns their number and the worst gap."""
    frames = alight_frames(alight, *photos, "--model", model, "--min-score", least)
    by_name = {frame["source"]: frame for frame in frames}
    assert len(by_name) == len(photos)
    count, worst_px = 0, 0.0
    for photo in photos:
        ours = rows_of(by_name[photo.name])
        theirs = pipeline(network, cv2.imread(str(photo)), least)
        assert (np.diff(ours[:, 4]) <= 0).all()
        assert len(ours) == len(theirs), f"{model}, {photo.name}: {len(ours)} for {len(theirs)}"
        if len(ours):
            gaps = np.abs(ours[:, None] - theirs[None])
            alike = (gaps[..., 5] == 0) & (gaps[..., 4] <= score_slack)
            gaps_px = np.where(alike, gaps[..., :4].max(2), np.inf)
            worst_px = max(worst_px, gaps_px.min(0).max(), gaps_px.min(1).max())
        assert worst_px <= 1, f"{model}, {photo.name}: a box is {worst_px} px off"
        count += len(ours)
    return count, worst_px
