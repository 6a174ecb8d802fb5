"""Checks the networks against timm, and their files against ONNX's own checker and evaluator.

Usage: check_nets.py PROBE random|imagenet|onnx
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

PROBE = Path(sys.argv[1]).resolve()
SKIPPED = 77
TIMM_NAMES = {
    "vgg16": "vgg16",
    "convnext": "convnext_tiny",
    "efficientnet": "efficientnet_b0",
    "resnet50": "resnet50",
}


def probe(*arguments):
    done = subprocess.run([PROBE, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    if done.returncode == SKIPPED:
        print("Skipped: the ImageNet weights cannot be had.")
        sys.exit(SKIPPED)
    done.check_returncode()
    return done.stdout


def assert_same_features(name, model):
    import torch

    shown = load_file(f"{name}.safetensors")
    mean, deviation = (
        torch.tensor(model.pretrained_cfg[key]).view(3, 1, 1) for key in ("mean", "std")
    )
    with torch.no_grad():
        features = model.eval().forward_features(
            (torch.from_numpy(shown["images"]) - mean) / deviation
        )
        if name != "vgg16":  # whose dense layers read the map itself
            features = model.forward_head(features, pre_logits=True)
    features = features.numpy()
    difference = np.abs(features.ravel() - shown["outputs"]).max()
    signal = np.abs(features[0] - features[1]).max()
    print(f"{name}: features differ by {difference:.1e}; two pictures by {signal:.2f}")
    assert difference <= 1e-4
    assert signal > 0.05


def check_counts():
    import timm
    import torch

    for name, timm_name in TIMM_NAMES.items():
        with torch.device("meta"):
            model = timm.create_model(timm_name, num_classes=1)
            if name == "resnet50":
                widths = [(2048, 1024), (1024, 1024), (1024, 1)]
                model.fc = torch.nn.Sequential(*(torch.nn.Linear(*pair) for pair in widths))
        expected = sum(parameter.numel() for parameter in model.parameters())
        print(f"{name}: {expected:,} parameters at 224x224")
        assert int(probe("count", name, 224)) == expected


def check_random():
    import timm
    import torch
    from safetensors.torch import save_file

    check_counts()
    torch.manual_seed(1)
    for name, timm_name in TIMM_NAMES.items():
        narrow_head = {"mlp_ratio": 1 / 4096} if name == "vgg16" else {}
        model = timm.create_model(timm_name, **narrow_head)
        with torch.no_grad():
            for parameter in model.parameters():
                if parameter.ndim == 1:  # these start as zeros and ones, which hide mistakes
                    parameter += 0.2 * torch.rand_like(parameter)
            for layer in model.modules():
                if isinstance(layer, torch.nn.BatchNorm2d):
                    layer.momentum = 1
                    layer.bias += layer.weight
            model.train().forward_features(
                torch.randn(2, 3, 8, 8).repeat(1, 1, 8, 8) + torch.randn(2, 3, 64, 64)
            )
        save_file(model.state_dict(), "random.safetensors")
        probe("features", name, 72, "random.safetensors")
        assert_same_features(name, model)


def check_imagenet():
    cache = PROBE.parent / "cache"
    os.environ["XDG_CACHE_HOME"] = str(cache)
    os.environ["HF_HUB_CACHE"] = str(cache / "empty")
    probe("features", "resnet50", 224, "timm/resnet50.a1_in1k")

    import timm

    weights = cache / "alight/timm/resnet50.a1_in1k.safetensors"
    assert_same_features("resnet50", timm.create_model("resnet50.a1_in1k", checkpoint_path=weights))


def check_onnx():
    import onnx
    from onnx.reference import ReferenceEvaluator

    for name in ["ssd7", "yolov7", "yolov7-tiny", "mlp", *TIMM_NAMES]:
        probe("export", name)
        for path in ("float.onnx", "int8.onnx"):
            onnx.checker.check_model(path, full_check=True)
        if name in ("ssd7", "mlp"):  # it is slow
            shown = load_file(f"{name}.safetensors")
            runtime = ReferenceEvaluator("float.onnx")
            outputs = runtime.run(None, {key: shown[key] for key in runtime.input_names})
            values = np.concatenate([output.ravel() for output in outputs])
            assert np.abs(values - shown["outputs"]).max() <= 1e-4
        print(f"{name}: valid")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    {"random": check_random, "imagenet": check_imagenet, "onnx": check_onnx}[sys.argv[2]]()
