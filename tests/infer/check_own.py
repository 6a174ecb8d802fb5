"""A model of the task `all` in the library, `detect` and `eval`, on networks with known answers.

Usage: check_own.py ALIGHT LOOK_PROBE MODEL_FILE
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import own_graphs
from numpy.testing import assert_allclose
from own_graphs import CELL_SIGMA, GREENS, NAMES, PHOTO_SIGMA, SLOPE_SIGMA_DEG, ruler
from PIL import Image

ALIGHT, PROBE, SHIPPED = (str(Path(word).resolve()) for word in sys.argv[1:4])
NAN = float("nan")


def run(*arguments):
    return subprocess.run([ALIGHT, *map(str, arguments)], capture_output=True, text=True)


def answer(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def detect(pixels, *options):
    Image.fromarray(pixels).save("a.png", compress_level=1)
    return answer("detect", "a.png", *options)["objects"]


def request(pixels, region=(0,) * 4, zoom=0, large=1, weak=0, fov=0, k1=0, down=(NAN,) * 3):
    path = f"{len(list(Path().iterdir()))}.rgb"
    pixels.tofile(path)
    numbers = [*pixels.shape[1::-1], *region, zoom, large, weak, fov, k1, *down]
    return " ".join([path, *map(str, numbers)])


def looks(model, *requests):
    lines = subprocess.check_output([PROBE, model, *requests], text=True).splitlines()
    return [json.loads(line) for line in lines]


def look(model, pixels, **settings):
    return looks(model, request(pixels, **settings))[0]


def scene(width, height, *things):
    """Each thing is a class, a box and a slope."""
    pixels = np.zeros((height, width, 3), np.uint8)
    for name, (x, y, w, h), slope_deg in things:
        pixels[y : y + h, x : x + w] = 255, GREENS[name], 4 * slope_deg
    return pixels


def blobs(width, height):
    coarse = np.random.default_rng(3).integers(0, 256, (height // 24, width // 24, 3), np.uint8)
    return np.asarray(Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC))


def ground(height_m, down=(0, 0, 1), size=(640, 480), fov=70, k1=0.0, zoom=1.0):
    """Level ground, with the size of the network's pixel at each place in its blue."""
    focal_px = size[0] / 2 / np.tan(np.radians(fov / 2))
    y, x = np.indices(size[::-1]) + 0.5
    seen = np.array([x - size[0] / 2, y - size[1] / 2]) / focal_px
    ideal = seen
    for _ in range(20):
        ideal = seen / (1 + k1 * (ideal**2).sum(0))
    depth_m = height_m / (down[0] * ideal[0] + down[1] * ideal[1] + down[2])
    pixels = scene(*size)
    pixels[..., 2] = own_graphs.blue_for(depth_m / focal_px / zoom)
    return pixels


class Case(unittest.TestCase):
    def setUp(self):
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        self.model = ruler("ruler.onnx")

    def assert_boxes(self, found, things, tolerance_px):
        boxes = sorted((each["class"], each["box"]) for each in found)
        wanted = sorted(thing[:2] for thing in things)
        self.assertEqual([name for name, _ in boxes], [name for name, _ in wanted])
        assert_allclose([box for _, box in boxes], [box for _, box in wanted], atol=tolerance_px)


