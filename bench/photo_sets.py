"""Real and rendered flights of photos, described for both Alight and its peer."""

import csv
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml
from PIL import ExifTags, Image
from programs import RENDERED_FOV_DEG, Programs, write_rows
from two_view import Array, Lens

EARTH_RADIUS_M = 6371000


@dataclass(frozen=True)
class PhotoSet:
    name: str
    paths: list[Path]
    scan_arguments: list[object]
    lens: Lens
    positions_m: list[Array]
    true_heights_m: dict[str, float]


def _plain_lens(width_px: int, height_px: int, focal_px: float) -> Lens:
    centre_x, centre_y = (width_px - 1) / 2, (height_px - 1) / 2
    matrix = np.array([[focal_px, 0, centre_x], [0, focal_px, centre_y], [0, 0, 1]])
    return Lens(width_px, matrix, np.zeros(5))


def calibrated_lens(path: Path) -> Lens:
    fields = yaml.safe_load(path.read_text())
    return Lens(
        fields["image_width"],
        np.array(fields["camera_matrix"]["data"], float).reshape(3, 3),
        np.array(fields["distortion_coefficients"]["data"], float),
    )


def _exif_lens(path: Path) -> Lens:
    with Image.open(path) as image:
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
        px_per_mm = float(tags[ExifTags.Base.FocalPlaneXResolution]) / 25.4
        resized = image.width / tags[ExifTags.Base.ExifImageWidth]
        focal_px = float(tags[ExifTags.Base.FocalLength]) * px_per_mm * resized
        return _plain_lens(image.width, image.height, focal_px)


def _exif_place(path: Path) -> Array:
    """Latitude and longitude in radians, and altitude. Only distances are needed, not signs."""
    with Image.open(path) as image:
        tags = image.getexif().get_ifd(ExifTags.IFD.GPSInfo)
    latitude, longitude = (
        math.radians(sum(float(part) / 60**place for place, part in enumerate(tags[tag])))
        for tag in (ExifTags.GPS.GPSLatitude, ExifTags.GPS.GPSLongitude)
    )
    return np.array([latitude, longitude, float(tags[ExifTags.GPS.GPSAltitude])])


def real(folder: Path) -> PhotoSet:
    paths = sorted((folder / "images").iterdir())
    camera, reference = folder / "camera.yaml", folder / "reference.csv"
    places = [_exif_place(path) for path in paths]
    metres = np.array([EARTH_RADIUS_M, EARTH_RADIUS_M * math.cos(places[0][0]), 1])
    rows = csv.DictReader(reference.read_text().splitlines() if reference.exists() else [])
    return PhotoSet(
        name=folder.name,
        paths=paths,
        scan_arguments=[folder / "images", *(["--camera", camera] if camera.exists() else [])],
        lens=calibrated_lens(camera) if camera.exists() else _exif_lens(paths[0]),
        positions_m=[(place - places[0]) * metres for place in places],
        true_heights_m={row["image"]: float(row["height_m"]) for row in rows},
    )


def rendered(programs: Programs, width_px: int, folder: Path) -> PhotoSet:
    photos, height_px = 12, width_px * 3 // 4
    raw, rows, true_heights_m = programs.render("survey", photos, width_px, folder)
    paths = [folder / f"photo_{index:02}.jpg" for index in range(photos)]
    with raw.open("rb") as file:
        for path in paths:
            pixels = file.read(3 * width_px * height_px)
            Image.frombytes("RGB", (width_px, height_px), pixels).save(path, quality=92)
    raw.unlink()
    for row in rows:
        del row["time_s"]
    telemetry = folder / "telemetry.csv"
    write_rows(telemetry, [{"image": p.name, **row} for p, row in zip(paths, rows, strict=True)])
    focal_px = width_px / 2 / math.tan(math.radians(RENDERED_FOV_DEG / 2))
    return PhotoSet(
        name="rendered",
        paths=paths,
        scan_arguments=[*paths, "--fov", RENDERED_FOV_DEG, "--telemetry", telemetry],
        lens=_plain_lens(width_px, height_px, focal_px),
        positions_m=[np.array([row["north_m"], row["east_m"], row["down_m"]]) for row in rows],
        true_heights_m={p.name: height for p, height in zip(paths, true_heights_m, strict=True)},
    )
