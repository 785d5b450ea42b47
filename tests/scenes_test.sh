#!/bin/sh
# Every scene under tests/scenes passes on every target, and with no warning.
set -eu
log=$(mktemp)
trap 'rm -f "$log"' EXIT

for target in gfx803 gfx900 gfx1010 gfx1030; do
    if ! find tests/scenes -name '*.amber' -exec "$GCNSIM" run --validate --target "$target" {} + >"$log" 2>&1 ||
        grep -q ': warning: ' "$log"; then
        echo "On $target:"
        grep -v ': ok, ' "$log"
        exit 1
    fi
done