class Objects(Case):
    def test_against_the_decoder_in_numpy(self):
        width, height = 300, 210
        pixels = blobs(width, height)
        padded = np.pad(pixels, ((0, 14), (0, 20), (0, 0)), constant_values=114)
        session = onnxruntime.InferenceSession(own_graphs.noise("float.onnx"))
        outputs = session.run(None, {"images": padded.transpose(2, 0, 1)[None] / np.float32(255)})
        wanted = own_graphs.decode(outputs[:3], 0.3, 0.5)
        wanted[:, :4] = wanted[:, :4].clip(0, [width, height] * 2)
        wanted[:, 2:4] -= wanted[:, :2]
        wanted[:, 4:6] -= 0.5
        wanted[wanted[:, 9] != NAMES.index("pad"), 4:6] = NAN
        wanted[wanted[:, 9] != NAMES.index("surface"), 6:8] = NAN
        self.assertGreater(np.bincount(wanted[:, 9].astype(int)).min(), 10)
        for model in "float.onnx", own_graphs.noise("bytes.onnx", takes_bytes=True):
            view = look(model, pixels)
            found = np.array(view["objects"])[:, [0, 1, 2, 3, 6, 7, 8, 9, 4, 5]]
            assert_allclose(found, wanted, atol=0.01)
            self.assertEqual(view["grid"], [14, 19, 0, 0, 304, 224])
            shares = 1 / (1 + np.exp(-outputs[3][0, :, :, :19]))
            assert_allclose(view["hazards"], shares.ravel(), atol=1e-5)

    def test_detect_gives_centres_and_slopes(self):
        things = [("surface", (21, 30, 90, 61), 27), ("pad", (203, 151, 45, 50), 0)]
        found = detect(scene(333, 250, *things), "--model", self.model)
        self.assert_boxes(found, things, 0.01)
        pad, surface = sorted(found, key=lambda each: each["class"])
        self.assertEqual(pad["centre_px"], [225.5, 176])
        assert_allclose(surface["slope_deg"], 27, atol=0.011)
        assert_allclose(surface["slope_sigma_deg"], SLOPE_SIGMA_DEG, atol=0.011)
        self.assertFalse("slope_deg" in pad or "centre_px" in surface)
        table = run("detect", "a.png", "--model", self.model, "--out", "out").stdout
        self.assertRegex(table, r"surface .* slope 27.0 \+/- 3.0 deg")
        self.assertRegex(table, r"pad .* centre 225.5, 176.0")

    def test_a_large_thing_is_whole_and_a_small_one_stays(self):
        things = [("pad", (12, 9, 540, 420), 0), ("pad", (590, 444, 24, 20), 0)]
        pixels = scene(640, 480, *things)
        self.assertGreater(len(look(self.model, pixels, large=0)["objects"]), 3)
        for model in self.model, ruler("float.onnx", takes_bytes=False):
            found = detect(pixels, "--model", model)
            self.assert_boxes(found, things, 1)
            large = max(found, key=lambda each: each["box"][2])
            assert_allclose(large["centre_px"], [282, 219], atol=1)

    def test_a_large_picture_is_tiled_unless_that_is_off(self):
        roof = ("surface", (300, 90, 1500, 390), 12)
        # The second lies across the edge of a tile.
        small = [("person", (101, 1003, 14, 14), 0), ("pad", (625, 700, 30, 26), 0)]
        pixels = scene(1920, 1440, roof, *small)
        found = detect(pixels, "--model", self.model)
        self.assert_boxes(found, [roof, *small], 9)
        self.assert_boxes([each for each in found if each["box"][2] < 99], small, 1.5)
        by_class = {each["class"]: each for each in found}
        assert_allclose(by_class["pad"]["centre_px"], [640, 713], atol=1)
        assert_allclose(by_class["surface"]["slope_deg"], 12, atol=0.3)
        whole = detect(pixels, "--model", self.model, "--tile", "OFF")
        self.assertNotIn("person", [each["class"] for each in whole])
        self.assertIn("surface", [each["class"] for each in whole])

    def test_the_usual_zoom(self):
        zooms = {(640, 480): 1, (640, 640): 1, (200, 40): 1, (80, 60): 2, (1280, 960): 0.5}
        views = looks(self.model, *(request(scene(*size), large=0) for size in zooms))
        self.assertEqual([view["zoom"][0] for view in views], list(zooms.values()))

    def test_a_region_at_a_zoom(self):
        pixels = scene(900, 700, ("pad", (520, 410, 30, 20), 0), ("pad", (40, 40, 60, 60), 0))
        pixels[300:460, 400:480, 2] = 255
        view = look(self.model, pixels, region=(400, 300, 200, 900), zoom=2, large=0)
        (pad,) = view["objects"]
        assert_allclose(pad[:4] + pad[6:8], [520, 410, 30, 20, 534.5, 419.5], atol=0.01)
        self.assertEqual(view["grid"], [50, 25, 400, 300, 200, 400])
        water = np.reshape(view["hazards"], (3, 50, 25))[0] > 0.5
        self.assertTrue(water[:20, :10].all() and water.sum() == 200)

    def test_sizes_in_any_order_give_what_they_give_alone(self):
        model = own_graphs.noise("noise.onnx", takes_bytes=True)
        pixels = blobs(480, 96)
        sizes = [request(pixels, region=(0, 0, 32 * n, 96), zoom=1) for n in range(4, 16)]
        alone = [json.dumps(looks(model, size)) for size in sizes]
        order = np.random.default_rng(0).integers(0, len(sizes), 60)
        views = looks(model, *(sizes[index] for index in order))
        self.assertEqual([json.dumps([view]) for view in views], [alone[i] for i in order])

    def test_people_alone_are_given_when_weak_or_over_the_limit(self):
        things = [(name, (20 + 48 * i, 20 + 48 * i, 32, 32), 0) for i, name in enumerate(NAMES * 2)]
        pixels = scene(320, 320, *things)
        strict = ruler("strict.onnx", metadata=own_graphs.METADATA | {"alight_score": "0.999"})
        few = ruler("few.onnx", metadata=own_graphs.METADATA | {"alight_max_objects": "1"})
        self.assertEqual(look(strict, pixels)["objects"], [])
        self.assertEqual([row[5] for row in look(strict, pixels, weak=0.5)["objects"]], [2, 2])
        kinds = [row[5] for row in look(few, pixels)["objects"]]
        self.assertTrue(kinds.count(2) == 2 and len(kinds) <= 3)

    def test_refusals(self):
        pixels = scene(128, 96)
        cases: list[tuple[dict[str, object], str]] = [
            ({"region": (128, 0, 50, 50)}, "outside the picture"),
            ({"region": (0, 0, NAN, 50)}, "outside the picture"),
            ({"zoom": NAN}, "zoom"),
            ({"zoom": 1e30}, "over the limit"),
            ({"weak": 2}, "share"),
        ]
        for settings, words in cases:
            self.assertIn(words, look(self.model, pixels, **settings)["error"])
        graph = own_graphs.Graph()
        levels = [graph.head(stride, 11) for stride in (8, 16, 32)]
        graph.save(
            "fixed.onnx", [*levels, graph.head(16, 3), graph.head(32, 2)], own_graphs.METADATA
        )
        Image.fromarray(pixels).save("a.png")
        self.assertIn("free input size", run("detect", "a.png", "--model", "fixed.onnx").stderr)


