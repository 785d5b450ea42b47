# What the frame benchmarks share. They run from the top of the tree, and take names of scenes.
# shellcheck shell=sh

GCNSIM=${GCNSIM:-build/gcnsim}
[ $# -gt 0 ] || set -- alu foliage small-triangles blending small-draws compute

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

use_lavapipe() {
    lavapipe=$(ls /usr/share/vulkan/icd.d/lvp_icd*.json | head -n 1)
    export VK_ICD_FILENAMES="$lavapipe" VK_DRIVER_FILES="$lavapipe"
}

# measure SCENE OPTION...: the JSON of one run. Shows the run's error and stops if it fails.
measure() {
    scene_file=bench/scenes/$1.amber
    shift
    "$GCNSIM" run "$scene_file" --json "$@" >"$scratch/run" || {
        jq -r '.error // .failures' "$scratch/run" >&2
        exit 2
    }
    cat "$scratch/run"
}

# The first frame pays for page faults and for a driver's late compiling, so it never wins.
frame_ms() {
    measure "$@" --repeat 4 >/dev/null
    jq .draw_ms "$scratch/run"
}

median() {
    sort -g | awk '{ values[NR] = $1 } END { print (values[int((NR + 1) / 2)] + values[int(NR / 2) + 1]) / 2 }'
}

# The median of an awk expression over the lines of $scratch/turns.
median_of() {
    awk "{ print $1 }" "$scratch/turns" | median
}
