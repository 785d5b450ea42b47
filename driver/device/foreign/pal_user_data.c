/* PAL's codes for what a user SGPR holds, from UserDataMapping in its palPipelineAbi.h. */
#include "driver/device/foreign/inference.h"

/* Those that we cannot supply do no harm as long as the code does not read them. */
static const struct pal_code {
    uint32_t code;
    enum user_sgpr_kind kind; /* USER_SGPR_UNUSED for those */
    const char *name;
} pal_codes[] = {
    {0x10000000, USER_SGPR_SCRATCH_TABLE, "GlobalTable"},
    {0x10000001, USER_SGPR_UNUSED, "PerShaderTable"},
    {0x10000002, USER_SGPR_UNUSED, "SpillTable"},
    {0x10000003, USER_SGPR_BASE_VERTEX, "BaseVertex"},
    {0x10000004, USER_SGPR_BASE_INSTANCE, "BaseInstance"},
    {0x10000005, USER_SGPR_DRAW_INDEX, "DrawIndex"},
    {0x10000006, USER_SGPR_WORKGROUP_TABLE, "Workgroup"},
    {0x10000007, USER_SGPR_UNUSED, "GdsRange"},
    {0x10000008, USER_SGPR_UNUSED, "BaseIndex"},
    {0x10000009, USER_SGPR_UNUSED, "Log2IndexSize"},
    {0x1000000a, USER_SGPR_UNUSED, "EsGsLdsSize"},
    {0x1000000b, USER_SGPR_VIEW_INDEX, "ViewId"},
    {0x1000000c, USER_SGPR_UNUSED, "StreamOutTable"},
    {0x1000000d, USER_SGPR_UNUSED, "PerShaderPerfData"},
    {0x1000000f, USER_SGPR_VERTEX_BUFFERS, "VertexBufferTable"},
    {0x10000010, USER_SGPR_UNUSED, "UavExportTable"},
    {0x10000011, USER_SGPR_UNUSED, "NggCullingData"},
    {0x10000012, USER_SGPR_UNUSED, "MeshTaskDispatchDims"},
    {0x10000013, USER_SGPR_UNUSED, "MeshTaskRingIndex"},
    {0x10000014, USER_SGPR_UNUSED, "MeshPipeStatsBuf"},
    {0x10000016, USER_SGPR_UNUSED, "StreamOutControlBuf"},
    {0x10000017, USER_SGPR_UNUSED, "EnPrimsNeededCnt"},
    {0x10000018, USER_SGPR_UNUSED, "SampleInfo"},
    {0x10000020, USER_SGPR_UNUSED, "ColorExportAddr"},
    {0x10000022, USER_SGPR_UNUSED, "DynamicDualSrcBlendInfo"},
    {0x10000023, USER_SGPR_UNUSED, "CompositeData"},
    {PAL_NOT_MAPPED, USER_SGPR_UNUSED, "NotMapped"},
};

bool is_pal_client_entry(const struct inference *inference, uint32_t sgpr)
{
    return (inference->draft->pal_user_data_mask >> sgpr & 1) &&
           inference->draft->pal_user_data[sgpr] < pal_codes[0].code;
}

/* Our table has the two scratch descriptors, and none of the rings or sample positions. */
static void check_global_table(const struct inference *inference, uint32_t sgpr)
{
    enum { SCRATCH_DESCRIPTOR_BYTES = 32 };
    FOR_EACH (load, inference->code.loads)
        if (load->pointer == sgpr && load->offset + 4 * load->dwords > SCRATCH_DESCRIPTOR_BYTES)
            give_up(inference, STATUS_UNSUPPORTED,
                    "the code reads offset 0x%x of PAL's GlobalTable, of which only the scratch "
                    "descriptors are supported",
                    load->offset);
}

bool take_pal_user_data(const struct inference *inference, uint32_t sgpr, struct user_sgpr *result)
{
    if (!(inference->draft->pal_user_data_mask >> sgpr & 1) || is_pal_client_entry(inference, sgpr))
        return false;
    const uint32_t code = inference->draft->pal_user_data[sgpr];
    const struct pal_code *known = pal_codes;
    while (known < pal_codes + COUNT_OF(pal_codes) && known->code != code)
        known++;
    if (known == pal_codes + COUNT_OF(pal_codes))
        give_up(inference, STATUS_UNSUPPORTED,
                "PAL's user data code 0x%x, in s%u, is not supported", code, sgpr);
    if (known->kind == USER_SGPR_UNUSED && (inference->code.read_sgprs >> sgpr & 1))
        give_up(inference, STATUS_UNSUPPORTED,
                "the code reads PAL's user data %s (0x%x) from s%u, which is not supported",
                known->name, code, sgpr);
    if (known->kind == USER_SGPR_SCRATCH_TABLE)
        check_global_table(inference, sgpr);
    *result = (struct user_sgpr){.kind = known->kind};
    return true;
}
