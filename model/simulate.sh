#!/usr/bin/env bash
# Renders the simulated training sets that mix.json lists, each into OUT/sim-NAME.
# Some of every kind comes first. Run it again to resume. JOBS sets run at once (2).
set -euo pipefail

if (($# < 3 || $# > 4)); then
    echo "usage: $0 PROGRAM OUT AERIAL_TEXTURES [CLOSE_TEXTURES]" >&2
    exit 2
fi
program=$1 out=$2 aerial=$3 close=${4:-$3}

# Seeds under 1000 are for training.
render() {
    local name=$1 seed=$2 count=$3
    shift 3
    while (($(jobs -rp | wc -l) >= ${JOBS:-2})); do wait -n; done
    "$program" synth "$@" --seed "$seed" --count "$count" --threads 1 --out "$out/sim-$name" &
    started+=($!)
}

started=()
size=(--size 512x512)
render mixed-a 11 2000 mixed --textures "$aerial"
render roofs-paper-a 12 900 roofs "${size[@]}" --preset method-1
render roofs-a 13 600 roofs "${size[@]}"
render terrain-paper-a 14 330 terrain --preset method-2
render terrain-a 15 248 terrain "${size[@]}"
render water-a 16 120 terrain "${size[@]}" --world water --height 8:120
render slabs-a 17 540 slabs "${size[@]}"
render roofs-photo-a 19 300 roofs "${size[@]}" --textures "$aerial"

render mixed-b 21 2000 mixed --textures "$close"
render mixed-c 31 2000 mixed --textures "$aerial"
render roofs-paper-b 22 1800 roofs "${size[@]}" --preset method-1
render roofs-b 23 1300 roofs "${size[@]}"
render terrain-b 25 496 terrain "${size[@]}"
render water-b 26 200 terrain "${size[@]}" --world water --height 8:120
render roofs-photo-b 29 500 roofs "${size[@]}" --textures "$aerial"

render roofs-paper 1 1767 roofs --preset method-1
render slabs-paper 1 1800 slabs --preset method-1
render terrain-paper 1 2000 terrain --preset method-2
render corridor-paper 1 14000 pads --preset corridor

for job in "${started[@]}"; do wait "$job"; done
