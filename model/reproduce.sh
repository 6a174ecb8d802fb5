#!/usr/bin/env bash
# Fetches the real photos, renders the simulated ones and trains the built-in model, all in DIR.
# Run it again to resume. `make model` calls it.
set -euo pipefail

if (($# != 3)); then
    echo "usage: $0 PROGRAM PYTHON_WITH_PILLOW DIR" >&2
    exit 2
fi
program=$1 python=$2 data=$3/data run=$3/run here=$(dirname "$0")

"$here/fetch.sh" "$here/photos/sources.tsv" "$data"
"$here/fetch.sh" "$here/targets/sources.tsv" "$data"
"$here/photos/textures.sh" "$data"
"$python" "$here/targets/prepare.py" "$data"
"$here/simulate.sh" "$program" "$data" "$data/textures" "$data/floors"
cp "$here/mix.json" "$data/"

"$program" train --arch alight --data "$data/mix.json" --epochs 10 --epoch-steps 2000 --rate 0.003 \
    --out "$run" --resume
echo "To build it in, copy $run/model-int8.onnx to $here/alight.onnx and run make."
