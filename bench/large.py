"""`scan` and `detect` on the largest inputs that users bring. Each side runs once."""

from pathlib import Path

import cv2
import export_yolo
import photos
import shuttle
from peers import Peer
from programs import Programs, height_summary
from runtimes import every_form
from timing import against_goal, print_row, time_call, time_command

GOAL = 0.5
FILM_FRAMES = 150
FILM_TILES = 8 * 5  # of 640 pixels, that share a quarter


def _decode_and_shrink(path: Path) -> None:
    reader = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    for _ in range(FILM_FRAMES):
        cv2.resize(reader.read()[1], (640, 360))


def _compare_film(programs: Programs, yolo_int8: Path, scratch: Path) -> None:
    options = "--size 3840x2160 --count 30 --height 30 --speed 8 --seed 9613"
    film = shuttle.film(shuttle.render(programs, scratch / "4k", options), FILM_FRAMES, 60)
    export_yolo.export_float(scratch / "yolo26n.onnx")
    forms = every_form(scratch / "yolo26n.onnx", yolo_int8, export_yolo.INPUT_SHAPE)
    yolo = Peer("YOLO26n", forms, 20)
    yolo.take_round()
    decoding = time_call(lambda: _decode_and_shrink(film.path))[0] / FILM_FRAMES
    peer = decoding + yolo.fastest()[0]
    print(f"\nPer frame of 4K H.264 at 60 Mbit/s, {FILM_FRAMES} frames")
    print_row("OpenCV, then YOLO26n's pass", peer, f"{decoding.cpu_ms:.1f} ms of it in OpenCV")
    floor = ["ffmpeg", "-v", "error", "-threads", 1, "-i", film.path, "-f", "null", "-"]
    print_row("FFmpeg's decoder alone", time_command(floor)[0] / FILM_FRAMES)
    cost, heights_m = programs.scan(film.scan_arguments, FILM_FRAMES)
    accuracy = height_summary(zip(heights_m, film.true_heights_m, strict=True))
    print_row(
        "alight scan",
        cost / FILM_FRAMES,
        f"{against_goal(cost / FILM_FRAMES, peer, GOAL)}; {accuracy}",
    )
    detect = [programs.build / "bin/alight", "detect", "--json", "--threads", 1, film.path]
    for name, more in ("alight detect", []), ("  --tile off", ["--tile", "off"]):
        cost = time_command([*detect, *more])[0] / FILM_FRAMES
        print_row(name, cost, against_goal(cost, peer, GOAL))
        if not more:
            tiled = peer + yolo.fastest()[0] * FILM_TILES
            print_row("  OpenCV, and YOLO26n on its tiles", tiled, against_goal(cost, tiled, GOAL))


def run(programs: Programs, yolo_int8: Path, scratch: Path) -> None:
    cv2.setNumThreads(1)
    print("\nPer photo.")
    for options, count in (
        ("--size 8000x6000 --count 4 --seed 9611", 12),
        ("--size 640x480 --count 20 --seed 9612", 5000),
    ):
        flight = shuttle.render(
            programs, scratch / f"{count}", f"{options} --height 50 --speed 6 --fps 0.5"
        )
        photos.compare(programs, shuttle.photos(flight, count), 1, ["hashed"])
    _compare_film(programs, yolo_int8, scratch)