class Heights(Case):
    def test_from_above_at_any_lens_and_zoom(self):
        for size, fov, zoom in ((640, 480), 70, 1), ((333, 250), 50, 1), ((1280, 960), 80, 0.5):
            view = look(self.model, ground(60, size=size, fov=fov, zoom=zoom), fov=fov)
            sigma_m = 60 * np.hypot(CELL_SIGMA, PHOTO_SIGMA)
            assert_allclose(view["height"] + view["from_above"], [60, sigma_m, 60], rtol=0.006)
            assert_allclose(view["ground"], 120 * np.tan(np.radians(fov / 2)) / size[0], rtol=0.006)

    def test_without_a_camera_there_is_only_the_ground_size(self):
        view = look(self.model, ground(60))
        assert_allclose(view["ground"] + view["height"], [0.1313, NAN, NAN], rtol=0.006)

    def test_a_tilted_view_needs_gravity(self):
        down = np.array([-0.35, 0.5, 0.79])
        down /= np.linalg.norm(down)
        pixels = ground(45, down, fov=60, k1=-0.2)
        camera = {"fov": 60, "k1": -0.2}
        view = look(self.model, pixels, down=9.8 * down, **camera)
        assert_allclose(view["height"], [45, 45 * np.hypot(CELL_SIGMA, PHOTO_SIGMA)], rtol=0.003)
        assert_allclose(view["ground"], 45 / down[2] / (320 / np.tan(np.pi / 6)), rtol=0.003)
        corner = look(self.model, pixels, region=(320, 224, 320, 256), down=down, **camera)
        assert_allclose(corner["height"][0], 45, rtol=0.003)
        for unknown in look(self.model, pixels, **camera), look(self.model, pixels):
            self.assertTrue(np.isnan(unknown["height"] + unknown["ground"]).all())
        self.assertTrue(np.isnan(view["from_above"][0]))
        self.assertTrue(np.isnan(look(self.model, pixels, fov=60, down=(0, 0, -1))["height"][0]))

    def test_doubtful_cells_count_little_and_alone_give_nothing(self):
        pixels = ground(60)
        pixels[160:320, 224:416, 1:] = 255, 200
        assert_allclose(look(self.model, pixels, fov=70)["height"][0], 60, rtol=0.006)
        pixels[..., 1] = 255
        self.assertTrue(np.isnan(look(self.model, pixels, fov=70)["height"]).all())


