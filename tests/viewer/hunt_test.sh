#!/bin/sh
# A whole hunt in the window: from a wrong pixel to its instruction, back to the discard, and on to
# the fix; then saving a broken shader, and a mended one.
set -eu
. tests/support/shell.sh
. tests/viewer/window.sh

scene=$scratch/kill-derivative.amber
cp shaders/kill-derivative.amber "$scene"
open_viewer "$scene"
await '.findings == 1 and .failed > 0 and .pixel == null'

# The scene expects 3,5,8 in every pixel that is not discarded.
wrong=$(place_of 1 17 32)
eventually 'a discarded pixel on the screen' screen_shows "$(place_of 4 4 32)" 0,0,255
! screen_shows "$wrong" 3,5,8 || fail 'there is no artifact to hunt'

# One action reaches the offending instruction.
click "$(place_of 1 0 32)"
await '.pixel == [1, 0] and (.instruction | test("_dpp")) and (.source | test("dFdx"))'
offending=$(state .step)

step=$offending
until holds '.instruction | test("^s_andn2_b64 exec")'; do
    [ "$step" -gt 1 ] || fail 'stepping back never came to the discard'
    step=$((step - 1))
    xdotool key Left
    await ".step == $step"
done
discard=$step
await '.source | test("discard")'

# The same by keys, by a breakpoint, and by the finding's card.
xdotool key f
await ".step == $offending"
xdotool key c
await ".step == $discard"
xdotool key p Home
await '.step == 1'
xdotool key Return
await ".step == $discard"
click '700 620'
await ".step == $offending"

# Zooming, panning and stepping have not drawn the scene again.
fitted=$(state '.image[2]')
click "$wrong" 4
await ".image[2] > $fitted"
left=$(state '.image[0]')
xdotool mousedown 1 mousemove_relative 40 0 mouseup 1
await ".image[0] == $left + 40 and .pixel == [1, 0] and .renders == 1"
xdotool key 0
await ".image[2] == $fitted"

xdotool key k
await '.kill == "demote" and .findings == 0 and .failed == 0 and (.source | test("dFdx"))'
eventually 'the artifact to go' screen_shows "$wrong" 3,5,8
xdotool key v
await '.compare == "side" and .differing > 0'
xdotool key V
await '.compare == "off"'

# The rightmost menu, and its third item.
click '1180 20'
await '.menu == "compare"'
click '1180 96'
await '.compare == "difference" and .differing > 0 and .menu == null'
xdotool key V V
await '.compare == "off"'

sed -i 's/3\.0 \* gl_FragCoord/three * gl_FragCoord/' "$scene"
await '(.error // "" | test("three")) and .renders == 2 and .pixel == [1, 0]'
eventually 'the last good frame' screen_shows "$(place_of 1 17 32)" 3,5,8
sed -i 's/three \* gl_FragCoord/9.0 * gl_FragCoord/' "$scene"
await '.error == null and .renders == 3'
eventually 'the saved shader' screen_shows "$wrong" 9,5,14

xdotool windowsize "$window" 960 540
await '.size == [960, 540]'
click "$(place_of 21 9 32)"
await '.pixel == [21, 9]'
close_viewer
