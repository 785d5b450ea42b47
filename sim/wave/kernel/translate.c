/* Finds the runs of instructions that can be translated, and keeps the host code made for them. */
#include "sim/wave/kernel/translate.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "sim/wave/kernel/guard.h"
#include "sim/wave/liveness.h"

/* Translating an instruction takes about as long as interpreting it this many times. */
enum { HOT_EXECUTIONS = 200 };

struct translation {
    _Atomic(const struct step *) steps; /* null until they are ready */
    atomic_bool is_claimed;
    atomic_uint_fast64_t instructions;

    struct diag diag;
    struct arena arena;
    void *code;
    size_t code_size;
};

typedef ARRAY(struct step) step_list;

struct placed_block {
    uint32_t step;
    enum host_variant variant;
    size_t offset; /* in the code */
};

struct translator {
    const struct wave_program *program;
    struct translation *translation;
    enum stride stride;
    struct arena temporary;
    struct step *steps;
    const bool *breaks;          /* by word; may be null */
    bool *starts_block;          /* by step */
    const struct vgpr_set *live; /* by step; null unless the stride is BY_WAVE */
    struct text code;
    ARRAY(struct placed_block) blocks;
};

static inline const struct step *call_host(struct wave *wave, const struct step *step,
                                           uint32_t variant)
{
    use_host_mode(wave, wave->program->host_mode);
    variant |= wave_has_all_lanes_on(wave) ? HOST_ALL_LANES : 0;
    return step->block.functions[variant](wave, step + step->instructions, step->block.constants);
}

static inline void run_hoisted(struct wave *wave, const struct translated_block *block)
{
    for (const struct step *step = block->hoisted, *end = step + block->hoisted_count; step < end;
         step++)
        step->run(wave, step);
}

static const struct step *run_joined_kernel(struct wave *wave, const struct step *step)
{
    run_hoisted(wave, &step->block);
    use_host_mode(wave, wave->program->host_mode);
    interpret_kernel_portable(wave, step->block.kernel, NULL);
    return step + step->instructions;
}

/* The three kinds of block in host code, each with more to do first. */

static const struct step *run_bare_block(struct wave *wave, const struct step *step)
{
    return call_host(wave, step, 0);
}

static const struct step *run_hoisting_block(struct wave *wave, const struct step *step)
{
    run_hoisted(wave, &step->block);
    return call_host(wave, step, 0);
}

static const struct step *run_interpolating_block(struct wave *wave, const struct step *step)
{
    const struct parameter_layout *layout = wave_parameters(wave);
    if (layout->quad_offsets[0] + step->block.attributes * layout->attribute_stride >
        wave->lds_size) {
        wave->work.non_finite_lanes = WAVE_ALL_LANES; /* as no guard looks at them */
        const struct step *plain = &wave->program->steps[step_index_at(wave->program, step->pc)];
        for (uint32_t i = 0; i < step->instructions; i++)
            plain[i].run(wave, &plain[i]);
        return step + step->instructions;
    }
    if (step->block.hoisted_count)
        run_hoisted(wave, &step->block);
    return call_host(wave, step,
                     layout->attribute_stride == WAVE_PARAMETER_BYTES ? HOST_ONE_PRIMITIVE : 0);
}

/* The kernel must not have seen what the step writes, nor have written what it reads. M0 and EXEC
 * are needed before anything is hoisted. */
static bool can_hoist(const struct kernel *kernel, const struct step *step)
{
    if (!is_plain_scalar(step))
        return false;
    const uint32_t written = step->scalar.destination, size = 4U * step->inst->dst[0].dwords;
    if (offsets_overlap(written, size, sgpr_offset(GCN_M0), 16))
        return false;
    for (const struct node *node = kernel->nodes; node < kernel->nodes + kernel->count; node++) {
        const uint32_t touched = sgpr_bytes(kernel, node->kind);
        if (offsets_overlap(node->value, touched, written, size))
            return false;
        for (uint32_t slot = 0; slot < 2 && node->kind == NODE_STORE_MASK; slot++) {
            const struct scalar_source *source = &step->scalar.sources[slot];
            if (offsets_overlap(node->value, touched, source->offset, count_bits(source->mask) / 8))
                return false;
        }
    }
    return true;
}

bool can_translate(const struct wave_program *program, const struct step *step)
{
    return step->run == run_nothing || is_plain_scalar(step) ||
           (step->run == run_vector && step->kernel.host_mode == program->host_mode &&
            !step->kernel.is_interpreted);
}

