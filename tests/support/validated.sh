# For test scripts that run scenes on --engine vulkan under the validation layer.
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT

# run_validated REFUSALS OPTION...: runs the scenes that standard input lists. Each must pass, or be
# unsupported with a message that matches REFUSALS. Anything else that is printed is a failure.
run_validated() {
    refusals=$1
    shift
    vulkaninfo --summary 2>/dev/null | grep -q "$VK_INSTANCE_LAYERS" || {
        echo 'the validation layer is not installed'
        return 1
    }
    scenes=$(cat)
    echo "$scenes" | xargs -d '\n' -n 20 -P "$(nproc)" "$GCNSIM" run --engine vulkan "$@" 2>&1 |
        awk -v refusals="unsupported: .*($refusals)" -v listed="$(echo "$scenes" | wc -l)" '
            /: ok, / { passed++; next }
            $0 ~ refusals { refused++; next }
            { print; failed = 1 }
            END {
                print passed + 0 " pass and " refused + 0 " are refused, of " listed
                exit failed || !passed || passed + refused != listed
            }'
}
