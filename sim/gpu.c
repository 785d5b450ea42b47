/* The GPU's entry points. Each runs its command under a guard; sim/pipeline/ does the work. */
#include "sim/gpu.h"

#include <stdlib.h>

#include "sim/pipeline/machine.h"

/* Well under a second of the host's time for a wave that has hung. */
enum { DEFAULT_MAX_INSTRUCTIONS = 1 << 26 };

struct gpu *gpu_create(const struct gpu_config *config, struct diag *diag)
{
    struct gpu *gpu = calloc(1, sizeof *gpu);
    struct pool *pool = pool_create(config->threads);
    struct worker *workers =
        pool ? aligned_alloc(_Alignof(struct worker), pool_workers(pool) * sizeof *workers) : NULL;
    if (!gpu || !workers) {
        free(gpu);
        free(workers);
        pool_destroy(pool);
        diag_fail(diag, STATUS_BAD_INPUT, "out of memory for the GPU");
        return NULL;
    }
    gpu->config = *config;
    if (!config->max_instructions)
        gpu->config.max_instructions = DEFAULT_MAX_INSTRUCTIONS;
    gpu->pool = pool;
    gpu->workers = workers;
    gpu->arena.diag = gpu->for_command.diag = &gpu->diag;
    for (uint32_t i = 0; i < pool_workers(pool); i++) {
        workers[i] = (struct worker){.gpu = gpu, .index = i};
        workers[i].lasting.diag = workers[i].for_batch.diag = &workers[i].diag;
    }
    return gpu;
}

static void wait_for_threads(void *gpu)
{
    finish_tasks(gpu);
}

void gpu_destroy(struct gpu *gpu)
{
    if (!gpu)
        return;
    diag_guard(&gpu->diag, wait_for_threads, gpu);
    for (uint32_t i = 0; i < gpu_thread_count(gpu); i++) {
        arena_release(&gpu->workers[i].lasting);
        arena_release(&gpu->workers[i].for_batch);
    }
    FOR_EACH (shader, gpu->shaders)
        wave_program_release((*shader)->program);
    release_journals(gpu);
    arena_release(&gpu->arena);
    pool_destroy(gpu->pool);
    for (uint32_t i = 0; i < COUNT_OF(gpu->batches); i++)
        free(gpu->batches[i].storage);
    free(gpu->workers);
    free(gpu);
}

uint32_t gpu_thread_count(const struct gpu *gpu)
{
    return pool_workers(gpu->pool);
}

void gpu_set_hooks(struct gpu *gpu, const struct gpu_hooks *hooks)
{
    gpu->hooks = hooks ? *hooks : (struct gpu_hooks){0};
}

static uint32_t scratch_per_wave(const struct shader_registers *registers)
{
    return register_get(registers, RSRC2_SCRATCH_EN)
               ? register_get(registers, TMPRING_WAVESIZE) * SCRATCH_SIZE_UNIT
               : 0;
}

uint64_t gpu_scratch_bytes(const struct gpu *gpu, const struct shader_registers *registers)
{
    const uint32_t slots =
        MAX(gpu->hooks.scheduler.slots, gpu_thread_count(gpu) * MAX_WORKGROUP_WAVES);
    return (uint64_t)slots * scratch_per_wave(registers);
}

static uint32_t input_vgprs_of(enum shader_stage stage, const struct shader_registers *registers)
{
    switch (stage) {
    case STAGE_VERTEX: return register_get(registers, RSRC1_VGPR_COMP_CNT) + 1;
    case STAGE_FRAGMENT: return ps_input_vgpr(registers->spi_ps_input_addr, PS_INPUT_COUNT);
    default: return MIN(register_get(registers, RSRC2_TIDIG_COMP_CNT) + 1, 3);
    }
}

static bool must_export(const struct gcn_target *target, const struct gpu_shader_info *info)
{
    if (info->stage != STAGE_FRAGMENT)
        return info->stage == STAGE_VERTEX;
    return launch_rules_of(target)->pixel_waves_must_export ||
           info->registers.spi_shader_col_format || info->registers.spi_shader_z_format;
}

static void check_pixel_inputs(struct diag *diag, const struct shader_registers *registers)
{
    const uint32_t enabled = bit_field(registers->spi_ps_input_ena, 0, PS_INPUT_COUNT);
    if (enabled & ~registers->spi_ps_input_addr)
        diag_throw(diag, STATUS_BAD_INPUT,
                   "SPI_PS_INPUT_ENA enables %s, for which SPI_PS_INPUT_ADDR leaves no room",
                   ps_input_name(lowest_bit(enabled & ~registers->spi_ps_input_addr)));
}