/* False, leaving the kernel as it was, if the step cannot join it. */
static bool join_step(const struct wave_program *program, struct kernel *kernel,
                      const struct step *step)
{
    if (step->run == run_nothing)
        return true;
    if (step->run != run_vector || step->kernel.host_mode != program->host_mode ||
        kernel->count + INSTRUCTION_NODES + GUARD_NODES > kernel->capacity)
        return false;
    struct kernel longer = *kernel;
    lower_instruction(&longer, program->target, step->inst, program->mode);
    if (!longer.is_interpreted)
        *kernel = longer;
    return !longer.is_interpreted;
}

static bool ends_by_writing_exec(const struct kernel *kernel)
{
    const struct node *last = kernel->count ? &kernel->nodes[kernel->count - 1] : NULL;
    return last && last->kind == NODE_STORE_MASK && last->value >= sgpr_offset(GCN_EXEC - 1);
}

static uint32_t attributes_read(const struct kernel *kernel)
{
    uint32_t attributes = 0;
    for (uint32_t i = 0; i < kernel->count; i++) {
        if (kernel->nodes[i].kind == NODE_PARAMETER)
            attributes = MAX(attributes, kernel->nodes[i].value / WAVE_PARAMETER_BYTES + 1);
    }
    return attributes;
}

static void place_kernel(struct translator *translator, struct kernel *kernel, step_list hoisted,
                         uint32_t first, uint32_t instructions)
{
    struct arena *arena = &translator->translation->arena;
    if (!plan_rows(kernel))
        return;
    kernel->nodes = arena_copy(arena, kernel->nodes, kernel->count * sizeof *kernel->nodes);
    struct step *step = &translator->steps[first];
    step->run = run_joined_kernel;
    step->instructions = instructions;
    step->block = (struct translated_block){.kernel = arena_copy(arena, kernel, sizeof *kernel),
                                            .hoisted_count = hoisted.count,
                                            .hoisted = hoisted.items};
}

static void place_code(struct translator *translator, const struct kernel *kernel,
                       step_list hoisted, uint32_t first, uint32_t instructions)
{
    bool only_sets_constants = true;
    FOR_EACH (scalar, hoisted)
        only_sets_constants &= scalar->inst->op == OP_s_mov_b32 && !scalar->scalar.sources[0].mask;

    const uint32_t attributes = attributes_read(kernel);
    for (enum host_variant variant = 0; variant < (attributes ? HOST_VARIANTS : HOST_ONE_PRIMITIVE);
         variant++) {
        PUSH(&translator->temporary, translator->blocks,
             (struct placed_block){first, variant, translator->code.length});
        for (uint32_t i = 0; only_sets_constants && i < hoisted.count; i++) {
            const struct scalar_operands *move = &hoisted.items[i].scalar;
            x86_set_dword(&translator->code, move->destination,
                          (uint32_t)move->sources[0].constant);
        }
        x86_compile(&translator->code, kernel, variant);
    }
    if (only_sets_constants)
        hoisted.count = 0;

    struct step *step = &translator->steps[first];
    step->run = attributes      ? run_interpolating_block
                : hoisted.count ? run_hoisting_block
                                : run_bare_block;
    step->instructions = instructions;
    step->block = (struct translated_block){
        .constants = x86_constants(&translator->translation->arena, kernel),
        .attributes = attributes,
        .hoisted_count = hoisted.count,
        .hoisted = hoisted.items};
}

/* They become constants that nothing uses. */
static void drop_dead_stores(struct kernel *kernel, const struct vgpr_set *live)
{
    for (struct node *node = kernel->nodes; node < kernel->nodes + kernel->count; node++)
        if (node->kind == NODE_STORE && !vgpr_set_has(live, vgpr_at_offset(node->value)))
            *node = (struct node){.kind = NODE_CONSTANT};
}

