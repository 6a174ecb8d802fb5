"""Labels photos with rasterio and Pillow: PHOTOS DEM OUT. It checks no datum, tilt or lens."""

import csv
import sys
from pathlib import Path

import rasterio
import rasterio.warp
from PIL import ExifTags, Image

CROP_PX, SIZE_PX = 1024, 512


def degrees(parts: tuple[float, ...]) -> float:
    return sum(float(part) / 60**place for place, part in enumerate(parts))


def main() -> None:
    photos, dem_path, out = map(Path, sys.argv[1:])
    (out / "images").mkdir(parents=True)
    with rasterio.open(dem_path) as dem, (out / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["image", "height_m"])
        for path in sorted(photos.iterdir()):
            with Image.open(path) as image:
                gps = image.getexif().get_ifd(ExifTags.IFD.GPSInfo)
                place = (
                    [degrees(gps[ExifTags.GPS.GPSLongitude])],
                    [degrees(gps[ExifTags.GPS.GPSLatitude])],
                )
                east, north = rasterio.warp.transform("EPSG:4326", dem.crs, *place)
                ground_m = next(dem.sample([(east[0], north[0])]))[0]
                left, top = (image.width - CROP_PX) // 2, (image.height - CROP_PX) // 2
                copy = image.crop((left, top, left + CROP_PX, top + CROP_PX)).reduce(
                    CROP_PX // SIZE_PX
                )
            copy.save(out / "images" / path.name, quality=95)
            table.writerow([path.name, float(gps[ExifTags.GPS.GPSAltitude]) - ground_m])


if __name__ == "__main__":
    main()
