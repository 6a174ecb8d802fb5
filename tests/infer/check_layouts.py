"""Every layout, element type and kind of axis, against an independent pipeline.

Usage: check_layouts.py ALIGHT RESIZE_PROBE
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import graphs
import numpy as np
import pipelines
from graphs import FLOAT, HEIGHT, ULTRALYTICS, WIDTH, Graph
from onnx import TensorProto
from PIL import Image

HALF, INT32 = TensorProto.FLOAT16, TensorProto.INT32
BILINEAR, SMOOTH, BICUBIC = 0, 2, 3  # resize_filter
FREE = ("batch", 3, "height", "width")


def check_resizing(probe):
    """Bilinear is OpenCV's to the level. Pillow rounds twice, and so may differ by one."""
    dice = np.random.default_rng(1)
    sizes = [(810, 1080, 480, 640), (1280, 720, 640, 360), (97, 101, 416, 433), (2001, 99, 320, 16)]
    for width, height, *size in sizes:
        pixels = dice.integers(40, 216, (height, width, 3), np.uint8)
        references = [
            (BILINEAR, cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), 0),
            (SMOOTH, pipelines.with_pillow(pixels, size), 1),
            (BICUBIC, pipelines.with_pillow(pixels, size, Image.Resampling.BICUBIC), 1),
        ]
        for number, expected, slack in references:
            command = [probe, *map(str, [number, width, height, *size])]
            made = np.frombuffer(subprocess.check_output(command, input=pixels.tobytes()), np.uint8)
            gap = np.abs(made.astype(int) - expected.ravel()).max()
            assert gap <= slack, f"filter {number}, {width}x{height}: {gap} levels off"


def cases():
    """Name, settings, pipeline, graph, outputs, and what else is saved with it."""
    small, large = (pipelines.raw_heads(pipelines.ANCHORS[key]) for key in ("small", "yolov7"))
    own_anchors = list(range(10, 46, 2))
    own = {"alight_format": "1", "alight_layout": "yolov7", "alight_anchors": str(own_anchors)}
    rows, columns = graphs.decoded_rows, graphs.decoded_columns
    yield "v5", "", pipelines.yolov5, Graph(), rows, {}
    yield "v5-half", "", pipelines.yolov5, Graph(HALF), rows, {"kinds": [HALF]}
    yield "v5-and-raw", "", pipelines.yolov5, Graph(), lambda g: rows(g) + graphs.raw_heads(g), {}
    v5_names = {"metadata": {"stride": "32", "names": "['pad']"}}
    yield "v5-one-class", "", pipelines.yolov5, Graph(), lambda g: rows(g, 1), v5_names
    yield "v7-one-class", ",layout=yolov7", pipelines.yolov7, Graph(), lambda g: rows(g, 1), {}
    yield "v7-grid", ",layout=YOLOv7", pipelines.yolov7, Graph(), rows, {}
    yield "v7-raw", ",layout=yolov7", large, Graph(), graphs.raw_heads, {}
    yield "v7-tiny-raw", ",layout=yolov7-tiny", small, Graph(), graphs.raw_heads, {}
    yield "v5-raw", ",layout=yolov5", small, Graph(), lambda g: graphs.convolutions(g)[::-1], {}
    own_heads = pipelines.raw_heads(own_anchors)
    yield "v7-own", "", own_heads, Graph(), graphs.convolutions, {"metadata": own}
    yield "v7-final", "", pipelines.yolov7_final, Graph(), graphs.yolov7_final, {}
    pair = Graph(shape=(2, 3, HEIGHT, WIDTH))
    yield "v7-final-pair", "", pipelines.yolov7_final, pair, graphs.yolov7_final, {}
    yield "v8", "", pipelines.yolov8, Graph(), columns, {"metadata": ULTRALYTICS}
    yield "v8-uint8", "", pipelines.yolov8, Graph(TensorProto.UINT8), columns, {}
    signed = Graph(TensorProto.INT8, (1, HEIGHT, WIDTH, 3))
    yield "v8-int8-channels-last", ",layout=yolo11", pipelines.yolov8, signed, columns, {}
    stated = {"metadata": ULTRALYTICS | {"imgsz": f"[{HEIGHT}, {WIDTH}]"}}
    yield "v8-free", "", pipelines.yolov8, Graph(shape=FREE), columns, stated
    asked = f",layout=yolox,input-size={WIDTH}x{HEIGHT}"
    yield "x-free", asked, pipelines.yolox, Graph(shape=FREE), graphs.yolox, {}
    yield "x", ",layout=yolox", pipelines.yolox, Graph(), graphs.yolox, {}
    yield "26", "", pipelines.yolo26, Graph(), graphs.yolo26, {"metadata": ULTRALYTICS}
    yield "26-bare", ",layout=yolo26", pipelines.yolo26, Graph(), graphs.yolo26, {}
    kinds = {"kinds": [FLOAT, FLOAT, INT32]}
    for name, kind, tiny in (("v3", INT32, False), ("v3-tiny", FLOAT, True)):
        network = Graph(shape=FREE)
        outputs = graphs.yolov3(network, kind, tiny)
        yield name, "", pipelines.yolov3, network, lambda _, given=outputs: given, kinds
    yield "retina", "", pipelines.retinanet, Graph(shape=(1, 3, 256, 384)), graphs.retinanet, {}


