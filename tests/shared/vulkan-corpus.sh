#!/bin/sh
# On lavapipe, --engine vulkan passes the reference scenes and the corpus under the validation layer,
# with its checks of synchronisation. A file may be refused only for what lavapipe 22.3 lacks.
set -eu
. tests/support/validated.sh
lacks='depthClampZeroOne|shaderDenormPreserveFloat16|with [28] samples|64 samples'
lacks="$lacks|subgroup_uniform_control_flow|early_and_late_fragment_tests"
lacks="$lacks|workgroup_memory_explicit_layout|fragment_shader_barycentric"

# Left out: files that the layer finds valid, and on which lavapipe's own compiler crashes.
find "$SHARED/scenes" "$SHARED/corpus/amber" -name '*.amber' | sort |
    grep -vE 'ldexp_.*_(int|i)(8|16|64)|helper_invocation_volatile_mem_model' |
    run_validated "$lacks" --device llvmpipe
