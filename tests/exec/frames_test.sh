#!/bin/sh
# Saved frames and shaders, and what reaches an X window, with shared memory and without.
set -eu
. tests/support/shell.sh
. tests/support/display.sh
fixed=docs/examples/leaf/leaf-fixed.frag

expect 0 exec --kill demote --png "2-3=$scratch/range-%d.png" --png "$scratch/first.png" \
    --png "$scratch/every-%d.png" -- "$example" --frames 4
[ "$(cd "$scratch" && echo ./*.png | tr -d /)" = \
    '.every-1.png .every-2.png .every-3.png .every-4.png .first.png .range-2.png .range-3.png' ] ||
    fail 'other frames were saved'
cmp "$scratch/first.png" "$scratch/every-1.png"
cmp "$scratch/range-3.png" "$scratch/every-3.png"
[ "$(differing_pixels "$scratch/every-2.png" "$scratch/every-3.png")" -gt 0 ] || fail 'it stands still'
expect 2 exec --png "3=$scratch/late.png" -- "$example" --frames 2
expect_error 'the program drew no such frame'

# The fringe is there without demote, and the corrected shader has none, on any engine.
expect 0 exec --png "$scratch/fringe.png" -- "$example" --frames 1
[ "$(fuzz=5% differing_pixels "$scratch/fringe.png" "$scratch/first.png")" -gt 100 ] || fail 'no fringe'
for engine in fast cycle spirv; do
    expect 0 exec --engine $engine --shader leaf=$fixed --frames 2 --png "$scratch/fixed.png" -- "$example"
    [ "$(fuzz=2% differing_pixels "$scratch/fixed.png" "$scratch/every-2.png")" -le 4 ] ||
        fail "the $engine engine draws another leaf"
done

# A saved shader can be given back.
expect 0 exec --list-shaders --json --save-shaders "$scratch/shaders" -- "$example" --frames 1
expect_json 'map([.stage, .shader, .file]) == [["vertex", "screen", "screen.vert"],
    ["fragment", "sky", "sky.frag"], ["fragment", "leaf", "leaf.frag"]]'
expect 1 exec --check --shader "sky=$scratch/shaders/leaf.spv" -- "$example" --frames 1
expect_output '(fragment shader sky; first in frame 1, draw 0'
expect_output 'if (inside < 0.0) discard;'

window_shows() {
    import -window "$window" "$scratch/window.png" 2>/dev/null &&
        [ "$(identify -format %wx%h "$scratch/window.png")" = "$1" ] &&
        [ "$(convert "$scratch/window.png" -format "%[hex:p{$2}]" -depth 8 info: | cut -c1-6)" = 3366CC ]
}

find_window() {
    window=$(xdotool search --name leaf-example)
}

cat >"$scratch/blue.frag" <<'END'
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(0.2, 0.4, 0.8, 0.0); }
END
for option in +extension -extension; do
    start_display $option MIT-SHM
    start exec --shader "leaf=$scratch/blue.frag" -- "$example" --frames 0
    eventually 'the window' find_window
    eventually 'the first frame' window_shows 256x256 255,255
    xdotool windowsize "$window" 601 403
    eventually 'a frame of the new size' window_shows 601x403 600,402
    xdotool mousemove 10 10 key q
    finish
    expect_status 0
    stop_display
done
