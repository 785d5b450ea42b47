#!/bin/sh
# Other people's programs run, and the validation layer has nothing to say of them or of the example.
set -eu
. tests/support/shell.sh
. tests/support/display.sh
start_display
allow_other_programs

expect 0 exec -- vulkaninfo
grep -q 'deviceName *= .*gcnsim' "$out" || fail 'the device is not ours'
expect_output VK_KHR_xlib_surface

expect 0 exec -- glxinfo -B
grep -q 'renderer string: zink.*gcnsim' "$out" || fail 'OpenGL does not reach the simulator'
expect 0 exec --check --frames 3 --png "$scratch/gears.png" -- glxgears
expect_output 'glxgears: no findings'
! grep depth_clip_enable "$err" || fail 'Zink warns of wrong pictures'
for gear in 'r > 0.5 && g < 0.2 && b < 0.2' 'g > 0.5 && r < 0.2' 'b > 0.5 && r < 0.3'; do
    [ "$(convert "$scratch/gears.png" -sample 25% -fx "$gear" -format '%[fx:mean > 0.03]' info:)" = 1 ] ||
        fail "no gear has $gear"
done

# Zink's SPIR-V can be taken out as text, and given back.
expect 0 exec --frames 1 --save-shaders "$scratch/shaders" -- glxgears
shader=$(basename "$(find "$scratch/shaders" -name 'vert-*' | head -n 1)" .spv)
spirv-dis "$scratch/shaders/$shader.spv" -o "$scratch/edited.spvasm"
expect 0 exec --frames 1 --shader "$shader=$scratch/edited.spvasm" -- glxgears

export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
for program in "$example --frames 3" 'vkcube --c 20'; do
    # shellcheck disable=SC2086 # a program and its arguments
    VK_LOADER_DEBUG=layer expect 0 exec --png "$scratch/frame.png" -- $program
    grep -q 'Insert instance layer.*VK_LAYER_KHRONOS_validation' "$err" || fail 'the layer is missing'
    ! grep -E 'Validation (Error|Warning)|^gcnsim' "$out" "$err" || fail 'there are complaints'
    [ "$(convert "$scratch/frame.png" -format %k info:)" -gt 100 ] || fail 'the frame is blank'
done
