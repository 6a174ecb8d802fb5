"""With a real detector, `scan` keeps its sites away from the people of a simulated flight.

Usage: test_scan_people.py ALIGHT SHARED_DATA

Where people stand is worked out here, from the true poses and the level lawn.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from attitude import ned_from_body

FLIGHT = (
    "synth flight --over people --world park --height 9 --pitch 45 --fps 1 --count 8 --hour 11 "
    "--overcast 0.3 --position-noise 0.05 --altitude-noise 0.05 --clean --fov 70"
)
WIDTH_PX, HEIGHT_PX, FOV_DEG = 640, 480, 70
SKIPPED = 77


def on_lawn(pose, x_px, y_px):
    """North and east of the ground at a pixel. The top of the picture is toward the nose."""
    focal_px = WIDTH_PX / 2 / np.tan(np.radians(FOV_DEG / 2))
    forward_right_down = [HEIGHT_PX / 2 - y_px, x_px - WIDTH_PX / 2, focal_px]
    ray = ned_from_body(pose["roll_deg"], pose["pitch_deg"], pose["yaw_deg"]) @ forward_right_down
    return np.array([pose["north_m"], pose["east_m"]]) + ray[:2] * pose["true_height_m"] / ray[2]


def least_gap_m(frames, poses, people):
    return min(
        np.linalg.norm(on_lawn(pose, *frame["site"]["px"]) - feet)
        for frame, pose in zip(frames, poses, strict=True)
        if frame["site"]
        for feet in people
    )


def main(alight, shared):
    models = sorted(Path(shared).glob("models/yolox-nano/*.onnx"))
    if not models:
        print("skipped: there is no YOLOX-nano in the shared data")
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        flight = Path(folder, "flight")
        subprocess.run([alight, *FLIGHT.split(), "--out", flight], check=True)
        scan = [alight, "scan", flight / "images", "--json", "--camera", flight / "camera.yaml"]
        scan += ["--telemetry", flight / "telemetry.csv", "--model", "none"]
        blind, seeing = (
            [json.loads(line) for line in subprocess.check_output(scan + more).splitlines()]
            for more in ([], ["--model", models[0], "--layout", "yolox"])
        )
        with (flight / "truth.csv").open() as file:
            poses = [
                {key: float(value) for key, value in row.items() if key != "image"}
                for row in csv.DictReader(file)
            ]
    boxes = [found["box"] for found in seeing[0]["objects"] if found["class"] == "person"]
    people = [on_lawn(poses[0], x + width / 2, y + height) for x, y, width, height in boxes]
    gaps_m = [least_gap_m(frames, poses, people) for frames in (blind, seeing)]
    print(f"{len(people)} people; nearest site {gaps_m[0]:.1f} m, with the model {gaps_m[1]:.1f} m")
    assert len(people) >= 3
    assert gaps_m[0] < 5 <= gaps_m[1]
    assert all(frame["objects"] == [] for frame in blind)
    assert not any(frame["site"]["cleared"] for frame in seeing if frame["site"])
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
