#!/bin/sh
# The interpreter passes every scene under tests/scenes that is not machine code, and finds nothing
# undefined in them. Descriptors differ between targets, so it runs on three.
set -eu
. tests/support/shell.sh

scenes=$(grep -rLE '^SHADER .* GCN' --include='*.amber' tests/scenes || true)
for target in gfx803 gfx900 gfx1030; do
    # shellcheck disable=SC2086
    expect 0 run --json --engine spirv --target "$target" $scenes
    expect_json 'length > 30 and all(.warnings == [])'
done