@unittest.skipUnless(run("eval", "--help").returncode == 0, "eval is not built")
class Scores(Case):
    def test_boxes_and_slopes(self):
        things = [("surface", (20, 30, 90, 60), 27), ("surface", (150, 120, 480, 340), 8)]
        Image.fromarray(scene(640, 480, *things)).save("a.png")
        rows = ["a.png,surface,20,30,90,60,28", "a.png,surface,150,120,480,340,11"]
        Path("truth.csv").write_text("\n".join(["image,class,left,top,w,h,slope_deg", *rows]))
        scores = answer("eval", "--truth", "truth.csv", "--model", self.model)
        self.assertEqual(scores["coco"][1], 1)
        assert_allclose(scores["slope"]["mae_deg"], 2, atol=0.02)
        self.assertIsNone(scores.get("height"))

    def test_heights_at_the_stated_pitch(self):
        pitch = np.radians(55)
        Image.fromarray(ground(40, (0, np.cos(pitch), np.sin(pitch)))).save("tilted.png")
        Image.fromarray(ground(100)).save("above.png")
        rows = "image,height_m,fov_deg,pitch_deg\ntilted.png,42,70,55\nabove.png,96,70,\n"
        Path("truth.csv").write_text(rows)
        scores = answer("eval", "--truth", "truth.csv", "--model", self.model)
        assert_allclose(scores["height"]["mae_m"], 3, atol=0.25)


class Clearing(Case):
    """A hover at 15 m over a pad of known size, with nobody near."""

    def hover(self, found, *options, water="0.7", kind="real_"):
        stated = {} if found is None else {f"alight_{kind}people_found": found}
        stated[f"alight_{kind}water_found"] = water
        ruler("stating.onnx", metadata=own_graphs.METADATA | stated, hazard_gain=0)
        Path("hover").mkdir(exist_ok=True)
        for index in range(3):
            pixels = scene(640, 480, ("pad", (288 + 8 * index, 216, 48, 48), 0))
            pixels[..., 1][pixels[..., 0] == 0] = 255  # so that the network guesses no height
            Image.fromarray(pixels).save(f"hover/{index}.png", compress_level=1)
        rows = "".join(f"{index}.png,0,0,-15,0,0,0\n" for index in range(3))
        header = "image,north_m,east_m,down_m,roll_deg,pitch_deg,yaw_deg\n"
        Path("log.csv").write_text(header + rows)
        flight = "hover", "--fov", 70, "--telemetry", "log.csv", "--pad-size", 1.54
        return run("scan", *flight, "--model", "stating.onnx", "--json", *options)

    def test_only_a_model_that_found_enough_people_clears(self):
        cases = [
            ("0.8", (), None),
            ("0.8", ("--min-score", 0.2), None),
            ("0.799", (), "this one found 79 %"),
            ("0.9", ("--confirmer", own_graphs.confirmer("keen.onnx", 0.9)), None),
            ("0.9", ("--confirmer", own_graphs.confirmer("dull.onnx", 0.85)), "found 76 %"),
            (None, (), "this one states no such figure"),
            ("1", ("--min-score", 0.5), "this one states no such figure"),
            ("1", ("--nms-iou", 0.01), "this one states no such figure"),
            ("1", ("--names", "person,pad,surface"), "this one states no such figure"),
            ("1", ("--confirmer", own_graphs.confirmer("raw.onnx", None)), "no such figure"),
        ]
        for found, options, words in cases:
            done = self.hover(found, *options)
            site = json.loads(done.stdout.splitlines()[-1])["site"]
            self.assertEqual(site["missing"], ["people"] if words else [], (found, options))
            self.assertEqual(len(done.stderr.splitlines()), bool(words))
            self.assertIn(words or "", done.stderr)

    def test_a_pad_needs_no_proof_of_water(self):
        done = self.hover("0.8", water="0.69")
        self.assertEqual(json.loads(done.stdout.splitlines()[-1])["site"]["missing"], [])
        self.assertIn("70 % of water in real pictures", done.stderr)
        self.assertIn("this one found 69 %", done.stderr)

    def test_rendered_validation_clears_nothing_in_real_pictures(self):
        done = self.hover("1", water="1", kind="")
        self.assertEqual(json.loads(done.stdout.splitlines()[-1])["site"]["missing"], ["people"])

    def test_a_percentage_is_refused(self):
        done = self.hover("80")
        self.assertEqual(done.returncode, 1)
        self.assertIn("alight_real_people_found", done.stderr)