/* Translates as many steps as it can from `first` on, and gives their number. */
static uint32_t translate_block(struct translator *translator, uint32_t first)
{
    const struct wave_program *program = translator->program;
    struct node nodes[BLOCK_NODES];
    struct kernel kernel = {.nodes = nodes, .capacity = BLOCK_NODES};
    step_list hoisted = {0};
    struct guard guard = {0};
    uint32_t end = first;
    do {
        const struct step *next = &program->steps[end];
        const uint32_t nodes_before = kernel.count;
        if (kernel.count && can_hoist(&kernel, next))
            PUSH(&translator->translation->arena, hoisted, *next);
        else if (!join_step(program, &kernel, next))
            break;
        else if (translator->stride == BY_GUARDED_RUN)
            guard_instruction(&guard, &kernel, next->inst, nodes_before);
        end++;
    } while (translator->stride != BY_INSTRUCTION && !ends_by_writing_exec(&kernel) &&
             !translator->starts_block[end]);
    finish_guard(&guard, &kernel);
    if (translator->live && end > first)
        drop_dead_stores(&kernel, &translator->live[end - 1]);
    prune_kernel(&kernel);
    if (kernel.count == 0)
        return end - first;
    /* Those at the end are quicker as steps of their own. */
    for (; hoisted.count && LAST(hoisted).pc == program->steps[end - 1].pc; end--)
        hoisted.count--;
    if (program->path == SIMD_PATH_AVX2)
        place_code(translator, &kernel, hoisted, first, end - first);
    else
        place_kernel(translator, &kernel, hoisted, first, end - first);
    return end - first;
}

static host_function *function_at(const void *code, size_t offset)
{
    const void *address = (const char *)code + offset;
    host_function *function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

/* The code is never writable and executable at once. */
static void install_code(struct translator *translator)
{
    struct translation *translation = translator->translation;
    const size_t size = translator->code.length;
    void *code = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        diag_throw(&translation->diag, STATUS_UNSUPPORTED, "no memory for host code");
    translation->code = memcpy(code, translator->code.chars, size);
    translation->code_size = size;
    if (mprotect(code, size, PROT_READ | PROT_EXEC) != 0)
        diag_throw(&translation->diag, STATUS_UNSUPPORTED, "the system forbids generated code");
    FOR_EACH (placed, translator->blocks)
        translator->steps[placed->step].block.functions[placed->variant] =
            function_at(code, placed->offset);
}

static void translate_blocks(void *context)
{
    struct translator *translator = context;
    const struct wave_program *program = translator->program;
    translator->steps = arena_copy(&translator->translation->arena, program->steps,
                                   (program->step_count + 1) * sizeof *program->steps);
    translator->starts_block = NEW_ARRAY(&translator->temporary, bool, program->step_count + 1);
    for (uint32_t i = 0; i < program->step_count; i++) {
        const struct step *step = &program->steps[i];
        if (step->inst && gcn_op_is(step->inst->op, GCN_BRANCH))
            translator->starts_block[(int64_t)i + step->distance] = true;
        translator->starts_block[i] |= translator->breaks && translator->breaks[step->pc / 4];
    }
    if (translator->stride == BY_WAVE)
        translator->live = find_live_vgprs(&translator->temporary, program);
    for (uint32_t i = 0; i < program->step_count;) {
        const uint32_t translated = translate_block(translator, i);
        i += MAX(translated, 1);
    }
    if (translator->blocks.count)
        install_code(translator);
}

bool translate_program(const struct wave_program *program, enum stride stride, const bool *breaks)
{
    struct translation *translation = &program->translations[stride];
    if (atomic_exchange(&translation->is_claimed, true))
        return false;
    struct translator translator = {.program = program,
                                    .translation = translation,
                                    .stride = stride,
                                    .breaks = breaks,
                                    .temporary = {.diag = &translation->diag}};
    translator.code.arena = &translator.temporary;
    const bool succeeded = diag_guard(&translation->diag, translate_blocks, &translator);
    arena_release(&translator.temporary);
    if (succeeded)
        atomic_store(&translation->steps, translator.steps);
    return succeeded;
}

bool has_become_hot(const struct wave_program *program, enum stride stride, uint64_t instructions)
{
    struct translation *translation = &program->translations[stride];
    return !atomic_load(&translation->is_claimed) &&
           atomic_fetch_add(&translation->instructions, instructions) + instructions >=
               (uint64_t)HOT_EXECUTIONS * program->step_count;
}

const struct step *fastest_steps(const struct wave_program *program, enum stride stride)
{
    const struct step *steps = atomic_load(&program->translations[stride].steps);
    return steps ? steps : program->steps;
}

struct translation *translations_create(struct arena *arena)
{
    struct translation *translations = NEW_ARRAY(arena, struct translation, STRIDE_COUNT);
    for (enum stride stride = 0; stride < STRIDE_COUNT; stride++)
        translations[stride].arena.diag = &translations[stride].diag;
    return translations;
}

void wave_program_release(struct wave_program *program)
{
    for (enum stride stride = 0; program && stride < STRIDE_COUNT; stride++) {
        struct translation *translation = &program->translations[stride];
        atomic_store(&translation->steps, NULL);
        if (translation->code)
            munmap(translation->code, translation->code_size);
        translation->code = NULL;
        arena_release(&translation->arena);
    }
}
