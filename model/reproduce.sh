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
    local name=$1
    shift
    "$program" train --data "$data/mix.json" --epoch-steps 2000 --schedule linear \
        --out "$runs/$name" --resume "$@"
}

# Small windows teach objects sooner, and large ones then teach what overflows them.
train first --arch alight --size 256x256 --batch 32 --epochs 14 --rate 0.009 --final-rate 0.2
train second --from "$runs/first/model.onnx" --size 384x384 --batch 16 --epochs 2 --rate 0.002

"$python" "$here/sightings.py" "$program" "$runs/second/model-int8.onnx" "$data/sightings.json" \
    "$runs"/second/{train,val}.json "$data"/sim-new-*/annotations.json
"$program" train --arch confirmer --data "$data/sightings.json" --out "$runs/confirmer" --resume

echo "To build them in, run make after:"
echo "cp $runs/second/model-int8.onnx $here/alight.onnx"
echo "cp $runs/confirmer/model-int8.onnx $here/confirmer.onnx"
