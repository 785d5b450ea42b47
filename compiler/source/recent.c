/* Names from the SPIR-V registry that Debian's SPIRV-Tools is too old to know. With them a module
 * from a newer compiler is assembled, or refused by name, instead of being called invalid. */
#include <string.h>

#include "compiler/source/steps.h"

static const struct recent_word recent_words[] = {
    {SpvOpSource, "HERO_C", 8},
    {SpvOpSource, "NZSL", 9},
    {SpvOpSource, "WGSL", 10},
    {SpvOpSource, "Slang", 11},
    {SpvOpSource, "Zig", 12},
    {SpvOpSource, "Rust", 13},

    {SpvOpExecutionMode, "QuadDerivativesKHR", SPIRV_MODE_QUAD_DERIVATIVES},
    {SpvOpExecutionMode, "RequireFullQuadsKHR", SPIRV_MODE_REQUIRE_FULL_QUADS},
    {SpvOpExecutionMode, "MaximallyReconvergesKHR", SPIRV_MODE_MAXIMALLY_RECONVERGES},
    {SpvOpExecutionMode, "DerivativeGroupQuadsKHR", SpvExecutionModeDerivativeGroupQuadsNV},
    {SpvOpExecutionMode, "DerivativeGroupLinearKHR", SpvExecutionModeDerivativeGroupLinearNV},

    {SpvOpCapability, "TileImageColorReadAccessEXT", 4166},
    {SpvOpCapability, "TileImageDepthReadAccessEXT", 4167},
    {SpvOpCapability, "TileImageStencilReadAccessEXT", 4168},
    {SpvOpCapability, "TensorsARM", 4174},
    {SpvOpCapability, "Float8EXT", 4212},
    {SpvOpCapability, "UntypedPointersKHR", 4473},
    {SpvOpCapability, "TextureSampleWeightedQCOM", 4484},
    {SpvOpCapability, "TextureBoxFilterQCOM", 4485},
    {SpvOpCapability, "TextureBlockMatchQCOM", 4486},
    {SpvOpCapability, "ShaderEnqueueAMDX", 5067},
    {SpvOpCapability, "QuadControlKHR", SPIRV_CAPABILITY_QUAD_CONTROL},
    {SpvOpCapability, "BFloat16TypeKHR", 5116},
    {SpvOpCapability, "DescriptorHeapEXT", 5128},
    {SpvOpCapability, "ComputeDerivativeGroupQuadsKHR", SpvCapabilityComputeDerivativeGroupQuadsNV},
    {SpvOpCapability, "ComputeDerivativeGroupLinearKHR",
     SpvCapabilityComputeDerivativeGroupLinearNV},
    {SpvOpCapability, "RayTracingPositionFetchKHR", 5336},
    {SpvOpCapability, "RayQueryPositionFetchKHR", 5391},
    {SpvOpCapability, "CooperativeVectorNV", 5394},
    {SpvOpCapability, "AtomicFloat16VectorNV", 5404},
    {SpvOpCapability, "RawAccessChainsNV", 5414},
    {SpvOpCapability, "CooperativeMatrixKHR", 6022},
    {SpvOpCapability, "ReplicatedCompositesEXT", 6024},
    {SpvOpCapability, "FloatControls2", SPIRV_CAPABILITY_FLOAT_CONTROLS_2},
    {SpvOpCapability, "FMAKHR", 6030},
};

const struct recent_word *recent_word_named(uint32_t opcode, const char *name, size_t length)
{
    for (const struct recent_word *word = recent_words;
         word < recent_words + COUNT_OF(recent_words); word++)
        if (word->opcode == opcode && strlen(word->name) == length &&
            memcmp(word->name, name, length) == 0)
            return word;
    return NULL;
}

const char *recent_word_name(uint32_t opcode, uint32_t value)
{
    for (size_t i = 0; i < COUNT_OF(recent_words); i++)
        if (recent_words[i].opcode == opcode && recent_words[i].value == value)
            return recent_words[i].name;
    return NULL;
}
