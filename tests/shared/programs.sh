#!/bin/sh
# Real programs draw what they draw on lavapipe, and --check raises no false alarm in them.
set -eu
. tests/support/shell.sh
. tests/support/display.sh
start_display
cd "$scratch"

on_lavapipe() {
    VK_ICD_FILENAMES=$(echo /usr/share/vulkan/icd.d/lvp_icd*.json | cut -d' ' -f1) \
        MESA_LOADER_DRIVER_OVERRIDE=zink LIBGL_ALWAYS_SOFTWARE=1 "$@" >/dev/null 2>&1
}

# Each of these scenes checks its own pixels.
for program in glmark2 glmark2-es2; do
    expect 0 exec --check -- $program --validate --off-screen -b build:use-vbo=false \
        -b texture:texture-filter=mipmap -b shading:shading=phong -b bump:bump-render=height \
        -b 'effect2d:kernel=0,1,0;1,-4,1;0,1,0;' -b desktop:effect=shadow:windows=4 \
        -b conditionals:fragment-steps=5:vertex-steps=0 \
        -b loop:fragment-steps=5:fragment-uniform=true:vertex-steps=5
    grep -q 'GL_RENDERER: *zink.*gcnsim' "$out" || fail 'it did not run on the simulator'
    [ "$(grep -c 'Validation: Success' "$out")" = 8 ] || fail 'a scene is wrong'
    expect_output "$program: no findings"
done

xz -dc "$SHARED/judges/openarena-frame.trace.xz" >frame.trace
mkdir lavapipe
on_lavapipe apitrace replay --headless -s lavapipe/ frame.trace
picture=$(basename "$(find lavapipe -name '*.png' | sort | tail -n 1)")
for options in '--check --target gfx900' '--target gfx803' '--target gfx1030' '--engine spirv'; do
    rm -rf gcnsim && mkdir gcnsim
    # shellcheck disable=SC2086 # several words
    expect 0 exec $options -- apitrace replay --headless -s gcnsim/ frame.trace
    error=$(compare -metric RMSE "gcnsim/$picture" "lavapipe/$picture" null: 2>&1 | tr -d '()' | cut -d' ' -f2)
    echo "OpenArena with $options: an RMSE of $error"
    awk "BEGIN { exit !($error < 0.01) }" || fail 'the frame is not the one that lavapipe draws'
done

# Direct3D 12.
expect 0 exec --check --frames 2 --png gears.png -- vkd3d-gears
expect_output 'vkd3d-gears: no findings'
[ "$(convert gears.png -fx 'r > 0.5 && g < 0.2' -format '%[fx:mean > 0.1]' info:)" = 1 ] ||
    fail 'there is no red gear'
