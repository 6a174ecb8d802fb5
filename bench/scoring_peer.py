"""Prints the 12 COCO figures as one of the peers computes them: PEER TRUTH DETECTIONS."""

import importlib
import json
import sys


def main() -> None:
    peer, truth_path, found_path = sys.argv[1:]
    if peer == "pycocotools":
        coco = importlib.import_module("pycocotools.coco").COCO
        coco_eval = importlib.import_module("pycocotools.cocoeval").COCOeval
    else:
        module = importlib.import_module(peer.replace("-", "_"))
        coco = module.COCO
        coco_eval = module.COCOeval if peer == "hotcoco" else module.COCOeval_faster
    truth = coco(truth_path)
    scorer = coco_eval(truth, truth.loadRes(found_path), "bbox")
    scorer.evaluate()
    scorer.accumulate()
    scorer.summarize()
    print(json.dumps({"coco": [float(figure) for figure in scorer.stats[:12]]}))


if __name__ == "__main__":
    main()
