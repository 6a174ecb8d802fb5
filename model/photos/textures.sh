#!/usr/bin/env bash
# Links the fetched photos that textures.txt lists into DIR/textures, for `alight synth --textures`.
set -euo pipefail

if (($# != 1)); then
    echo "usage: $0 DIR" >&2
    exit 2
fi

mkdir -p "$1/textures"
while read -r photo; do
    ln -f "$1/$photo" "$1/textures/${photo//\//-}"
done <"$(dirname "$0")/textures.txt"
