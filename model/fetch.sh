#!/usr/bin/env bash
# Fetches the folder of each row of SOURCES.tsv, at its commit, into DIR/NAME, unless that exists.
# Where NAME.csv lies beside the table, only the pictures in its first column are fetched, and it
# is copied to DIR/labels. ALIGHT_GIT_BASE is the address that the repositories' names follow.
set -euo pipefail

if (($# != 2)); then
    echo "usage: $0 SOURCES.tsv DIR" >&2
    exit 2
fi
table=$1 dir=$2 base=${ALIGHT_GIT_BASE:-https://github.com}

mkdir -p "$dir/labels"
scratch=$(mktemp -d "$dir/partial-XXXXXX")
trap 'rm -rf "$scratch"' EXIT

fetch() {
    local name=$1 repository=$2 commit=$3 folder=$4 labels=$5
    local clone=$scratch/$name.git files=$scratch/$name sparse=false
    git clone --quiet --bare --filter=blob:none "$base/$repository" "$clone"
    mkdir -p "$files" "$clone/info"
    if [[ -f $labels ]]; then
        sparse=true
        tail -n +2 "$labels" | cut -d, -f1 | sed 's|^|/|' >"$clone/info/sparse-checkout"
    fi
    git --git-dir="$clone" --work-tree="$files" -c core.sparseCheckout=$sparse \
        read-tree -mu "$commit:${folder#.}"
    mv "$files" "$dir/$name"
    rm -rf "$clone"
}

tail -n +2 "$table" | while IFS=$'\t' read -r name repository commit folder licence _; do
    labels=$(dirname "$table")/$name.csv
    if [[ ! -e $dir/$name ]]; then
        echo "$name: $repository ($licence)" >&2
        fetch "$name" "$repository" "$commit" "$folder" "$labels"
    fi
    if [[ -f $labels ]]; then
        cp "$labels" "$dir/labels/"
    fi
done
