#!/bin/sh
# Through gcnsim's own driver, and under the validation layer, --engine vulkan passes the reference
# scenes and the corpus. A discard does the same harm there as on the simulator itself.
set -eu
. tests/support/shell.sh
. tests/support/validated.sh
VK_ICD_FILENAMES=$(dirname "$GCNSIM")/gcnsim_icd.json
export VK_ICD_FILENAMES VK_DRIVER_FILES="$VK_ICD_FILENAMES"

find "$SHARED/scenes" "$SHARED/corpus/amber" -name '*.amber' ! -name kill-derivative.amber | sort |
    run_validated '64 samples|SPIR-V 1[.]6' --device gcnsim

expect 1 run --engine vulkan "$SHARED/scenes/kill-derivative.amber"
expect_output 'FAILED 2 of 4 expectations'
export GCNSIM_OPTIONS='--kill demote'
expect 0 run --engine vulkan "$SHARED/scenes/kill-derivative.amber"
