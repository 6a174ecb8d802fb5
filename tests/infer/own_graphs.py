"""Hand-built networks with the outputs of Alight's own, and a decoder for those in numpy."""

import json

import numpy as np
from graphs import FLOAT, STRIDES, Graph
from onnx import TensorProto

NAMES = ["surface", "pad", "person"]
GREENS = {"surface": 0, "pad": 128, "person": 255}
REACH_PX = 176  # the ruler sees no further from a cell
CELL_SIGMA, PHOTO_SIGMA, SLOPE_SIGMA_DEG = 0.12, 0.05, 3.0
METADATA = {
    "alight_format": "1",
    "alight_task": "all",
    "alight_layout": "alight",
    "alight_sigma": str(PHOTO_SIGMA),
    "names": json.dumps(NAMES),
}


def free_graph(takes_bytes):
    if takes_bytes:
        return Graph(TensorProto.UINT8, (1, "height", "width", 3))
    return Graph(FLOAT, (1, 3, "height", "width"))


def noise(path, takes_bytes=False):
    """Many overlapping boxes of every class, from the picture's colours."""
    graph = free_graph(takes_bytes)
    bias = [3, 3, 3, 3, 0, 0, 1, -2, -1, -1, -1]
    levels = [graph.head(stride, len(bias), bias) for stride in STRIDES]
    outputs = [*levels, graph.head(16, 3), graph.head(32, 2, [0, -2])]
    return graph.save(path, outputs, METADATA | {"alight_max_objects": "1000"})


def ruler(path, takes_bytes=True, metadata=METADATA, hazard_gain=16):
    """Measures rectangles of full red, whose green is their class. Blue is a surface's slope in
    quarter degrees, the logit of water and the log of the ground's size."""
    graph = free_graph(takes_bytes)
    op = graph.op
    red, green, blue = (graph.part(graph.picture, c, c + 1, 1) for c in range(3))
    solid = op("Cast", op("Greater", red, 0.5), to=FLOAT)

    def middles(plane, stride):
        kernel = np.zeros((1, 1, stride, stride))
        kernel[..., stride // 2 - 1 : stride // 2 + 1, stride // 2 - 1 : stride // 2 + 1] = 0.25
        return op("Conv", plane, kernel, strides=[stride, stride])

    def line(plane, gain, shift):
        return op("Add", op("Mul", plane, float(gain)), float(shift))

    def reach(side):
        """The solid pixels to the left of, above, right of or below each cell, in strides."""
        before, after = (REACH_PX - 4, 0) if side < 2 else (0, REACH_PX - 4)
        kernel = np.zeros((8, REACH_PX + 4))
        kernel[4, slice(REACH_PX) if side < 2 else slice(4, None)] = 1 / 8
        pads = [before, 0, after, 0] if side % 2 else [0, before, 0, after]
        kernel = kernel.T if side % 2 else kernel
        return op("Conv", solid, kernel[None, None], strides=[8, 8], pads=pads)

    left, top, right, bottom = map(reach, range(4))
    offsets = [line(op("Sub", b, a), 0.5, 0) for a, b in ((left, right), (top, bottom))]
    askew = op("Add", *(op("Abs", offset) for offset in offsets))
    inside = op("Sub", line(middles(solid, 8), 40, -36), line(askew, 2, 0))
    logits = [
        op("Sub", inside, line(op("Abs", line(middles(green, 8), 1, -GREENS[name] / 255)), 40, 0))
        for name in NAMES
    ]
    slope = line(middles(blue, 8), 255 / 4 / 30, 0)
    sigma = line(slope, 0, np.log(SLOPE_SIGMA_DEG / 30))
    finest = op("Concat", left, top, right, bottom, *offsets, slope, sigma, *logits, axis=1)
    empty = [graph.head(stride, 11, -20.0, 0) for stride in STRIDES[1:]]
    kinds = [line(middles(plane, 16), hazard_gain, -8) for plane in (blue, green, red)]
    hazards = op("Concat", *kinds, axis=1)
    size = line(middles(blue, 32), 2.55, -1)
    doubt = line(middles(green, 32), 2.55, np.log(CELL_SIGMA))
    return graph.save(path, [finest, *empty, hazards, op("Concat", size, doubt, axis=1)], metadata)


def confirmer(path, people_found=0.99):
    """Its logit is 2 less 20 times the mean blue of what it is shown, and it doubts under 0.5."""
    graph = Graph(TensorProto.UINT8, (1, 48, 48, 3))
    blue = graph.op("GlobalAveragePool", graph.part(graph.picture, 2, 3, 1))
    logit = graph.op("Flatten", graph.op("Add", graph.op("Mul", blue, -20.0), 2.0))
    stated = {"alight_score": "0.5"}
    if people_found:
        stated["alight_real_people_found"] = str(people_found)
    return graph.save(path, [logit], {"alight_format": "1", "alight_task": "confirm"} | stated)


def blue_for(metres_per_px):
    levels = np.round(100 * (np.log(metres_per_px) + 3))
    assert levels.min() >= 0 and levels.max() <= 255
    return levels


def overlaps(box, boxes):
    sides = np.minimum(box[2:4], boxes[:, 2:4]) - np.maximum(box[:2], boxes[:, :2])
    shared = sides.clip(0).prod(1)
    areas = (box[2:4] - box[:2]).prod() + (boxes[:, 2:4] - boxes[:, :2]).prod(1)
    return shared / (areas - shared)


def decode(levels, min_score, nms_iou):
    """Rows of x1, y1, x2, y2, centre x and y, slope, its deviation, score and class."""
    found = []
    for kind in range(len(NAMES)):
        cells = []
        for level, stride in zip(levels, STRIDES, strict=True):
            fields = level[0].astype(float)
            y, x = (np.indices(fields.shape[1:]) + 0.5) * stride
            places = np.array([x, y] * 3) + (fields[:6].T * [-1, -1, 1, 1, 1, 1]).T * stride
            rest = [30 * fields[6], 30 * np.exp(fields[7]), 1 / (1 + np.exp(-fields[8 + kind]))]
            cells.append(np.concatenate([places, rest]).reshape(9, -1).T)
        table = np.concatenate(cells)
        table = table[(table[:, 2:4] > table[:, :2]).all(1)]
        table = table[np.argsort(-table[:, 8], kind="stable")]
        leaders: list[np.ndarray] = []
        for cell in table[table[:, 8] >= min_score]:
            if not leaders or overlaps(cell, np.array(leaders)).max() <= nms_iou:
                leaders.append(cell)
        shared = np.array([overlaps(leader, table) for leader in leaders])
        for index, leader in enumerate(leaders):
            near = (shared.argmax(0) == index) & (shared[index] > 0.5)
            members = table[near & (table[:, 8] >= leader[8] / 2)]
            mean = np.average(members[:, :7], 0, members[:, 8])
            spread = members[:, 7] ** 2 + (members[:, 6] - mean[6]) ** 2
            sigma = np.sqrt(np.average(spread, 0, members[:, 8]))
            found.append([*mean[:6], mean[6].clip(0, 90), sigma, leader[8], kind])
    return np.array(sorted(found, key=lambda row: -row[8]))
