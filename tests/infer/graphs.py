"""Small networks with each layout's inputs and outputs. What they give depends on the picture."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

WIDTH, HEIGHT, CLASSES = 160, 128, 3
STRIDES = (8, 16, 32)
FLOAT = TensorProto.FLOAT
ULTRALYTICS = {"task": "detect", "stride": "32", "names": "{0: 'a', 1: 'b', 2: 'c'}"}


class Graph:
    def __init__(self, kind=FLOAT, shape=(1, 3, HEIGHT, WIDTH)):
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs = [helper.make_tensor_value_info("images", kind, shape)]
        self.dice = np.random.default_rng(7)
        self.picture = self.op("Cast", "images", to=FLOAT)
        if shape[-1] == 3:
            self.picture = self.op("Transpose", self.picture, perm=[0, 3, 1, 2])
        if kind in (TensorProto.UINT8, TensorProto.INT8):
            levels = self.op("Add", self.picture, 128.0 * (kind == TensorProto.INT8))
            self.picture = self.op("Div", levels, 255.0)

    def op(self, kind, /, *operands, **attributes):
        names = []
        for operand in operands:
            if not isinstance(operand, str):
                array = np.asarray(operand)
                array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
                operand = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(array, operand))
            names.append(operand)
        self.nodes.append(helper.make_node(kind, names, [f"value{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def head(self, stride, channels, bias=0.0, gain=2.0):
        """[batch, channels, rows, columns]: a mixture of each cell's mean colours."""
        square = [stride, stride]
        cells = self.op("AveragePool", self.picture, kernel_shape=square, strides=square)
        weights = self.dice.normal(0, gain, (channels, 3, 1, 1))
        weights -= weights.mean(1, keepdims=True)  # so that the bias is what grey gives
        return self.op("Conv", cells, weights, np.zeros(channels) + bias)

    def columns(self, bias, copies=1, gain=2.0):
        """[batch, len(bias), cells]"""
        heads = [self.head(s, len(bias), bias, gain) for s in STRIDES for _ in range(copies)]
        return self.op("Concat", *(self.op("Reshape", h, [0, 0, -1]) for h in heads), axis=2)

    def scaled(self, bias, tops, copies=1):
        """The same, each from 0 to its top."""
        shares = self.op("Sigmoid", self.columns(bias, copies))
        return self.op("Mul", shares, np.array(tops, float)[:, None])

    def rows(self, columns):
        return self.op("Transpose", columns, perm=[0, 2, 1])

    def part(self, value, start, end, axis):
        return self.op("Slice", value, [start], [end], [axis])

    def corners(self, tops):
        """[batch, cells, 4], the second corner beyond the first."""
        near = self.scaled([0, 0], np.multiply(tops, 0.7))
        far = self.op("Add", near, self.scaled([0, 0], np.multiply(tops, 0.3)))
        return self.rows(self.op("Concat", near, far, axis=1))

    def choose(self, corners, scores):
        """[kept, 3] of picture, class and box."""
        return self.op("NonMaxSuppression", corners, scores, [10], [0.45], [0.3])

    def save(self, path, outputs, metadata=None, kinds=None):
        kinds = kinds or [FLOAT] * len(outputs)
        declared = [
            helper.make_tensor_value_info(self.op("Cast", output, to=kind), kind, None)
            for output, kind in zip(outputs, kinds, strict=True)
        ]
        graph = helper.make_graph(self.nodes, "test", self.inputs, declared, self.constants)
        sets = [helper.make_opsetid("", 14), helper.make_opsetid("TRT", 1)]
        model = helper.make_model(graph, opset_imports=sets, ir_version=8)
        helper.set_model_props(model, metadata or {})
        onnx.save(onnx.shape_inference.infer_shapes(model), path)
        return path


def decoded_rows(graph, classes=CLASSES, copies=3):
    bias, tops = [0, 0, 0, 0, -1] + [0] * classes, [WIDTH, HEIGHT, 50, 50] + [1] * (classes + 1)
    return [graph.rows(graph.scaled(bias, tops, copies))]


