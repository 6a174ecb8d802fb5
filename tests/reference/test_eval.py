"""Holds `alight eval` to pycocotools, and its slope and height figures to NumPy."""

import contextlib
import copy
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

PROGRAM, SHARED = sys.argv[1], Path(sys.argv[2])
TOLERANCE = 1e-9


def alight(truth, predictions, *options):
    command = [PROGRAM, "eval", "--json", "--truth", truth, "--predictions", predictions, *options]
    return json.loads(subprocess.check_output(command))


def reference(truth, found, **choices):
    with contextlib.redirect_stdout(io.StringIO()):
        labels = COCO()
        labels.dataset = {"info": {}, **copy.deepcopy(truth)}
        labels.createIndex()
        scorer = COCOeval(labels, labels.loadRes(copy.deepcopy(found)), "bbox")
        vars(scorer.params).update(choices)
        scorer.evaluate()
        scorer.accumulate()
        scorer.summarize()
    return scorer


def expect(ours, theirs, what):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=TOLERANCE, err_msg=str(what))


def expect_same(scores, scorer, min_score, what):
    expect(scores["coco"], scorer.stats, what)
    hits = false_alarms = objects = 0
    for cell in scorer.evalImgs:
        if cell and cell["aRng"] == scorer.params.areaRng[0]:
            counted = (np.array(cell["dtScores"]) >= min_score) & ~cell["dtIgnore"][0].astype(bool)
            hits += np.sum(counted & (cell["dtMatches"][0] > 0))
            false_alarms += np.sum(counted & (cell["dtMatches"][0] == 0))
            objects += np.sum(cell["gtIgnore"] == 0)
    ours = [scores[key] for key in ("hits", "false_alarms", "objects")]
    assert ours == [hits, false_alarms, objects], what
    if objects:
        expect([scores["recall"], scores["detection_rate"]], hits / objects, what)
    if hits + false_alarms:
        expect(scores["precision"], hits / (hits + false_alarms), what)


def check_published():
    folder = SHARED / "coco"
    truth = folder / "instances_val2014_100.json"
    found = folder / "instances_val2014_fakebbox100_results.json"
    scores = alight(truth, found)
    lines = (folder / "val2014_fake_eval_res.txt").read_text().split("type=bbox")[1].splitlines()
    published = [line.split()[-1] for line in lines if "Average" in line][:12]
    assert [f"{figure:.3f}" for figure in scores["coco"]] == published
    scorer = reference(json.loads(truth.read_text()), json.loads(found.read_text()))
    expect_same(scores, scorer, 0.25, "COCO's sample")
    curves = scorer.eval["precision"][0, :, :, 0, -1]
    expect(scores["precision_at_recall"], curves[:, curves[0] >= 0].mean(1), "its curve")
    print("COCO's sample: largest difference", np.abs(scores["coco"] - scorer.stats).max())


def random_case(seed):
    """Boxes on a grid make equal overlaps, overlaps on a bound and areas on a border common."""
    dice = np.random.default_rng(seed)
    step = [8, 4, 0.37][seed % 3]
    sides = np.array([0, 8, 16, 32, 32, 40, 64, 96, 96, 120])

    def box():
        return [*(dice.integers(0, 8, 2) * step).tolist(), *dice.choice(sides, 2).tolist()]

    def near(other):
        return np.maximum(other + dice.choice([-1, 0, 0, 0, 1], 4) * step, 0).tolist()

    image_ids = dice.choice(1000, dice.integers(4, 14), replace=False).tolist()
    if seed % 5 == 4:
        image_ids = [f"p{number}" for number in image_ids]
    class_ids = dice.choice(20, 3, replace=False).tolist()
    labels: list[dict] = []
    found = []
    for place, image in enumerate(image_ids):
        own: list[dict] = []
        for _ in range(dice.choice([0, 1, 5, 14]) if place else 6):
            bbox = near(own[-1]["bbox"]) if own and dice.random() < 0.4 else box()
            area = bbox[2] * bbox[3]
            own.append(
                {
                    "id": len(labels) + len(own) + 1,
                    "image_id": image,
                    "category_id": class_ids[dice.integers(2)],
                    "bbox": bbox,
                    "area": float(dice.choice([area, area, area / 2, 32**2, 96**2])),
                    "iscrowd": int(dice.random() < 0.15 and len(own) > 0),
                }
            )
        labels += own
        for _ in range(dice.choice([0, 3, 20, 330]) if place else 20):
            twin = own[dice.integers(len(own))] if own and dice.random() < 0.7 else None
            # Some differ only in their last bits.
            score = round(dice.random(), 1 + seed % 2) + dice.integers(2) * (seed % 4 == 3) * 1e-12
            found.append(
                {
                    "image_id": image,
                    "category_id": twin["category_id"] if twin else class_ids[dice.integers(3)],
                    "bbox": near(twin["bbox"]) if twin else box(),
                    "score": float(score),
                }
            )
    truth = {
        "images": [
            {"id": image, "file_name": f"{image}.jpg", "side": "ab"[place % 2]}
            for place, image in enumerate(image_ids)
        ],
        "categories": [{"id": number, "name": f"c{number}"} for number in class_ids],
        "annotations": [labels[i] for i in dice.permutation(len(labels))],
    }
    return truth, [found[i] for i in dice.permutation(len(found))]