def blotches(path, width, height, seed):
    coarse = np.random.default_rng(seed).integers(0, 256, (7, 9, 3), np.uint8)
    Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC).save(path)
    return path


def check_layouts(alight, scratch):
    sizes = [(301, 150), (123, 230), (1000, 801)]
    photos = [blotches(scratch / f"{i}.png", *size, i) for i, size in enumerate(sizes)]
    # Pillow's filters are matched only to a level, which moves some of RetinaNet's many scores
    # across the threshold. Its picture is padded and not resized.
    unscaled = {pipelines.retinanet: [blotches(scratch / "retina.png", 301, 256, 4)]}
    for name, settings, pipeline, graph, outputs, extras in cases():
        path = graph.save(scratch / f"{name}.onnx", outputs(graph), **extras)
        network = pipelines.Network(path, (HEIGHT, WIDTH))
        count, worst_px = pipelines.compare(
            alight, f"{path}{settings}", network, pipeline, unscaled.get(pipeline, photos), 0.25
        )
        print(f"{name}: {count} boxes, the worst {worst_px:.3f} px off")
        assert count >= 10


def check_tiles(alight, scratch):
    """Patches too small for one pass are found once each, wherever the tiles' edges fall."""
    graph = Graph(shape=(1, 3, 128, 128))
    model = graph.save(scratch / "patches.onnx", graphs.patch_finder(graph, 8), ULTRALYTICS)
    dice = np.random.default_rng(2)
    truths = {}
    (scratch / "tiled").mkdir()
    for index in range(40):
        pixels = np.zeros((431, 700, 3), np.uint8)
        sides = np.array([[12, 20], [25, 30], [38, 300]])  # the last is taller than two tiles
        near = dice.integers(0, [700, 431] - sides + 1)
        truths[f"{index}.png"] = np.hstack([near, near + sides])
        for channel, (x1, y1, x2, y2) in enumerate(truths[f"{index}.png"]):
            pixels[y1:y2, x1:x2, channel] = 255
        Image.fromarray(pixels).save(scratch / "tiled" / f"{index}.png")
    untiled = pipelines.alight_frames(alight, scratch / "tiled", "--model", model)
    assert not any(frame["objects"] for frame in untiled)
    frames = pipelines.alight_frames(alight, scratch / "tiled", "--model", model, "--tile", 128)
    assert len(frames) == len(truths)
    for frame in frames:
        found = pipelines.rows_of(frame)
        found = found[np.argsort(found[:, 5])]
        assert np.array_equal(found[:, :4], truths[frame["source"]]), (
            frame,
            truths[frame["source"]],
        )


def main(alight, probe):
    check_resizing(probe)
    with tempfile.TemporaryDirectory() as scratch:
        check_layouts(alight, Path(scratch))
        check_tiles(alight, Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
