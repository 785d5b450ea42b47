#!/bin/sh
# Fragment shaders finished by a linked epilogue render what they render with their own exports,
# and leaving out whole quad mode breaks the scene that needs it.
set -eu
scenes=tests/scenes/select

for target in gfx803 gfx900 gfx1010 gfx1030; do
    "$GCNSIM" run --target "$target" --color-exports epilogue \
        $scenes/exports.amber $scenes/kills.amber $scenes/vertex-order.amber >/dev/null
done

status=0
"$GCNSIM" run --whole-quads never $scenes/kills.amber >/dev/null || status=$?
test "$status" = 1
