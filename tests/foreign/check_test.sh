#!/bin/sh
# What ACO and LLVM make of correct shaders renders like our code, and has no findings.
set -eu
. tests/support/shell.sh
. tests/foreign/twins.sh
require_mesa_22
cp tests/foreign/correct/* "$scratch"
cd "$scratch"

shaders=$(basename -s .frag ./*.frag)
{
    scene_head
    for name in $shaders; do
        glslangValidator -V --target-env vulkan1.1 "$name.frag" -o "$name.spv" >/dev/null
        scene_twins "$name" "$name.frag"
    done
} >scene.amber

# TARGET FAMILY [--llvm]
compare() {
    target=$1
    shift
    replacements=
    for name in $shaders; do
        radv --color rgba32f --depth "$@" "$name.spv" >"$name.lst"
        replacements="$replacements --shader $name=$name.lst"
    done
    for command in run check; do
        # shellcheck disable=SC2086 # the list is meant to split
        expect 0 $command scene.amber --target "$target" $replacements
    done
}

compare gfx803 polaris10
compare gfx900 vega10
compare gfx1030 navi21
compare gfx900 --llvm vega10
compare gfx1010 --llvm navi10
