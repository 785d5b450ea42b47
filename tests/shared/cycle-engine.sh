#!/bin/sh
# The cycle engine passes the corpus, and gives the fast engine's images of the shared scenes.
set -eu
: "${GCNSIM:=build/gcnsim}" "${SHARED:=../shared}"
. tests/support/shell.sh

for scene in "$SHARED"/scenes/*.amber "$SHARED"/scenes/flow/*.amber "$SHARED"/bench/*.amber; do
    attempt run "$scene" --png "$scratch/fast.png"
    expect "$status" run "$scene" --engine cycle --png "$scratch/cycle.png"
    cmp -s "$scratch/fast.png" "$scratch/cycle.png" || fail "the images differ"
done
TARGETS=${TARGETS:-gfx900 gfx1030} tests/shared/corpus.sh --engine cycle
