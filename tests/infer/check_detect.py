"""`alight detect` as its users meet it: what it refuses, how it names classes, what it writes.

Usage: check_detect.py ALIGHT DOCS
"""

import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import graphs
import numpy as np
from graphs import HEIGHT, ULTRALYTICS, WIDTH, Graph
from onnx import TensorProto
from PIL import Image

ALIGHT, DOCS = (str(Path(word).resolve()) for word in sys.argv[1:3])


def run(*arguments, **options):
    command = [ALIGHT, "detect", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def save(outputs, metadata=None, graph=None):
    graph = graph or Graph()
    return graph.save("model.onnx", outputs(graph), metadata)


def patches(metadata=ULTRALYTICS):
    return save(lambda graph: graphs.patch_finder(graph, 2), metadata)


class Case(unittest.TestCase):
    def setUp(self):
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        self.pixels = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        for channel in range(3):
            self.pixels[30:70, 10 + 50 * channel : 40 + 50 * channel, channel] = 255
        Path("photos").mkdir()
        Image.fromarray(self.pixels).save("photos/a.png")

    def refused(self, model, words, *options, status=1):
        done = run("photos", "--model", model, "--json", *options)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertRegex(done.stderr.splitlines()[-1], words)
        self.assertTrue(all(line.startswith("alight: ") for line in done.stderr.splitlines()))

    def classes(self, model, *options):
        done = run("photos", "--model", model, "--json", *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [found["class"] for found in json.loads(done.stdout)["objects"]]


class Refusals(Case):
    def test_files_that_are_not_onnx(self):
        whole = Path(patches()).read_bytes()
        for content, words in [
            (b"", "is empty"),
            (b"hello\n", "not an ONNX file"),
            (Path("photos/a.png").read_bytes(), "not an ONNX file"),
            (whole[: len(whole) // 2], "cut short"),
            (b"PK\3\4....", "PyTorch"),
            (b"version https://git-lfs", "Git LFS"),
        ]:
            Path("bad.onnx").write_bytes(content)
            self.refused("bad.onnx", f"bad.onnx: .*{words}")
        self.refused("absent.onnx", "absent.onnx: cannot be opened")
        self.refused("photos", "is a folder")

    def test_networks_that_are_not_detectors(self):
        self.refused(save(lambda g: [g.op("Flatten", g.head(128, 1000))]), "classifier")
        self.refused(save(lambda g: [g.op("Flatten", g.head(128, 7))]), "classifier")
        self.refused(save(lambda g: [g.head(1, 21)]), "segmentation")
        self.refused(save(lambda g: [g.columns([0] * 39), g.head(4, 32)]), "segmentation")
        for task in ("segment", "pose", "obb", "classify"):
            self.refused(save(graphs.decoded_columns, ULTRALYTICS | {"task": task}), task)
        key_points = save(lambda g: [g.scaled([0] * 11, [WIDTH] * 4 + [1] + [WIDTH] * 6)])
        self.refused(key_points, "not the boxes and scores")
        self.refused(save(lambda g: [g.picture], graph=Graph(shape=(1, 10))), "take a picture")
        grey = Graph(shape=(1, 1, HEIGHT, WIDTH))
        self.refused(save(lambda g: [g.picture], graph=grey), "three channels")

    def test_tensorrt(self):
        self.refused(
            save(lambda g: [g.op("EfficientNMS_TRT", g.picture, domain="TRT")]), "TensorRT"
        )

    def test_nan(self):
        self.refused(save(lambda g: [g.op("Mul", *graphs.decoded_columns(g), np.nan)]), "NaN")

    def test_outputs_whose_scale_is_unknown(self):
        graph = Graph()
        model = graph.save("bytes.onnx", graphs.decoded_columns(graph), kinds=[TensorProto.UINT8])
        self.refused(model, "8 bits")

    def test_shapes_that_settle_nothing(self):
        self.refused(save(graphs.yolox), "fit: yolov5, yolov7, yolox$")
        self.refused(save(lambda g: graphs.yolox(g, 1)), "fit: yolov5, yolov7, yolo26, yolox$")
        self.refused(save(graphs.yolo26), "fit: yolov5, yolov7, yolo26$")
        self.refused(save(graphs.raw_heads), "fit: yolov5, yolov7, yolov7-tiny")
        self.refused(save(lambda g: graphs.decoded_rows(g, 1)), "fit: yolov5, yolov7")

    def test_wrong_layouts(self):
        for outputs, layout in [
            (graphs.yolox, "yolov5"),
            (graphs.yolox, "yolov8"),
            (lambda g: graphs.yolox(g, 1), "yolo26"),
            (lambda g: graphs.decoded_rows(g, copies=1), "yolox"),
            (graphs.decoded_rows, "yolox"),
            (graphs.decoded_columns, "yolov5"),
            (graphs.decoded_columns, "retinanet"),
            (graphs.yolo26, "yolov5"),
            (lambda g: [g.op("Sigmoid", head) for head in graphs.raw_heads(g)], "yolov7"),
        ]:
            with self.subTest(layout):
                self.refused(save(outputs), f"{layout} layout", "--layout", layout)
        self.refused(patches(), "fit: yolo26$", "--layout", "yolov5")

    def test_own_metadata(self):
        own = {"alight_format": "1", "alight_layout": "yolo26"}
        self.assertEqual(len(self.classes(patches(own))), 3)
        self.refused("model.onnx", "leave out --layout", "--layout", "yolox")
        self.refused(patches(own | {"alight_format": "2"}), "newer Alight")
        for key in ("score", "fit", "mean", "anchors", "task"):
            self.refused(patches(own | {f"alight_{key}": "7,x"}), f"alight_{key}")
        swapped = run("photos", "--json", "--model", patches(own | {"alight_channels": "bgr"}))
        self.assertEqual(json.loads(swapped.stdout)["objects"][0]["box"], [110, 30, 30, 40])

    def test_wrong_usage(self):
        model = patches()
        for option, value in [
            ("layout", "yolo99"),
            ("min-score", "25"),
            ("min-score", "nan"),
            ("nms-iou", "-1"),
            ("tile", "8"),
            ("max-objects", "0"),
            ("input-size", "wide"),
            ("model", model),
        ]:
            self.refused(model, "give|one model", f"--{option}", value, status=2)
        self.refused(f"{model},colour=red", "no setting", status=2)
        self.assertEqual(run("--model", model).returncode, 2)
        self.refused(model, "size is fixed", "--input-size", "320")

    def test_providers(self):
        self.assertEqual(len(self.classes(patches(), "--provider", "CPU")), 3)
        self.refused("model.onnx", "no provider .*cpu", "--provider", "abacus")


class Names(Case):
    def test_metadata(self):
        names = ['it\'s, "odd"\\', "\xe9\u4eba\U0001f681", "\x1b[2J"]
        by_number = dict(reversed(list(enumerate(names))))
        for text in (repr(by_number), ascii(names), json.dumps(by_number), json.dumps(names)):
            self.assertEqual(self.classes(patches(ULTRALYTICS | {"names": text})), names)
        self.assertNotIn("\x1b", run("photos", "--model", "model.onnx").stdout)
        for text in ("{0: 'a', 2: 'b'}", "['a'", "[]", "{0: 'a', 0: 'b'}", "['\\"):
            self.refused(patches(ULTRALYTICS | {"names": text}), "cannot be read")

    def test_files_and_lists(self):
        model, names = patches(), ["red box", "green", "blue"]
        for text in [
            "red box\ngreen\nblue",
            "\ufeffred box\r\n\r\n green \r\nblue\r\n\r\n",
            "# mine\nred box;green;blue\n",
            "id,name\n0,red box\n1,green\n2,blue\n",
            "name;id\nred box;0\ngreen;1\nblue;2\n",
            "1: red box\n2: green\n3: blue\n",
            'Name\n"red box",\n"green",\n"blue",\n',
            "path: x\nnc: 3\nnames:\n  1: green\n  0: red box\n  2: blue\n",
            json.dumps(names),
        ]:
            Path("names.txt").write_text(text, encoding="utf-8")
            self.assertEqual(self.classes(model, "--names", "names.txt"), names, text)
        self.assertEqual(self.classes(model, "--names", "red box, green,blue"), names)
        self.assertEqual(self.classes(f"{model},names=red box,green,blue,max-objects=2"), names[:2])
        self.assertEqual(self.classes(model, "--names", "coco"), ["person", "bicycle", "car"])
        self.refused(model, "nmaes.txt", "--names", "nmaes.txt")
        Path("names.txt").write_text("0 a\n2 b\n3 c\n")
        self.refused(model, "not class 1", "--names", "names.txt")

    def test_too_few(self):
        self.refused(patches(), "class 2, but only", "--names", "a,b")
        self.refused(save(graphs.decoded_columns), "has 3 classes", "--names", "a,b")

    def test_unstated(self):
        self.assertEqual(self.classes(patches({}), "--layout", "yolo26"), ["0", "1", "2"])
        for count, first in ((80, "person"), (79, "0")):
            bias, tops = [0] * 4 + [5] + [-9] * (count - 1), [99] * 4 + [1] * count
            model = save(lambda graph, b=bias, t=tops: [graph.scaled(b, t)])
            self.assertIn(first, self.classes(model))
            self.assertIn("--names", run("photos", "--model", model).stderr)


class Outputs(Case):
    def test_table(self):
        lines = run("photos", "--model", patches()).stdout.splitlines()
        self.assertEqual(lines[2].split(), ["0", "a.png", "b", "1.00", "60", "30", "30", "40"])
        self.assertEqual(lines[-1], "1 frame: 3 objects, in 1 of them.")

    def test_folder(self):
        Path("photos/broken.jpg").write_bytes(b"\xff\xd8\xff")
        done = run("photos", "--model", patches(), "--json", "--out", "out")
        self.assertEqual(done.returncode, 1)
        self.assertIn("broken.jpg", done.stderr)
        self.assertEqual(Path("out/predictions.jsonl").read_text(), done.stdout)
        with Image.open("out/a.jpg") as drawn:
            ground = np.asarray(drawn)[-6 * HEIGHT :]
        self.assertGreater(ground[400, 56:60].max(), 150)  # the first box's left side
        self.assertLess(ground[400, 30:50].max(), 30)
        before = {path: path.read_bytes() for path in Path("out").iterdir()}
        run("photos/a.png", "--model", "model.onnx", "--out", "out", "--max-objects", 1)
        self.assertEqual(before, {path: path.read_bytes() for path in before})
        self.assertTrue(Path("out/detect-2/predictions.jsonl").exists())

    def test_full_disk_leaves_no_predictions(self):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

        done = run("photos", "--model", patches(), "--out", "out", preexec_fn=limit)
        self.assertEqual(done.returncode, 1)
        self.assertEqual(
            [path.name for path in Path("out").iterdir()], ["predictions.jsonl.partial"]
        )

    def test_video_needs_no_camera(self):
        with Path("film.y4m").open("wb") as film:
            film.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F10:1 Ip A1:1 C444\n".encode())
            for step in range(5):
                moved = Image.fromarray(np.roll(self.pixels, 4 * step, 0)).convert("YCbCr")
                film.write(b"FRAME\n" + np.asarray(moved).transpose(2, 0, 1).tobytes())
        Path("film.srt").write_text("not subtitles")
        done = run("film.y4m", "--model", patches(), "--json", "--out", "out")
        self.assertEqual(done.returncode, 0, done.stderr)
        frames = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(
            [(frame["frame"], frame["time_s"], frame["objects"][0]["box"]) for frame in frames],
            [(step, step / 10, [10, 30 + 4 * step, 30, 40]) for step in range(5)],
        )
        again = run("out/film.mp4", "--model", "model.onnx", "--json")
        self.assertEqual(len(again.stdout.splitlines()), 5)

    def test_manual_has_every_option(self):
        options = set(re.findall(r"^ +(--[a-z-]+)", run("--help").stdout, re.MULTILINE))
        manual = (Path(DOCS) / "detect.md").read_text(encoding="utf-8")
        self.assertGreater(len(options), 10)
        self.assertEqual({name for name in options if name not in manual}, {"--version"})


class InScan(Case):
    def scanned(self, photo, *options):
        command = [ALIGHT, "scan", photo, "--fov", "60", "--json", "--model", "none"]
        command += ["--model", *options]
        return json.loads(subprocess.check_output(command))["objects"]

    def test_detectors_see_the_upright_picture(self):
        """This one finds only what is over 50 pixels wide."""
        model = save(lambda graph: graphs.patch_finder(graph, 50), ULTRALYTICS)
        for size, orientation, turns, on_sensor in [
            ((160, 128), 3, 2, [70, 88, 80, 20]),
            ((128, 160), 6, 1, [20, 38, 20, 80]),
            ((128, 160), 8, 3, [120, 10, 20, 80]),
            ((160, 128), 6, 1, [10, 20, 80, 20]),  # stored tall, so upright is the sensor's
        ]:
            shown = np.zeros((size[1], size[0], 3), np.uint8)
            shown[20:40, 10:90, 0] = 255
            exif = Image.Exif()
            exif[0x112] = orientation
            stored = Image.fromarray(np.rot90(shown, turns))
            stored.save("turned.jpg", exif=exif, quality=100, subsampling=0)
            boxes = [found["box"] for found in self.scanned("turned.jpg", model)]
            np.testing.assert_allclose(boxes, [on_sensor], atol=1.5)

    def test_the_limit_on_objects_drops_no_person(self):
        for names, kept in [("a,b,person", ["person", "a"]), ("man,b,girl", ["man", "girl"])]:
            for tiles in ([], ["--tile", "100"]):
                options = [f"{patches()},max-objects=1", "--names", names, *tiles]
                found = self.scanned("photos/a.png", *options)
                self.assertEqual([each["class"] for each in found], kept)

    def test_baselines_are_refused_by_name(self):
        for model in ("template", "features"):
            command = [ALIGHT, "scan", "photos", "--fov", "60", "--model", model]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 1)
            self.assertIn("alight detect", done.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
