"""A network's forward pass on one thread, in every runtime and precision that the machine has."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import nncf
import numpy as np
import onnxruntime
import openvino
from timing import Cost, time_call

Shape = tuple[int, int, int, int]  # batch, channels, height, width
VERSIONS = f"ONNX Runtime {onnxruntime.__version__}, OpenVINO {openvino.__version__.split('-')[0]}"


@dataclass(frozen=True)
class Form:
    name: str
    run: Callable[[], object]  # without decoding, preprocessing or postprocessing

    def costs(self, runs: int) -> list[Cost]:
        """After one run that is not counted."""
        return [time_call(self.run)[0] for _ in range(runs + 1)][1:]


def _pictures(shape: Shape) -> np.ndarray:
    return np.random.default_rng(0).random(shape, np.float32)


def on_onnx_runtime(name: str, model: Path, shape: Shape) -> Form:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # The runtime plans better where it knows every size. These are the names in Alight's files.
    for axis, size in ("batch", shape[0]), ("images_height", shape[2]), ("images_width", shape[3]):
        options.add_free_dimension_override_by_name(axis, size)
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    port, pictures = session.get_inputs()[0], _pictures(shape)
    if port.type == "tensor(uint8)":
        pictures = np.ascontiguousarray(255 * pictures.transpose(0, 2, 3, 1), np.uint8)
    return Form(f"ONNX Runtime {name}", lambda: session.run(None, {port.name: pictures}))


def _on_openvino(name: str, network: openvino.Model, precision: str, shape: Shape) -> Form:
    settings = {"INFERENCE_NUM_THREADS": 1, "NUM_STREAMS": 1, "INFERENCE_PRECISION_HINT": precision}
    request = openvino.Core().compile_model(network, "CPU", settings).create_infer_request()
    request.set_input_tensor(openvino.Tensor(_pictures(shape)))
    return Form(f"OpenVINO {name}", lambda: request.infer(share_outputs=True))


def every_form(float_model: Path, int8_model: Path, shape: Shape) -> list[Form]:
    """Each runtime's int8 is static, and made for it: OpenVINO's by its own quantiser."""
    core = openvino.Core()
    network = core.read_model(float_model)
    network.reshape(list(shape))
    nncf.set_log_level(logging.ERROR)
    quantised = nncf.quantize(network, nncf.Dataset([_pictures(shape)]), subset_size=1)
    offered = core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    precisions = [
        "f32",
        *(own for key, own in (("BF16", "bf16"), ("FP16", "f16")) if key in offered),
    ]
    return [
        on_onnx_runtime("f32", float_model, shape),
        on_onnx_runtime("int8", int8_model, shape),
        *(_on_openvino(precision, network, precision, shape) for precision in precisions),
        *(_on_openvino(f"int8 and {rest}", quantised, rest, shape) for rest in precisions),
    ]
