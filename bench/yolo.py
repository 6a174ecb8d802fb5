"""The peer for video: one inference of a network, on one thread of ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime
from timing import Cost, median, time_call

INPUT_SHAPE = (1, 3, 480, 640)
VERSION: str = onnxruntime.__version__


class Detector:
    def __init__(self, model: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._feed = {"images": np.random.default_rng(0).random(INPUT_SHAPE, np.float32)}

    def cost(self, runs: int = 20) -> Cost:
        """The median, without decoding or preprocessing."""
        return median(
            time_call(lambda: self._session.run(None, self._feed))[0] for _ in range(runs)
        )
