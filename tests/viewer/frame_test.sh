#!/bin/sh
# A captured frame in the window: one click on the final image reaches the discard in the first pass.
set -eu
. tests/support/shell.sh
. tests/viewer/window.sh

frame=$scratch/frame.gcap
unset DISPLAY WAYLAND_DISPLAY
expect 0 capture -o "$frame" -- "$(dirname "$GCNSIM")/leaf-example" --frames 1 --post-process
expect 1 check "$frame" --json
x=$(jq -s '.[0].pixel[0]' "$out")
y=$(jq -s '.[0].pixel[1]' "$out")

cp docs/examples/leaf/leaf.frag "$scratch/leaf.frag"
open_viewer "$frame" --shader "leaf=$scratch/leaf.frag"
await '.buffer == "window" and .findings == 1'
click "$(place_of "$x" "$y" 256)"
await ".pixel == [$x, $y] and .sources == 1 and .fragment_draw == 1 and (.source | test(\"dFd\"))"
holds 'any(.causes[]; test("by the discard at \\S+ .line 9."))' || fail 'the discard is not named'
xdotool key c
await '.line == 9 and (.source | test("discard"))'
xdotool key s
await '.line == 10'

# The texel's own history, in its own image.
xdotool key j
await ".buffer == \"scene\" and .draw == \"1\" and .pixel == [$x, $y] and .sources == 0"
xdotool key J
await '.buffer == "window" and .draw == "all" and .sources == 1'
close_viewer
