"""`alight label` beside a script of rasterio and Pillow. Each is a whole process."""

import csv
import io
import shutil
import sys
from pathlib import Path

import numpy as np
import rasterio
import rasterio.warp
from PIL import ExifTags, Image
from programs import Programs
from timing import against_goal, median, output_of, print_row, time_command

GOAL = 0.5
CRS, WEST_M, NORTH_M = "EPSG:32633", 480_000, 5_220_000
TILE_CELLS = 512


def write_dem(path: Path, side_cells: int) -> Path:
    """Rolling ground at a metre to the cell, in float32."""
    origin = rasterio.Affine(1, 0, WEST_M, 0, -1, NORTH_M)
    shape = {"width": side_cells, "height": side_cells, "count": 1, "dtype": "float32"}
    tiles = {"tiled": True, "blockxsize": TILE_CELLS, "blockysize": TILE_CELLS}
    across_m = 30 * np.sin(np.arange(side_cells, dtype=np.float32) / 700)
    with rasterio.open(path, "w", "GTiff", crs=CRS, transform=origin, **shape, **tiles) as dem:
        for top in range(0, side_cells, TILE_CELLS):
            down_m = 20 * np.cos(np.arange(top, top + TILE_CELLS, dtype=np.float32) / 900)
            window = (top, top + TILE_CELLS), (0, side_cells)
            dem.write(200 + down_m[:, None] + across_m, 1, window=window)
    return path


def _gps(longitude_deg: float, latitude_deg: float) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {
        ExifTags.GPS.GPSLatitudeRef: "N",
        ExifTags.GPS.GPSLatitude: (
            latitude_deg // 1,
            latitude_deg % 1 * 60 // 1,
            latitude_deg * 3600 % 60,
        ),
        ExifTags.GPS.GPSLongitudeRef: "E",
        ExifTags.GPS.GPSLongitude: (
            longitude_deg // 1,
            longitude_deg % 1 * 60 // 1,
            longitude_deg * 3600 % 60,
        ),
        ExifTags.GPS.GPSAltitude: 400.0,
    }
    return exif.tobytes()


def write_photos(programs: Programs, folder: Path, count: int, side_cells: int) -> Path:
    """One rendered picture of 12 megapixels, taken at places all over the model."""
    rendered = folder.with_name("label-picture")
    synth = "synth terrain --json --count 1 --seed 9610 --size 4000x3000 --quality draft --out"
    output_of([programs.build / "bin/alight", *synth.split(), rendered])
    plain = io.BytesIO()
    Image.open(next((rendered / "images").iterdir())).save(plain, "JPEG", quality=92)
    east_m, south_m = np.random.default_rng(3).uniform(9, side_cells - 9, (2, count))
    places = rasterio.warp.transform(CRS, "EPSG:4326", WEST_M + east_m, NORTH_M - south_m)
    folder.mkdir()
    for number, place in enumerate(zip(*places, strict=True)):
        exif = _gps(*place)
        segment = b"\xff\xe1" + (len(exif) + 2).to_bytes(2, "big") + exif
        (folder / f"{number:05}.jpg").write_bytes(b"\xff\xd8" + segment + plain.getvalue()[2:])
    return folder


def arguments(photos: Path, dem: Path) -> list[object]:
    return ["label", photos, "--dem", dem, "--fov", 70, "--no-motion"]


def _heights_m(out: Path) -> np.ndarray:
    rows = csv.DictReader((out / "labels.csv").read_text().splitlines())
    heights_m = np.array([float(row["height_m"]) for row in rows])
    shutil.rmtree(out)
    return heights_m


def run(programs: Programs, rounds: int, scratch: Path) -> None:
    out = scratch / "labelled"
    for count, side_cells in (3, 1024), (200, 32768):
        dem = write_dem(scratch / "dem.tif", side_cells)
        photos = write_photos(programs, scratch / f"photos-{count}", count, side_cells)
        program = [programs.build / "bin/alight", *arguments(photos, dem), "--json", "--threads", 1]
        script = [sys.executable, Path(__file__).with_name("labelling_peer.py"), photos, dem]
        ours, theirs = [], []
        for _ in range(rounds):
            theirs.append(time_command([*script, out])[0])
            their_heights_m = _heights_m(out)
            ours.append(time_command([*program, "--out", out])[0])
            apart_m = np.abs(_heights_m(out) - their_heights_m).max()
        if not apart_m < 0.1:
            raise SystemExit(f"the peer's heights differ from Alight's by {apart_m:.2f} m")
        print(f"\nlabel of {count} photos over a DEM of {dem.stat().st_size / 1e6:,.0f} MB")
        print_row("rasterio and Pillow", median(theirs), f"agrees to {apart_m:.2f} m")
        print_row("alight", median(ours), against_goal(median(ours), median(theirs), GOAL))
        dem.unlink()
