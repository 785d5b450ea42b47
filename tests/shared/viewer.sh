#!/bin/sh
# On a heavy scene, selecting, stepping and panning draw no second frame. It prints the time of a
# click beside that of the frame.
set -eu
. tests/support/shell.sh
. tests/viewer/window.sh

open_viewer "$SHARED/bench/foliage.amber"
for x in 400 900 1400; do
    before=$(state '.pixel[0] // -1')
    click "$(place_of $x 500 1920)"
    await ".pixel[0] > $before and .step"
    state '"pixel \(.pixel): \(.fragments) fragments in \(.pixel_ms) ms; the frame took \(.draw_ms | round) ms"'
done
xdotool key Home Right Right plus
await '.step == 3 and .image[0] < 0'
left=$(state '.image[0]')
xdotool mousedown 1 mousemove_relative -- -30 0 mouseup 1
await ".image[0] == $left - 30 and .renders == 1"
close_viewer
