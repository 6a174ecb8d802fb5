"""Converts a dataset's labels as one of the peers does: PEER FROM TO SOURCE OUT."""

import importlib
import json
import sys
from pathlib import Path


def by_globox(kind_from: str, kind_to: str, source: Path, out: Path) -> None:
    sets = importlib.import_module("globox").AnnotationSet
    labels = sets.from_coco(source) if kind_from == "coco" else sets.from_pascal_voc(source)
    if kind_to == "coco":
        labels.save_coco(out / "annotations.json", auto_ids=True)
    elif kind_to == "voc":
        labels.save_pascal_voc(out)
    else:
        names = sorted({box.label for box in labels.all_boxes})
        labels.save_yolo_darknet(out, label_to_id={name: i for i, name in enumerate(names)})


def by_polars(source: Path, out: Path) -> None:
    """CSV to COCO, with no check of any value."""
    polars = importlib.import_module("polars")
    table = polars.read_csv(source)
    images = table.unique("image_name", maintain_order=True).with_row_index("id", 1)
    classes = table.select(name="class").unique(maintain_order=True).with_row_index("id", 1)
    boxes = (
        table.join(images.select("image_name", image_id="id"), "image_name")
        .join(classes.select(polars.col("name").alias("class"), category_id="id"), "class")
        .with_row_index("id", 1)
        .select(
            "id",
            "image_id",
            "category_id",
            bbox=polars.concat_list("x", "y", "w", "h"),
            area=polars.col("w") * polars.col("h"),
            iscrowd=0,
            slope_deg="angle",
        )
    )
    images = images.select("id", file_name="image_name", width="image_width", height="image_height")
    parts = {"images": images, "annotations": boxes, "categories": classes}
    members = (f"{json.dumps(name)}: {part.write_json()}" for name, part in parts.items())
    (out / "annotations.json").write_text("{" + ", ".join(members) + "}")


def main() -> None:
    peer, kind_from, kind_to = sys.argv[1:4]
    source, out = map(Path, sys.argv[4:])
    out.mkdir()
    if peer == "polars":
        by_polars(source, out)
    else:
        by_globox(kind_from, kind_to, source, out)


if __name__ == "__main__":
    main()