def check_random_boxes(folder):
    capped = 0
    for seed in range(40):
        truth, found = random_case(seed)
        (folder / "truth.json").write_text(json.dumps(truth))
        (folder / "found.json").write_text(json.dumps(found, indent=seed % 2 or None))
        options = "--by", "side", "--min-score", "0.3"
        scores = alight(folder / "truth.json", folder / "found.json", *options)
        expect_same(scores, reference(truth, found), 0.3, seed)
        capped += any("only the best 100" in note["what"] for note in scores["notes"])
        if seed >= 10:
            continue
        assert [row["value"] for row in scores["by"]["side"]] == ["a", "b"]
        for row in scores["by"]["side"]:
            ids = [image["id"] for image in truth["images"] if image["side"] == row["value"]]
            expect_same(row, reference(truth, found, imgIds=ids), 0.3, (seed, row["value"]))
        for row in scores["by"]["class"]:
            scorer = reference(truth, found, catIds=[int(row["value"][1:])])
            expect_same(row, scorer, 0.3, (seed, row["value"]))
    assert capped >= 10


def check_values(folder):
    dice = np.random.default_rng(7)
    true = dice.uniform(5, 60, 300)
    given = np.where(dice.random(300) < 0.1, np.nan, true + dice.normal(0.5, 3, 300))
    for name, values, sigma in ("truth", true, ""), ("given", given, 1):
        cells = ["" if np.isnan(value) else repr(value) for value in values.tolist()]
        rows = [f"{i}.jpg,{cell},{cell},{sigma}" for i, cell in enumerate(cells)]
        (folder / f"{name}.csv").write_text("\n".join(["image,height_m,slope_deg,sigma", *rows]))
    scores = alight(folder / "truth.csv", folder / "given.csv")
    answered = ~np.isnan(given)
    errors = (given - true)[answered]
    mse = np.mean(errors**2)
    heights = {
        "unanswered": np.sum(~answered),
        "mae_m": np.mean(np.abs(errors)),
        "mse_m2": mse,
        "rmse_m": np.sqrt(mse),
        "r2": 1 - mse / np.var(true[answered]),
        "relative_error": np.mean(np.abs(errors) / true[answered]),
        "bias_m": np.mean(errors),
        "within_2_sigma": np.mean(np.abs(errors) <= 2),
    }
    slopes = {f"within_{bound}_deg": np.sum(np.abs(errors) <= bound) / 300 for bound in (5, 2, 1)}
    for section, figures in ("height", heights), ("slope", {**slopes, "mae_deg": heights["mae_m"]}):
        assert scores[section]["sigmas"] == "too small"
        for key, figure in figures.items():
            expect(scores[section][key], figure, key)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        check_random_boxes(Path(scratch))
        check_values(Path(scratch))
    if (SHARED / "coco").is_dir():
        check_published()
    else:
        print(f"Skipped COCO's published figures: {SHARED / 'coco'} is absent.")


if __name__ == "__main__":
    main()
