#!/bin/sh
# Frames of real programs replay bit for bit as they ran, and nearly so on another GPU and lavapipe.
set -eu
. tests/support/shell.sh
. tests/support/display.sh
start_display
cd "$scratch"

# replays PROGRAM ARGUMENT...: true of its second frame.
replays() {
    expect 0 exec --frames 2 --png live.png --capture frame.gcap -- "$@"
    for threads in 1 2; do
        expect 0 run --threads $threads frame.gcap --png replayed.png
        [ "$(differing_pixels live.png replayed.png)" = 0 ] || fail "$*: the replay is not the frame"
    done
    for options in '--target gfx1030' '--engine vulkan --device llvmpipe'; do
        # shellcheck disable=SC2086 # several words
        expect 0 run $options frame.gcap --png replayed.png
        error=$(compare -metric RMSE live.png replayed.png null: 2>&1 | tr -d '()' | cut -d' ' -f2)
        awk "BEGIN { exit !($error < 0.02) }" || fail "$*: an RMSE of $error"
    done
}

xz -dc "$SHARED/judges/openarena-frame.trace.xz" >frame.trace
replays apitrace replay frame.trace
replays glmark2 -s 400x300 -b shadow
replays glmark2 -s 400x300 -b refract
replays glmark2 -s 400x300 -b desktop:effect=blur:windows=4
