/* What starting and retiring a wave has in common for all stages. */
#include <stdio.h>

#include "sim/pipeline/machine.h"
#include "sim/pipeline/ngg.h"
#include "sim/pipeline/stage_group.h"

void launch_prepare(struct launch *launch, struct worker *worker, const struct draw_plan *plan,
                    const struct stage_binding *binding, uint32_t group)
{
    const enum shader_stage stage = binding->shader ? binding->shader->info.stage : STAGE_FRAGMENT;
    launch->id = (struct wave_id){plan->draw.id, stage, group, 0};
    launch->exec = 0;
    launch->binding = binding;
    launch->shader = launch->binding->shader;
    launch->draw = &plan->draw;
    launch->dispatch = NULL;
    launch->worker = worker;
    launch->plan = plan;
    if (stage == STAGE_FRAGMENT && launch->shader)
        launch->pixel.max_quads = shader_wave_size(launch->shader) / 4;
}

uint32_t launch_lds_bytes(const struct launch *launch)
{
    const struct shader_registers *registers = &launch->shader->info.registers;
    const uint32_t attributes = MIN(register_get(registers, PS_IN_NUM_INTERP), MAX_PARAMETERS);
    switch (launch->id.stage) {
    case STAGE_FRAGMENT:
        return extra_lds_bytes(registers) +
               attributes * launch->pixel.primitive_count * WAVE_PARAMETER_BYTES;
    case STAGE_COMPUTE:
        return MIN(register_get(registers, RSRC2_LDS_SIZE) * LDS_SIZE_UNIT, MAX_LDS_BYTES);
    default:
        return launch->vertex.stage_group ? launch->vertex.stage_group->first->shader->lds_bytes
                                          : launch->shader->lds_bytes;
    }
}

void fill_fresh(uint8_t *memory, uint32_t bytes)
{
    for (uint32_t offset = 0; offset < bytes; offset += sizeof(quad_i32))
        quad_write(memory + offset, quad_splat(WAVE_FRESH_BITS));
}

/* What another wave left in scratch memory would depend on the threads. Threads may be running
 * shaders of different sizes, so each has a fixed share of the buffer. */
static void start_scratch(const struct launch *launch, struct wave *wave, uint32_t slot)
{
    const struct gpu_shader *shader = launch->shader;
    const struct worker *worker = launch->worker;
    const uint64_t address = launch->binding->scratch_address;
    const uint32_t unit = shader->target->scratch_unit;
    const uint32_t share =
        gpu_memory_span(wave->memory, address).size / gpu_thread_count(worker->gpu) / unit * unit;
    const uint32_t offset = worker->index * share + slot * shader->scratch_bytes;
    if (shader->target->presets_flat_scratch)
        memcpy(wave->state.flat_scratch, &(uint64_t){address + offset}, sizeof(uint64_t));
    else
        wave->state.sgpr[shader->sgprs.scratch_offset] = offset;
    uint8_t *scratch = gpu_memory_translate(wave->memory, address + offset, shader->scratch_bytes);
    if (address && scratch)
        fill_fresh(scratch, shader->scratch_bytes);
}

void launch_start(const struct launch *launch, struct wave *wave, uint8_t *lds, uint32_t slot)
{
    const struct gpu_shader *shader = launch->shader;
    const struct gpu_config *config = &launch->worker->gpu->config;
    wave->memory = config->memory;
    wave->border_table = launch->binding->border_table;
    wave->lds = lds;
    wave->lds_size = launch_lds_bytes(launch);
    wave_start(wave, shader->program, shader->input_vgprs);
    wave_set_exec(wave, launch->exec);
    memcpy(wave->state.sgpr, launch->binding->user_sgprs,
           shader->user_sgpr_count * sizeof(uint32_t));
    if (register_get(&shader->info.registers, RSRC2_SCRATCH_EN))
        start_scratch(launch, wave, slot);
    switch (launch->id.stage) {
    case STAGE_FRAGMENT: SIMD_SELECT(config->simd_path, start_pixel_wave)(launch, wave); break;
    case STAGE_COMPUTE: start_compute_wave(launch, wave); break;
    default:
        if (launch->vertex.stage_group)
            start_group_wave(launch, wave);
        else if (shader->is_ngg)
            ngg_start_wave(launch, wave);
        else
            load_vertex_inputs(launch, wave, 0);
    }
}

