#!/bin/sh
# The cycle engine passes the corpus, and gives the fast engine's images of the shared scenes.
set -eu
: "${GCNSIM:=build/gcnsim}" "${SHARED:=../shared}"
. tests/support/shell.sh

for scene in "$SHARED"/scenes/*.amber "$SHARED"/scenes/flow/*.amber "$SHARED"/bench/*.amber; do
    for engine in fast cycle; do
        case $scene in
        */kill-derivative.amber) # it holds a bug
            expect 1 run "$scene" --engine $engine --png "$scratch/$engine.png"
            expect_output 'FAILED 2 of 4 expectations'
            ;;
        *) expect 0 run "$scene" --engine $engine --png "$scratch/$engine.png" ;;
        esac
    done
    cmp -s "$scratch/fast.png" "$scratch/cycle.png" || fail "the images differ"
done
TARGETS=${TARGETS:-gfx900 gfx1030} tests/shared/corpus.sh --engine cycle