def decoded_columns(graph):
    return [graph.scaled([0] * 4 + [-2] * CLASSES, [WIDTH, HEIGHT, 50, 50] + [1] * CLASSES)]


def convolutions(graph):
    return [graph.head(s, 3 * (5 + CLASSES), [0, 0, -1, -1, -0.5, 0, 0, 0] * 3) for s in STRIDES]


def raw_heads(graph):
    return [
        graph.op(
            "Transpose",
            graph.op("Reshape", head, [0, 3, -1, HEIGHT // stride, WIDTH // stride]),
            perm=[0, 1, 3, 4, 2],
        )
        for stride, head in zip(STRIDES, convolutions(graph), strict=True)
    ]


def yolox(graph, classes=CLASSES):
    offsets = graph.columns([0.5, 0.5, 1, 1], gain=0.004)
    shares = graph.op("Sigmoid", graph.columns([-1] + [0] * classes, gain=0.01))
    return [graph.rows(graph.op("Concat", offsets, shares, axis=1))]


def yolo26(graph):
    score, kind = graph.scaled([-1], [1]), graph.op("Floor", graph.scaled([0], [CLASSES]))
    parts = [graph.corners([WIDTH, HEIGHT]), graph.rows(score), graph.rows(kind)]
    return [graph.part(graph.op("Concat", *parts, axis=2), 120, 420, 1)]


def yolov7_final(graph):
    corners, scores = graph.corners([WIDTH, HEIGHT]), graph.scaled([-2] * CLASSES, [1] * CLASSES)
    kept = graph.choose(corners, scores)
    numbers = graph.op("Cast", kept, to=FLOAT)
    parts = [
        graph.part(numbers, 0, 1, 1),
        graph.op("GatherND", corners, graph.op("Gather", kept, [0, 2], axis=1)),
        graph.part(numbers, 1, 2, 1),
        graph.op("Unsqueeze", graph.op("GatherND", scores, kept), [1]),
    ]
    return [graph.op("Concat", *parts, axis=1)]


def yolov3(graph, size_kind, tiny):
    graph.inputs.append(helper.make_tensor_value_info("image_shape", size_kind, ["n", 2]))
    size = graph.op("Tile", graph.op("Cast", "image_shape", to=FLOAT), [1, 2])
    corners = graph.op("Mul", graph.corners([1, 1]), size)
    scores = graph.scaled([-2] * CLASSES, [1] * CLASSES)
    kept = graph.choose(corners, scores)
    return [corners, scores, graph.op("Unsqueeze", kept, [0]) if tiny else kept]


def retinanet(graph):
    strides = (8, 16, 32, 64, 128)
    scores = [graph.op("Sigmoid", graph.head(s, 9 * CLASSES, -3, 0.5)) for s in strides]
    return scores + [graph.head(s, 36, gain=0.1) for s in strides]


def patch_finder(graph, least_px):
    """As yolo26: for each of red, green and blue, the box around it, if it is wide enough."""
    mask = graph.op("Cast", graph.op("Greater", graph.picture, 0.8), to=FLOAT)
    edges = []
    for last in (0, 1):
        for across in (2, 3):
            line = graph.op("ReduceMax", mask, axes=[across], keepdims=0)
            edge = graph.op("ArgMax", line, axis=2, select_last_index=last)
            edges.append(graph.op("Add", graph.op("Cast", edge, to=FLOAT), float(last)))
    wide = graph.op("GreaterOrEqual", graph.op("Sub", edges[2], edges[0]), float(least_px))
    present = graph.op("ReduceMax", line, axes=[2])
    score = graph.op("Mul", present, graph.op("Cast", wide, to=FLOAT))
    return [graph.op("Concat", *edges, score, [[[0.0], [1.0], [2.0]]], axis=2)]
