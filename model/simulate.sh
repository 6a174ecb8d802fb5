#!/usr/bin/env bash
# Renders the simulated training sets, each into OUT/sim-NAME.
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
small=(--size 384x384 --quality draft)
large=(--size 512x512 --quality draft)
flown=("${small[@]}" --frames-per-world 8)
render terrain-paper 14 1000 terrain --preset method-2
render mixed-aerial 11 1100 mixed --textures "$aerial"
render roofs-paper-small 43 2400 roofs "${large[@]}" --preset method-1 --frames-per-world 6
render pads-below 46 4000 pads "${flown[@]}" --height 1:14 --pitch 75:90 --fov 52:70
render landing 41 2400 mixed "${flown[@]}" --height 1:16 --pitch 70:90 --fov 55:85
render pads-ahead 47 3000 pads "${flown[@]}" --height 1.5:7 --pitch 15:70 --fov 75:105
render mixed-small 22 1200 mixed "${flown[@]}" --textures "$aerial"
render mixed-close 21 1000 mixed "${flown[@]}" --textures "$close"
render roofs-paper 12 300 roofs --preset method-1
render people 42 1000 people "${small[@]}" --pitch 55:90
render low 44 1200 terrain "${small[@]}" --height 1.5:25 --pitch 70:90
render roofs 13 500 roofs "${large[@]}"
render pads 45 800 pads --size 480x360 --quality draft
render pads-indoors 48 1600 pads "${flown[@]}" --height 1:4.3 --pitch 15:90 --fov 75:105 \
    --world corridor
render corridor 1 1500 pads --preset corridor
render roofs-photo 19 250 roofs "${large[@]}" --textures "$aerial"
render water 16 360 terrain "${small[@]}" --world water --height 8:120
render terrain 15 250 terrain "${small[@]}"
render slabs 17 150 slabs "${large[@]}"

# These are not in mix.json: the confirmer studies the model's mistakes on frames that are new to it.
forward=(--size 320x240 --quality draft --frames-per-world 8)
render new-below 61 9000 pads "${flown[@]}" --height 0.8:14 --pitch 75:90 --fov 48:70
render new-landing 62 3000 mixed "${flown[@]}" --height 1:20 --pitch 70:90 --fov 45:80
render new-ahead 63 9600 pads "${forward[@]}" --height 0.8:7 --pitch 15:90 --fov 70:100
render new-indoors 64 4800 pads "${forward[@]}" --height 0.8:4.3 --pitch 15:90 --fov 70:100 \
    --world corridor
render new-people 65 1600 people "${flown[@]}" --pitch 30:90
render new-low 66 1600 terrain "${flown[@]}" --height 3:25 --pitch 75:90 --fov 42:60
render new-ground 67 2400 terrain "${flown[@]}" --height 1:12 --pitch 75:90 --fov 42:70
render new-village 68 2400 terrain "${flown[@]}" --height 2:18 --pitch 75:90 --fov 42:60 \
    --world village

for job in "${started[@]}"; do wait "$job"; done