const struct line_entry *shader_line_at(const struct gpu_shader *shader, uint32_t pc)
{
    uint32_t low = 0, high = shader->info.line_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (shader->info.lines[middle].offset <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &shader->info.lines[low - 1] : NULL;
}

static void name_the_wave(const struct launch *launch, struct diag *diag)
{
    const struct wave_id *id = &launch->id;
    if (id->stage == STAGE_VERTEX) {
        diag_prefix(diag, "vertex wave %u.%u, from vertex %u: ", id->group, id->number,
                    launch->vertex.first->index);
    } else if (stage_precedes_rasteriser(id->stage)) {
        diag_prefix(diag, "%s wave %u.%u: ", shader_stage_names[id->stage], id->group, id->number);
    } else if (id->stage == STAGE_FRAGMENT) {
        const uint32_t lane = lowest_bit(launch->exec);
        diag_prefix(diag, "pixel wave %u.%u, at pixel %u,%u: ", id->group, id->number,
                    x_of_lane(&launch->pixel, lane), y_of_lane(&launch->pixel, lane));
    } else {
        const uint32_t *group = launch->compute.workgroup;
        diag_prefix(diag, "compute wave %u.%u, in workgroup %u,%u,%u: ", id->group, id->number,
                    group[0], group[1], group[2]);
    }
}

/* `line` is where in the source the wave stopped, or null. */
static _Noreturn void throw_from_wave(const struct launch *launch, const struct line_entry *line)
{
    struct worker *worker = launch->worker;
    const struct gpu_shader_info *info = &launch->shader->info;
    name_the_wave(launch, &worker->diag);
    if (line && line->line && info->source_name)
        diag_prefix(&worker->diag, "%s:%u: ", info->source_name, line->line);
    else if (info->name)
        diag_prefix(&worker->diag, "shader %s: ", info->name);
    worker->has_fault = true;
    worker->fault = launch->id;
    diag_rethrow(&worker->diag);
}

void launch_fail(const struct launch *launch, enum status status, const char *format, ...)
{
    char reason[WAVE_REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    diag_fail(launch_diag(launch), status, "%s", reason);
    throw_from_wave(launch, NULL);
}

static const char *proper_ending(const struct gpu_shader_info *info)
{
    return is_first_part(info->stage, &info->registers) ? "a jump to its second part"
           : info->stage == STAGE_GEOMETRY              ? "the message GS_DONE"
                                                        : "an export marked done";
}

static _Noreturn void fail(const struct launch *launch, const struct wave *wave)
{
    if (wave->state.status == WAVE_ENDED)
        diag_fail(launch_diag(launch), STATUS_GPU_FAULT,
                  "it ended without %s, so the GPU would wait for ever",
                  proper_ending(&launch->shader->info));
    else
        wave_report(wave, launch_diag(launch));
    throw_from_wave(launch, shader_line_at(launch->shader, wave->state.pc));
}

static void retire_before_rasteriser(const struct launch *launch, const struct wave *wave)
{
    if (launch->id.stage == STAGE_VERTEX || launch->id.stage == STAGE_TESS_EVALUATION)
        launch->worker->counters.invocations[launch->id.stage] += launch->vertex.vertices;
    if (launch->vertex.stage_group)
        retire_group_wave(launch, wave);
    else if (launch->shader->is_ngg)
        ngg_retire_wave(launch, wave);
    else
        retire_vertex_wave(launch, wave);
}

void launch_retire(const struct launch *launch, struct wave *wave)
{
    struct worker *worker = launch->worker;
    const bool only_stores = launch->id.stage == STAGE_COPY && launch_stream(launch);
    if (wave->state.status != WAVE_ENDED ||
        (launch->shader->must_export && !wave->exports.done && !only_stores))
        fail(launch, wave);
    worker->counters.wave_instructions += wave->state.instructions;
    worker->counters.waves[launch->id.stage]++;
    if (launch->id.stage == STAGE_FRAGMENT)
        SIMD_SELECT(worker->gpu->config.simd_path, retire_pixel_wave)(launch, wave);
    else if (launch->id.stage != STAGE_COMPUTE && !only_stores)
        retire_before_rasteriser(launch, wave);
}

/* A wave keeps its watches while it waits at a barrier. Returns a bit for each that it has. */
static uint32_t find_watches(const struct launch *launch, struct wave *wave, void ***watches)
{
    struct worker *worker = launch->worker;
    uint32_t index = 0, watching = 0;
    while (worker->waves[index] != wave)
        index++;
    *watches = worker->watches[index];
    FOR_EACH_BIT (i, worker->gpu->wave_observers) {
        const struct gpu_observer *observer = &worker->gpu->hooks.observers[i];
        if (wave->state.instructions == 0)
            (*watches)[i] = observer->wave_started(observer->context, launch, wave);
        watching |= (uint32_t)((*watches)[i] != NULL) << i;
    }
    return watching;
}

static void step_observed(const struct gpu_observer *observers, void **watches, uint32_t watching,
                          struct wave *wave, uint64_t limit)
{
    do {
        FOR_EACH_BIT (i, watching)
            observers[i].before_instruction(watches[i]);
        wave_step(wave, limit);
        FOR_EACH_BIT (i, watching)
            observers[i].after_instruction(watches[i]);
    } while (wave->state.status == WAVE_RUNNING);
}

static void run_observed(const struct launch *launch, struct wave *wave, uint64_t limit)
{
    const struct gpu_observer *observers = launch->worker->gpu->hooks.observers;
    void **watches;
    const uint32_t watching = find_watches(launch, wave, &watches);
    if (!watching)
        wave_run(wave, limit);
    else if (count_bits(watching) == 1 && observers[lowest_bit(watching)].run_alone)
        observers[lowest_bit(watching)].run_alone(watches[lowest_bit(watching)], limit);
    else
        step_observed(observers, watches, watching, wave, limit);
    FOR_EACH_BIT (i, wave->state.status == WAVE_AT_BARRIER ? 0 : watching)
        observers[i].wave_ended(watches[i]);
}

void launch_run(const struct launch *launch, struct wave *wave)
{
    const struct gpu *gpu = launch->worker->gpu;
    const struct wave_runner *runner = &gpu->hooks.runner;
    if (runner->run)
        runner->run(runner->context, launch, wave, gpu->config.max_instructions);
    else if (gpu->wave_observers)
        run_observed(launch, wave, gpu->config.max_instructions);
    else
        wave_run_unwatched(wave, gpu->config.max_instructions);
}

void launch_submit(const struct launch *launch)
{
    struct worker *worker = launch->worker;
    struct gpu *gpu = worker->gpu;
    const struct wave_scheduler *scheduler = &gpu->hooks.scheduler;
    if (scheduler->submit) {
        gpu->launches_submitted++;
        scheduler->submit(scheduler->context, launch, gpu->config.max_instructions);
        return;
    }
    struct wave *wave = worker_wave(worker, 0);
    launch_start(launch, wave, worker->lds, 0);
    if (launch->id.stage == STAGE_FRAGMENT && !launch->plan->keeps_order && !is_hooked(gpu))
        wave_pass_preamble(wave, &worker->preamble, launch->plan->serial);
    do
        launch_run(launch, wave);
    while (wave->state.status == WAVE_AT_BARRIER); /* it has no other wave to wait for */
    launch_retire(launch, wave);
}

struct diag *launch_diag(const struct launch *launch)
{
    return &launch->worker->diag;
}

uint32_t launch_thread(const struct launch *launch)
{
    return launch->worker->index;
}

uint64_t launch_early_rejects(const struct launch *launch)
{
    return launch->worker->counters.early_rejects;
}

void launch_copy(struct launch *to, const struct launch *from)
{
    const bool lacks_early = from->id.stage == STAGE_FRAGMENT && !is_observed(from);
    memcpy(to, from, lacks_early ? offsetof(struct launch, pixel.early) : sizeof *to);
}
