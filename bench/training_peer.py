"""Trains SSD7 or EfficientNet-B0 as a PyTorch user would, and prints the cost of the timed steps.

Like Alight it decodes each picture once, beforehand. Its augmentation is a crop, a flip and a
change of colour.
"""

import argparse
import itertools
import json
import math
import random
from pathlib import Path

import torch
from timing import time_call
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset, RandomSampler
from torchvision import io, models, ops
from torchvision.transforms import v2

WIDTH_PX, HEIGHT_PX, CROP_PX = 320, 240, 64
FIELDS = 7  # four offsets, the background and two classes
LEVELS = [(30, 40, 0.08), (15, 20, 0.16), (7, 10, 0.32), (3, 5, 0.64)]


class Ssd7(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = [3, 32, 48, 64, 64, 48, 48, 32]
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Conv2d(a, b, 5 if a == 3 else 3, padding="same"), nn.BatchNorm2d(b))
            for a, b in itertools.pairwise(widths)
        )
        self.heads = nn.ModuleList(nn.Conv2d(a, 4 * FIELDS, 3, padding=1) for a in widths[4:])

    def forward(self, x: Tensor) -> Tensor:
        boxes = []
        for index, layer in enumerate(self.layers):
            x = functional.elu(layer(functional.max_pool2d(x, 2) if index else x))
            if index >= 3:
                head = self.heads[index - 3](x)
                boxes.append(head.permute(0, 2, 3, 1).reshape(len(x), -1, FIELDS))
        return torch.cat(boxes, 1)


def default_boxes() -> Tensor:
    """Centres and sizes in pixels."""
    root = math.sqrt(2)
    return torch.tensor(
        [
            [(x + 0.5) * WIDTH_PX / columns, (y + 0.5) * HEIGHT_PX / rows]
            + [side * scale * HEIGHT_PX for side in sides]
            for rows, columns, scale in LEVELS
            for y, x in itertools.product(range(rows), range(columns))
            for sides in [(1 / root, root), (1, 1), (root, 1 / root), (root, root)]
        ]
    )


def ssd_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    classes = targets[..., 4].long()
    matched = classes > 0
    softmax = functional.cross_entropy(outputs[..., 4:].transpose(1, 2), classes, reduction="none")
    ranks = softmax.detach().masked_fill(matched, 0).argsort(1, descending=True).argsort(1)
    hard = ranks < (3 * matched.sum(1, keepdim=True)).clamp(min=8)
    boxes = functional.smooth_l1_loss(
        outputs[matched][:, :4], targets[matched][:, :4], reduction="sum"
    )
    return (boxes + softmax[matched | hard].sum()) / matched.sum().clamp(min=1)


def read_labels(folder: Path) -> list[tuple[Tensor, list[dict]]]:
    coco = json.loads((folder / "annotations.json").read_text())
    return [
        (
            io.decode_image(str(folder / "images" / image["file_name"])),
            [box for box in coco["annotations"] if box["image_id"] == image["id"]],
        )
        for image in coco["images"]
    ]


class Pictures(Dataset):
    """With each default box's offsets and class."""

    def __init__(self, folder: Path) -> None:
        self.samples = read_labels(folder)
        self.defaults = default_boxes()
        self.corners = ops.box_convert(self.defaults, "cxcywh", "xyxy")
        self.colour = v2.ColorJitter(0.5, 0.3, 0.4)

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        picture, labels = self.samples[index]
        top, left, height, width = v2.RandomResizedCrop.get_params(picture, [0.5, 1], [1.2, 1.5])
        picture = v2.functional.resized_crop(
            picture, top, left, height, width, [HEIGHT_PX, WIDTH_PX]
        )
        boxes = torch.tensor([box["bbox"] for box in labels], dtype=torch.float32).reshape(-1, 4)
        boxes = ops.box_convert(boxes, "xywh", "cxcywh") - torch.tensor([left, top, 0, 0])
        boxes *= torch.tensor([WIDTH_PX / width, HEIGHT_PX / height] * 2)
        if random.random() < 0.5:
            picture = picture.flip(2)
            boxes[:, 0] = WIDTH_PX - boxes[:, 0]
        targets = torch.zeros(len(self.defaults), 5)
        if labels:
            overlaps = ops.box_iou(ops.box_convert(boxes, "cxcywh", "xyxy"), self.corners)
            overlaps[range(len(labels)), overlaps.argmax(1)] = 1
            best, owner = overlaps.max(0)
            classes = torch.tensor([1 + box["category_id"] % 2 for box in labels])
            targets[:, :2] = (boxes[owner, :2] - self.defaults[:, :2]) / self.defaults[:, 2:] / 0.1
            targets[:, 2:4] = (boxes[owner, 2:] / self.defaults[:, 2:]).log() / 0.2
            targets[:, 4] = classes[owner] * (best >= 0.5)
        return self.colour(picture) / 127.5 - 1, targets


class Crops(Dataset):
    """With each one's slope."""

    def __init__(self, folder: Path) -> None:
        self.samples = []
        for picture, labels in read_labels(folder):
            for box in labels:
                if "slope_deg" in box:
                    x, y, width, height = box["bbox"]
                    side = math.ceil(1.4 * max(width, height))
                    top, left = round(y + (height - side) / 2), round(x + (width - side) / 2)
                    crop = v2.functional.resized_crop(picture, top, left, side, side, [96, 96])
                    self.samples.append((crop, torch.tensor([box["slope_deg"] / 30])))
        self.augment = v2.Compose(
            [
                v2.RandomResizedCrop(CROP_PX, (0.8, 1), (1, 1)),
                v2.RandomHorizontalFlip(),
                v2.ColorJitter(0.2, 0.1, 0.15),
            ]
        )

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        crop, slope = self.samples[index]
        return self.augment(crop) / 127.5 - 1, slope


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", choices=["ssd7", "efficientnet"])
    parser.add_argument("data", type=Path)
    for name in ["batch", "threads", "warm", "steps"]:
        parser.add_argument(name, type=int)
    parser.add_argument("--tuned", action="store_true", help="bf16, channels last and fused Adam")
    options = parser.parse_args()

    torch.set_num_threads(options.threads)
    detects = options.arch == "ssd7"
    samples = Pictures(options.data) if detects else Crops(options.data)
    net = (
        Ssd7()
        if detects
        else models.efficientnet_b0(num_classes=1, dropout=0, stochastic_depth_prob=0)
    )
    layout = torch.channels_last if options.tuned else torch.contiguous_format
    net.to(memory_format=layout)
    optimiser = torch.optim.Adam(net.parameters(), fused=options.tuned or None)
    order = RandomSampler(samples, num_samples=options.batch * (options.warm + options.steps))
    batches = iter(DataLoader(samples, options.batch, sampler=order))

    def train(steps: int) -> None:
        for inputs, targets in itertools.islice(batches, steps):
            with torch.autocast("cpu", torch.bfloat16, enabled=options.tuned):
                outputs = net(inputs.to(memory_format=layout))
            loss = (ssd_loss if detects else functional.l1_loss)(outputs.float(), targets)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            if not math.isfinite(loss.item()):
                raise SystemExit("the peer's loss is not finite")

    train(options.warm)
    cost, _ = time_call(lambda: train(options.steps))
    print(cost.cpu_ms, cost.wall_ms)


if __name__ == "__main__":
    main()
