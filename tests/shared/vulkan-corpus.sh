#!/bin/sh
# --engine vulkan passes each graphics and compute file that passes under Amber on lavapipe.
set -eu
cd "$SHARED/corpus/amber"
awk -F '\t' '$1 !~ /^extended/ && $4 == "pass" { print $1 }' MANIFEST.tsv |
    xargs -n 20 -P "$(nproc)" "$GCNSIM" run --engine vulkan --device llvmpipe 2>&1 |
    awk '/: ok, / { passed++; next } { print; failed = 1 }
        END { print passed + 0 " pass on lavapipe"; exit failed || passed != 209 }'