static void load_shader(struct gpu *gpu, const struct gpu_shader_info *info)
{
    const struct gcn_target *target = gpu->config.target;
    const struct shader_registers *registers = &info->registers;
    const uint8_t *bytes =
        gpu_memory_translate(gpu->config.memory, info->address, info->code_bytes);
    if (!bytes)
        diag_throw(&gpu->diag, STATUS_GPU_FAULT, "the shader's code is not in the GPU's memory");
    if (info->stage == STAGE_FRAGMENT)
        check_pixel_inputs(&gpu->diag, registers);

    const struct gcn_shader code = {
        .target = target,
        .stage = info->stage,
        .words = arena_copy(&gpu->arena, bytes, info->code_bytes),
        .word_count = info->code_bytes / 4,
        .code_words = info->code_bytes / 4,
        .registers = *registers,
    };
    struct gpu_shader *shader = NEW(&gpu->arena, struct gpu_shader);
    PUSH(&gpu->arena, gpu->shaders, shader);
    *shader = (struct gpu_shader){
        .info = *info,
        .program = wave_program_create(&gpu->arena, &code, info->address, gpu->config.simd_path),
        .sgprs = system_sgprs_of(target, info->stage, registers),
        .user_sgpr_count = user_sgpr_count(target, registers),
        .input_vgprs = input_vgprs_of(info->stage, registers),
        .scratch_bytes = scratch_per_wave(registers),
        .must_export = must_export(target, info),
    };
    shader->writes_memory = wave_program_writes_memory(shader->program);
}

enum command_kind { LOAD_SHADER, CLEAR, DRAW, DISPATCH, RESOLVE, FINISH };

struct command {
    struct gpu *gpu;
    enum command_kind kind;
    const void *argument;
};

static void execute(void *context)
{
    const struct command *command = context;
    switch (command->kind) {
    case LOAD_SHADER: load_shader(command->gpu, command->argument); break;
    case CLEAR: run_clear(command->gpu, command->argument); break;
    case DRAW: queue_draw(command->gpu, command->argument); break;
    case DISPATCH: run_dispatch(command->gpu, command->argument); break;
    case RESOLVE: run_resolve(command->gpu, command->argument); break;
    case FINISH: run_batch(command->gpu); break;
    }
}

static bool run_command(struct diag *diag, struct command command)
{
    struct gpu *gpu = command.gpu;
    gpu->has_fault = false;
    const bool succeeded = diag_guard(&gpu->diag, execute, &command);
    arena_release(&gpu->for_command);
    if (succeeded)
        return true;
    diag_guard(&gpu->diag, wait_for_threads, gpu);
    if (gpu->hooks.scheduler.abandon)
        gpu->hooks.scheduler.abandon(gpu->hooks.scheduler.context);
    empty_batch(gpu);
    diag_fail(diag, gpu->diag.status, "%s", gpu->diag.message);
    diag_clear(&gpu->diag);
    return false;
}

const struct gpu_shader *gpu_load_shader(struct gpu *gpu, struct diag *diag,
                                         const struct gpu_shader_info *info)
{
    return run_command(diag, (struct command){gpu, LOAD_SHADER, info}) ? LAST(gpu->shaders) : NULL;
}

bool gpu_clear(struct gpu *gpu, struct diag *diag, const struct gpu_clear *clear)
{
    return run_command(diag, (struct command){gpu, CLEAR, clear});
}

bool gpu_draw(struct gpu *gpu, struct diag *diag, const struct gpu_draw *draw)
{
    return run_command(diag, (struct command){gpu, DRAW, draw});
}

bool gpu_dispatch(struct gpu *gpu, struct diag *diag, const struct gpu_dispatch *dispatch)
{
    return run_command(diag, (struct command){gpu, DISPATCH, dispatch});
}

bool gpu_resolve(struct gpu *gpu, struct diag *diag, const struct gpu_resolve *resolve)
{
    return run_command(diag, (struct command){gpu, RESOLVE, resolve});
}

bool gpu_finish(struct gpu *gpu, struct diag *diag)
{
    return run_command(diag, (struct command){gpu, FINISH, NULL});
}

const struct wave_id *gpu_fault_of(const struct gpu *gpu)
{
    return gpu->has_fault ? &gpu->fault : NULL;
}

struct gpu_counters gpu_counters_of(const struct gpu *gpu)
{
    struct gpu_counters total = {0};
    for (uint32_t i = 0; i < gpu_thread_count(gpu); i++) {
        const struct gpu_counters *counters = &gpu->workers[i].counters;
        total.wave_instructions += counters->wave_instructions;
        for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
            total.waves[stage] += counters->waves[stage];
        total.primitives += counters->primitives;
        total.quads += counters->quads;
        total.live_lanes += counters->live_lanes;
        total.early_rejects += counters->early_rejects;
        total.samples_passed += counters->samples_passed;
    }
    return total;
}

void gpu_reset_counters(struct gpu *gpu)
{
    for (uint32_t i = 0; i < gpu_thread_count(gpu); i++)
        gpu->workers[i].counters = (struct gpu_counters){0};
}
