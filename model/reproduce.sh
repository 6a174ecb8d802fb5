#!/usr/bin/env bash
# Fetches the real photos, renders the simulated ones and trains the built-in model, all in DIR.
# Run it again to resume. `make model` calls it.
set -euo pipefail

if (($# != 3)); then
    echo "usage: $0 PROGRAM PYTHON_WITH_PILLOW DIR" >&2
    exit 2
fi
program=$1 python=$2 data=$3/data runs=$3 here=$(dirname "$0")

"$here/fetch.sh" "$here/photos/sources.tsv" "$data"
"$here/fetch.sh" "$here/targets/sources.tsv" "$data"
"$here/photos/textures.sh" "$data"
"$python" "$here/targets/prepare.py" "$data"
"$here/simulate.sh" "$program" "$data" "$data/textures" "$data/floors"
cp "$here/mix.json" "$data/"

train() {
    local name=$1 mix=$2 size=$3 batch=$4 epochs=$5 rate=$6
    shift 6
    "$program" train --data "$data/$mix" --size "$size" --batch "$batch" --epochs "$epochs" \
        --epoch-steps 2000 --rate "$rate" --schedule linear --out "$runs/$name" --resume "$@"
}

train first mix.json 256x256 32 14 0.009 --arch alight --final-rate 0.2 --seed 1
train second mix.json 384x384 16 2 0.002 --from "$runs/first/model.onnx" --seed 2

"$python" "$here/mistakes.py" "$program" "$runs/second" "$data/mistakes"
sed '1a {"name": "mistakes", "data": "mistakes", "share": 55, "split": "train"},' \
    "$here/mix.json" >"$data/mix-mistakes.json"
train third mix-mistakes.json 256x256 32 3 0.004 --from "$runs/second/model.onnx" --seed 3
echo "To build it in, copy $runs/third/model-int8.onnx to $here/alight.onnx and run make."
