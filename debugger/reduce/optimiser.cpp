extern "C" {
#include "debugger/reduce/optimiser.h"
}

#include <algorithm>
#include <cstdlib>
#include <spirv-tools/optimizer.hpp>

uint32_t *optimiser_run(const uint32_t *words, size_t *count, const char *const *flags)
{
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    optimizer.SetMessageConsumer(
        [](spv_message_level_t, const char *, const spv_position_t &, const char *) {});
    for (; *flags; flags++)
        if (!optimizer.RegisterPassFromFlag(*flags))
            return nullptr;
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> result;
    if (!optimizer.Run(words, *count, &result, options))
        return nullptr;
    auto *copy = static_cast<uint32_t *>(malloc(result.size() * sizeof *words));
    if (copy)
        std::copy(result.begin(), result.end(), copy);
    *count = result.size();
    return copy;
}
