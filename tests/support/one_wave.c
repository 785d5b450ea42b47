/* Sets up what a lone wave needs around it. */
#include "tests/support/one_wave.h"

#include "isa/files/assembler.h"
#include "isa/state/registers.h"
#include "sim/memory/access.h"
#include "sim/wave/kernel/translate.h"

struct gcn_shader *one_wave_assemble(struct arena *arena, const char *target, const char *assembly)
{
    return gcn_assemble(arena, gcn_target_named(target), assembly,
                        arena_printf(arena, "%s\ns_endpgm\n", assembly));
}

struct one_wave *one_wave_create(struct arena *arena)
{
    struct one_wave *one = NEW(arena, struct one_wave);
    wave_init(&one->wave);
    one->wave.memory = NEW(arena, struct gpu_memory);
    one->wave.memory_unit = NEW(arena, struct memory_unit);
    one->wave.lds = one->lds;
    one->wave.lds_size = sizeof one->lds;
    return one;
}

void one_wave_start(struct arena *arena, struct one_wave *one, struct gcn_shader *shader,
                    uint32_t mode, enum wave_engine engine)
{
    wave_grant_unstated(shader, &(struct shader_registers){0});
    register_set(&shader->registers, RSRC1_FLOAT_MODE, bit_field(mode, 0, 8));
    register_set(&shader->registers, RSRC1_DX10_CLAMP, (mode & MODE_DX10_CLAMP) != 0);
    register_set(&shader->registers, RSRC1_IEEE_MODE, (mode & MODE_IEEE) != 0);
    const enum simd_path path = engine == STEPPED_PORTABLE || engine == RUN_JOINED_PORTABLE
                                    ? SIMD_PATH_PORTABLE
                                    : fastest_simd_path();
    one->engine = engine;
    one->program = wave_program_create(arena, shader, ONE_WAVE_ADDRESS, path);
    if (engine >= RUN_TRANSLATED)
        assert_true(translate_program(
            one->program, engine == STEPPED_TRANSLATED ? BY_INSTRUCTION : BY_BLOCK, NULL));
    memset(one->lds, 0, sizeof one->lds);
    wave_start(&one->wave, one->program, GCN_VGPR_COUNT);
}

enum wave_status one_wave_finish(struct one_wave *one)
{
    const bool steps = one->engine == STEPPED_PORTABLE || one->engine == STEPPED_TRANSLATED;
    enum wave_status status;
    do
        status = (steps ? wave_step : wave_run)(&one->wave, ONE_WAVE_LIMIT);
    while (status == WAVE_RUNNING || status == WAVE_AT_BARRIER);
    wave_program_release(one->program);
    return status;
}