class Confirmer(Case):
    """The ruler's score falls as a thing's green leaves its class's: to 0.6 at 23 levels off."""

    def scores(self, *things, confirmer=None):
        pixels = scene(640, 480)
        for index, (green, blue) in enumerate(things):
            pixels[100:140, 40 + 240 * index : 80 + 240 * index] = 255, green, blue
        options = "--confirmer", confirmer or own_graphs.confirmer("confirmer.onnx")
        found = detect(pixels, "--model", self.model, "--min-score", 0.1, *options)
        self.assertEqual(found, sorted(found, key=lambda each: -each["score"]))
        return {round((each["box"][0] - 40) / 240): each["score"] for each in found}

    def test_a_doubted_person_has_its_score_multiplied(self):
        things = (234, 80), (233, 0), (233, 255)
        before, after = self.scores(*things, confirmer="none"), self.scores(*things)
        self.assertEqual((len(before), sorted(after)), (3, [0, 1]))
        self.assertEqual(after[1], before[1])
        mean_blue = 80 / 255 / 1.6**2  # the window is 1.6 boxes wide
        chance = 1 / (1 + np.exp(20 * mean_blue - 2))
        assert_allclose(after[0], before[0] * chance, atol=0.02)

    def test_sure_people_and_other_classes_are_left_alone(self):
        things = (255, 255), (GREENS["pad"] - 22, 255)
        self.assertEqual(len(self.scores(*things)), 2)
        self.assertEqual(self.scores(*things), self.scores(*things, confirmer="none"))

    def test_files_in_the_wrong_role_are_refused(self):
        Image.fromarray(scene(64, 64)).save("a.png")
        second = own_graphs.confirmer("confirmer.onnx")
        for options, words in (
            (("--confirmer", self.model), "is no confirmer"),
            (("--confirmer", "missing.onnx"), "missing.onnx"),
            (("--model", second), "finds no boxes"),
            (("--model", second, "--confirmer", second), "leave out --confirmer"),
        ):
            done = run("detect", "a.png", *options)
            self.assertEqual(done.returncode, 1)
            self.assertIn(words, done.stderr)


class Shipped(Case):
    def test_it_is_the_file_in_the_repository(self):
        files = Path(SHIPPED), Path(SHIPPED).with_name("confirmer.onnx")
        for file in files:
            onnx.checker.check_model(file, full_check=True)
        self.assertLessEqual(sum(file.stat().st_size for file in files), 4_000_000)
        pixels = blobs(200, 150)
        models = (), ("--model", "builtin"), ("--model", SHIPPED, "--confirmer", files[1])
        found = [detect(pixels, "--min-score", "0", *model) for model in models]
        self.assertTrue(found[0] and found[0] == found[1] == found[2])
        views = [look(model, pixels, fov=70) for model in ("", SHIPPED)]
        self.assertEqual(*(json.dumps(view | {"objects": None}) for view in views))


unittest.main(argv=sys.argv[:1] + sys.argv[4:])
