"""`alight eval --model` with networks whose answers are known: they give the mean grey level."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper
from PIL import Image

PROGRAM = sys.argv[1]


def run(*arguments):
    return subprocess.run([PROGRAM, "eval", "--json", *arguments], capture_output=True, text=True)


def scores(*arguments):
    result = run(*arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def write_network(path, outputs, **metadata):
    weights = helper.make_tensor("weights", TensorProto.FLOAT, [3, outputs], [85] * 3 * outputs)
    graph = helper.make_graph(
        [
            helper.make_node("ReduceMean", ["images"], ["means"], axes=[2, 3], keepdims=0),
            helper.make_node("MatMul", ["means", "weights"], ["level"]),
        ],
        "level",
        [helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 64, 64])],
        [helper.make_tensor_value_info("level", TensorProto.FLOAT, [1, outputs])],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, {f"alight_{key}": str(text) for key, text in metadata.items()})
    onnx.save(model, path)
    return path


def check_slopes(folder):
    """The labels are for a picture of twice the size."""
    pixels = np.full((128, 256, 3), 20, np.uint8)
    pixels[:, 128:] = 50
    Image.fromarray(pixels).save(folder / "two.png")
    truth = folder / "slopes.csv"
    truth.write_text(
        "image,left,top,w,h,slope_deg,image_width,image_height\n"
        "two.png,60,60,100,100,20.5,512,256\ntwo.png,300,60,100,100,46,512,256\n"
    )
    about = {"format": 1, "task": "slope", "fit": "stretch", "sigma": 1, "crop_padding": 0.1}
    model = write_network(folder / "slope.onnx", 1, **about)
    slope = scores("--truth", truth, "--model", model)["slope"]
    assert abs(slope["mae_deg"] - 2.25) < 0.01, slope
    assert [slope[f"within_{bound}"] for bound in ("5_deg", "1_deg", "2_sigma")] == [1, 0.5, 0.5]


def check_heights(folder):
    for level in 40, 100:
        Image.new("RGB", (128, 128), (level,) * 3).save(folder / f"{level}.png")
    about = {"format": 1, "task": "height", "fit": "stretch", "sigma": 0.1, "view": 2}
    model = write_network(folder / "height.onnx", 1, **about)
    truth = folder / "heights.csv"
    truth.write_text("image,height_m,fov_deg\n40.png,42,90\n100.png,96,90\n")
    height = scores("--truth", truth, "--model", model, "--threads", "2")["height"]
    assert abs(height["mae_m"] - 3) < 0.01, height
    truth.write_text(
        "image,height_m,adjusted_height_m,ground_m_per_px\n40.png,7,32,0.5\n100.png,7,96,1.5\n"
    )
    height = scores("--truth", truth, "--model", model)["height"]
    assert height["against"] == "adjusted_height_m" and abs(height["mae_m"] - 6) < 0.01, height
    assert "it has no slope_deg" in run("--truth", truth, "--model", folder / "slope.onnx").stderr
    refused = run("--truth", truth, "--model", write_network(folder / "classes.onnx", 1000))
    assert refused.returncode == 1 and "classifier" in refused.stderr, refused.stderr


def check_turned_photo(folder):
    """A detector sees a photo as it was labelled, whichever way it is stored."""
    blocks = np.random.default_rng(3).integers(0, 256, (30, 20), np.uint8)
    shown = Image.fromarray(blocks).resize((160, 240), Image.Resampling.BILINEAR).convert("RGB")
    shown.crop((20, 150, 100, 200)).save(folder / "patch.png")
    tags = Image.Exif()
    tags[0x0112] = 6
    shown.transpose(Image.Transpose.ROTATE_90).save(folder / "turned.jpg", exif=tags, quality=95)
    truth = folder / "turned.csv"
    truth.write_text("image,class,left,top,w,h\nturned.jpg,patch,20,150,80,50\n")
    found = scores("--truth", truth, "--model", "template", "--template", folder / "patch.png")
    assert found["map50_95"] >= 0.8, found


def main():
    with tempfile.TemporaryDirectory() as scratch:
        check_slopes(Path(scratch))
        check_heights(Path(scratch))
        check_turned_photo(Path(scratch))


if __name__ == "__main__":
    main()
