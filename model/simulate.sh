#!/usr/bin/env bash
# Renders the simulated training sets that mix.json lists, each into OUT/sim-NAME.
# Run it again to resume. JOBS sets run at once (2).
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
flown=(--size 384x384 --quality draft --frames-per-world 8)
render terrain-paper 14 1800 terrain --preset method-2
render mixed-aerial 11 4000 mixed --textures "$aerial"
render mixed-close 21 2000 mixed --textures "$close"
render roofs-paper 12 1200 roofs --preset method-1
render roofs-paper-small 43 4500 roofs "${size[@]}" --preset method-1 --frames-per-world 6
render landing 41 3000 mixed --height 1:16 --pitch 70:90 --fov 55:85
render people 42 1500 people "${size[@]}" --pitch 55:90
render roofs 13 1400 roofs "${size[@]}"
render low 44 1400 terrain "${size[@]}" --height 1.5:25 --pitch 70:90 --quality draft
render terrain 15 500 terrain "${size[@]}"
render roofs-photo 19 700 roofs "${size[@]}" --textures "$aerial"
render pads 45 1200 pads --size 480x360 --quality draft
render pads-below 46 4000 pads "${flown[@]}" --height 1:14 --pitch 75:90 --fov 52:70
render pads-ahead 47 3500 pads "${flown[@]}" --height 1.5:7 --pitch 15:70 --fov 75:105
render pads-indoors 48 2000 pads "${flown[@]}" --height 1:4.3 --pitch 15:90 --fov 75:105 \
    --world corridor
render water 16 400 terrain "${size[@]}" --world water --height 8:120
render corridor 1 3000 pads --preset corridor
render slabs 17 400 slabs "${size[@]}"

for job in "${started[@]}"; do wait "$job"; done
