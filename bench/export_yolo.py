"""Builds YOLO26n with random weights, and keeps the fastest static QDQ int8 form of it."""

import shutil
import sys
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantFormat, QuantType, quant_pre_process, quantize_static
from runtimes import on_onnx_runtime
from timing import median, print_row
from ultralytics.nn.tasks import DetectionModel

INPUT_SHAPE = (1, 3, 480, 640)


class Samples:
    """The quantiser's calibration reader."""

    def __init__(self) -> None:
        self._feeds = ({"images": torch.rand(INPUT_SHAPE).numpy()} for _ in range(4))

    def get_next(self) -> object:
        return next(self._feeds, None)


def wake(network: torch.nn.Module, picture: torch.Tensor) -> None:
    """Untrained activations fade to nothing unless the normalisation has seen a picture."""
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
    with torch.no_grad():
        network.train()(picture)


def export_float(path: Path) -> None:
    torch.manual_seed(0)
    network = DetectionModel("yolo26n.yaml", verbose=False)
    wake(network, torch.rand(INPUT_SHAPE))
    head = network.model[-1]
    head.end2end = head.export = True  # the head that needs no NMS
    head.format = "onnx"
    network.eval().fuse(verbose=False)
    torch.onnx.export(
        network, (torch.rand(INPUT_SHAPE),), path, input_names=["images"], dynamo=False
    )
    quant_pre_process(path, path, skip_symbolic_shape=True)


def quantise(source: Path, folder: Path) -> list[Path]:
    forms = []
    for scope, operators in (("all", None), ("conv", ["Conv"])):
        for activations in (QuantType.QUInt8, QuantType.QInt8):
            for per_channel in (False, True):
                grain = "channel" if per_channel else "tensor"
                forms.append(folder / f"{scope}-{activations.name}-{grain}.onnx")
                quantize_static(
                    source,
                    forms[-1],
                    Samples(),
                    quant_format=QuantFormat.QDQ,
                    op_types_to_quantize=operators,
                    per_channel=per_channel,
                    activation_type=activations,
                    weight_type=QuantType.QInt8,
                )
    return forms


def main(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "float32.onnx"
        export_float(source)
        forms = quantise(source, Path(scratch))
        detectors = {
            path: on_onnx_runtime(path.stem, path, INPUT_SHAPE) for path in [source, *forms]
        }
        rounds = [
            {path: median(each.costs(5)) for path, each in detectors.items()} for _ in range(5)
        ]
        costs = {path: median(timed[path] for timed in rounds) for path in detectors}
        fastest = min(forms, key=lambda path: costs[path].cpu_ms)
        print("YOLO26n on ONNX Runtime:")
        for path, cost in costs.items():
            print_row(path.stem, cost, "kept" if path == fastest else "")
        shutil.copyfile(fastest, target)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
