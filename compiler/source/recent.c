/* Names from the SPIR-V registry that Debian's SPIRV-Tools is too old to know. With them a module
 * from a newer compiler is assembled, or refused by name, instead of being called invalid. */
#include <string.h>

#include "compiler/source/steps.h"

static const struct recent_word recent_words[] = {
    {SpvOpSource, 8, "HERO_C"},
    {SpvOpSource, 9, "NZSL"},
    {SpvOpSource, 10, "WGSL"},
    {SpvOpSource, 11, "Slang"},
    {SpvOpSource, 12, "Zig"},
    {SpvOpSource, 13, "Rust"},

    {SpvOpExecutionMode, SPIRV_MODE_QUAD_DERIVATIVES, "QuadDerivativesKHR"},
    {SpvOpExecutionMode, SPIRV_MODE_REQUIRE_FULL_QUADS, "RequireFullQuadsKHR"},
    {SpvOpExecutionMode, SPIRV_MODE_MAXIMALLY_RECONVERGES, "MaximallyReconvergesKHR"},
    {SpvOpExecutionMode, SpvExecutionModeDerivativeGroupQuadsNV, "DerivativeGroupQuadsKHR"},
    {SpvOpExecutionMode, SpvExecutionModeDerivativeGroupLinearNV, "DerivativeGroupLinearKHR"},

    {SpvOpCapability, 4166, "TileImageColorReadAccessEXT"},
    {SpvOpCapability, 4167, "TileImageDepthReadAccessEXT"},
    {SpvOpCapability, 4168, "TileImageStencilReadAccessEXT"},
    {SpvOpCapability, 4174, "TensorsARM"},
    {SpvOpCapability, 4212, "Float8EXT"},
    {SpvOpCapability, 4473, "UntypedPointersKHR"},
    {SpvOpCapability, 4484, "TextureSampleWeightedQCOM"},
    {SpvOpCapability, 4485, "TextureBoxFilterQCOM"},
    {SpvOpCapability, 4486, "TextureBlockMatchQCOM"},
    {SpvOpCapability, 5067, "ShaderEnqueueAMDX"},
    {SpvOpCapability, SPIRV_CAPABILITY_QUAD_CONTROL, "QuadControlKHR"},
    {SpvOpCapability, 5116, "BFloat16TypeKHR"},
    {SpvOpCapability, 5128, "DescriptorHeapEXT"},
    {SpvOpCapability, SpvCapabilityComputeDerivativeGroupQuadsNV, "ComputeDerivativeGroupQuadsKHR"},
    {SpvOpCapability, SpvCapabilityComputeDerivativeGroupLinearNV,
     "ComputeDerivativeGroupLinearKHR"},
    {SpvOpCapability, 5336, "RayTracingPositionFetchKHR"},
    {SpvOpCapability, 5391, "RayQueryPositionFetchKHR"},
    {SpvOpCapability, 5394, "CooperativeVectorNV"},
    {SpvOpCapability, 5404, "AtomicFloat16VectorNV"},
    {SpvOpCapability, 5414, "RawAccessChainsNV"},
    {SpvOpCapability, 6022, "CooperativeMatrixKHR"},
    {SpvOpCapability, 6024, "ReplicatedCompositesEXT"},
    {SpvOpCapability, SPIRV_CAPABILITY_FLOAT_CONTROLS_2, "FloatControls2"},
    {SpvOpCapability, 6030, "FMAKHR"},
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
