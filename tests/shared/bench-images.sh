#!/bin/sh
# The shared benchmark scenes match a real GPU's pictures, with 98% of pixels within 3/255, and
# every benchmark scene gives the same bits on any number of threads and on both vector paths.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for scene in bench/scenes/*.amber; do
    name=$(basename "$scene" .amber)
    "$GCNSIM" run "$scene" --threads 1 --png "fb=$scratch/$name.png" >/dev/null
    for options in '--threads 2' '--threads 8' '--simd portable'; do
        # shellcheck disable=SC2086 # an option and its value
        "$GCNSIM" run "$scene" $options --png "fb=$scratch/other.png" >/dev/null
        cmp -s "$scratch/$name.png" "$scratch/other.png" || {
            echo "$name differs with $options" && exit 1
        }
    done
done

for reference in "$SHARED"/bench/*.png; do
    name=$(basename "$reference")
    convert "$reference" "$scratch/$name" -alpha off -compose difference -composite -separate \
        -evaluate-sequence max -threshold 1.3% -format '%[fx:100 * (1 - mean)]\n' info: |
        awk -v name="$name" '{ print name ": " $1 "% of pixels within 3/255"; good = $1 >= 98 }
            END { exit !good }'
done
