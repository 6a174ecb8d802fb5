"""What `detect` does around the network, against the same steps in Ultralytics' predictor."""

import contextlib
import logging
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from export_yolo import wake
from programs import Programs, read_rows
from timing import Cost, against_goal, median, output_of, print_row
from ultralytics import YOLO, __version__
from ultralytics.data.augment import LetterBox
from ultralytics.utils import ASSETS, LOGGER

GOAL = 0.5
PHOTO = ASSETS / "zidane.jpg"
FRAMES = 3  # in each round, after one that is not counted
# The network, the photo's size, and how many of the network's boxes pass the threshold.
CASES = [
    ("yolo11n", (640, 480), 50),
    ("yolo11n", (1920, 1080), 50),
    ("yolo11n", (4000, 3000), 50),
    ("yolo11n", (640, 480), 3000),
    ("yolo26n", (640, 480), 10),
    ("yolo26n", (1920, 1080), 10),
]


def _export(name: str, folder: Path) -> Path:
    """With random weights: only the number of boxes matters to the steps that are timed."""
    torch.manual_seed(0)
    model = YOLO(f"{name}.yaml")
    bgr = LetterBox()(image=cv2.imread(str(PHOTO)))
    wake(model.model, torch.from_numpy(bgr).flip(2).permute(2, 0, 1)[None] / 255)
    with contextlib.chdir(folder):
        final = {"nms": False} if name == "yolo26n" else {}  # the head that needs no NMS
        return Path(model.export(format="onnx", simplify=False, **final)).resolve()


def _now() -> Cost:
    """Of this thread alone: the runtime's other threads spin on after the network has finished."""
    return Cost(1e3 * time.thread_time(), 1e3 * time.perf_counter())


class Peer:
    def __init__(self, model: Path, photo: Path, passing: int) -> None:
        network = YOLO(model, task="detect")
        network.predict(photo, verbose=False)
        torch.set_num_threads(1)
        self._predictor, self._photo = network.predictor, photo
        tensor = self._predictor.preprocess([cv2.imread(str(photo))])
        output = self._predictor.inference(tensor)[0].numpy()
        scores = output[:, 4] if output.shape[1] == 6 else output[4:].max(0)
        self.min_score = float(np.sort(scores)[-passing - 1 :][:2].mean())
        self._predictor.args.conf = self.min_score

    @torch.inference_mode()
    def frame(self) -> tuple[Cost, int]:
        pictures = [cv2.imread(str(self._photo))]
        start = _now()
        tensor = self._predictor.preprocess(pictures)
        paused = _now()
        output = self._predictor.inference(tensor)
        resumed = _now()
        results = self._predictor.postprocess(output, tensor, pictures)
        return _now() - start - (resumed - paused), len(results[0])


def run(programs: Programs, rounds: int, scratch: Path) -> None:
    LOGGER.setLevel(logging.ERROR)
    cv2.setNumThreads(1)
    print(
        f"\nPer frame, outside the network and the image decoder; input 640x640. Ultralytics "
        f"{__version__} preprocesses and postprocesses; Alight also writes its JSON line."
    )
    models = {name: _export(name, scratch) for name in dict.fromkeys(case[0] for case in CASES)}
    for name, size, passing in CASES:
        photo = scratch / "detect.jpg"
        cv2.imwrite(str(photo), cv2.resize(cv2.imread(str(PHOTO)), size))
        peer = Peer(models[name], photo, passing)
        command = [programs.build / "bench/bench_detect", models[name], peer.min_score]
        peer_frames, rows = [], []
        for _ in range(rounds):
            peer_frames += [peer.frame() for _ in range(FRAMES + 1)][1:]
            rows += read_rows(output_of(command + [photo] * (FRAMES + 1)))[1:]
        theirs = median(cost for cost, _ in peer_frames)
        ours = median(Cost(row["cpu_ms"], row["wall_ms"]) for row in rows)
        print(f"{name}, {size[0]}x{size[1]} photo, {passing} boxes over the threshold")
        print_row("Ultralytics", theirs, f"{peer_frames[0][1]} objects")
        # Ultralytics keeps a box that lies wholly in the padding.
        if abs(rows[0]["objects"] - peer_frames[0][1]) > 1 + 0.05 * peer_frames[0][1]:
            raise SystemExit(f"alight found {rows[0]['objects']:.0f}: the work is not the same")
        verdict = against_goal(ours, theirs, GOAL)
        print_row("alight detect", ours, f"{verdict}; {rows[0]['objects']:.0f} objects")
