#!/bin/sh
# Lavapipe agrees with what our scenes expect of the script's keywords, and the engine is valid Vulkan.
set -eu
. tests/support/shell.sh
export ASAN_OPTIONS=detect_leaks=0 # the driver keeps memory to the end
vulkan='--engine=vulkan --device=llvmpipe'

# The layer reports among the JSON, which would then not parse.
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
expect 0 run $vulkan --json --threads 1 tests/scenes/script/*.amber \
    tests/scenes/spirv/input-attachment.amber tests/scenes/semantics/read-only-depth.amber
expect_json 'all(.[]; .expectations > 0 and .warnings == [] and .draw_ms < .compile_ms)'

expect 3 run $vulkan shaders/gallery/08a-missing-wait.fixed.amber
expect_error 'GCN code'
echo 'DEVICE_EXTENSION VK_NOBODY_nothing' >"$scratch/extension.amber"
expect 3 run $vulkan "$scratch/extension.amber"
expect_error 'lacks VK_NOBODY_nothing'
sed '/BIND BUFFER tight/d' tests/scenes/script/data.amber >"$scratch/unbound.amber"
expect 2 run $vulkan "$scratch/unbound.amber"
expect_error 'needs a binding AS storage at DESCRIPTOR_SET 0 BINDING 1'
unset VK_INSTANCE_LAYERS

export VK_ICD_FILENAMES="$scratch/none.json" VK_DRIVER_FILES="$scratch/none.json"
expect 3 run $vulkan tests/scenes/script/data.amber
expect_error 'needs a Vulkan 1.1 driver'
