/* Scalar loads, stores and atomics. */
#include "sim/memory/handlers.h"

/* The part of an access that is carried out: dwords past `bytes` read as zero. */
struct scalar_place {
    struct gpu_span span;
    uint32_t bytes;
};

static void log_place(struct access_log *log, uint32_t address, uint32_t bytes, bool whole)
{
    struct places *places = &log->places[0];
    places->address[0] = address;
    places->lanes = 1;
    places->bytes = bytes;
    log->place_count = bytes != 0;
    log->out_of_range = !whole;
}

/* Only the first dword must be mapped: compilers widen loads, trusting that a page goes on. */
static struct scalar_place locate(struct wave *wave, const struct gcn_inst *inst)
{
    struct gcn_operand resource = inst->src[GCN_SRC_RESOURCE];
    const uint32_t *words = &wave->state.sgpr[resource.index];
    uint32_t wanted = memory_operations[inst->op].bytes, bytes = wanted;
    uint32_t offset = (uint32_t)inst->memory.offset;
    if (inst->src[GCN_SRC_SOFFSET].kind != GCN_OPERAND_NONE)
        offset += wave_scalar_source(wave, inst, GCN_SRC_SOFFSET);
    offset &= ~3u;

    if (resource.dwords == BUFFER_DESCRIPTOR_WORDS) {
        struct descriptor_field stride = buffer_field_of(wave->target, BUFFER_FIELD_STRIDE);
        uint64_t size = words[BUFFER_RECORDS_WORD];
        size *= MAX(bit_field(words[stride.word], stride.shift, stride.width), 1);
        bytes = offset < size ? (uint32_t)MIN(size - offset, wanted) : 0;
    }
    uint32_t address = (words[0] & ~3u) + offset;
    if (wave->memory_unit->log)
        log_place(wave->memory_unit->log, address, bytes, bytes == wanted);
    struct gpu_span span = gpu_memory_span(wave->memory, address);
    if (bytes && !span.data)
        wave_stop(wave, WAVE_FAULTED, "nothing is mapped at address 0x%08x", address);
    return (struct scalar_place){span, MIN(bytes, span.size)};
}

static inline void note_read(struct wave *wave, struct gpu_span span, uint32_t bytes)
{
    struct journal *journal = wave->memory_unit->journal;
    if (journal && !journal_note_read(journal, span, bytes))
        wave_stop(wave, WAVE_FAULTED, "a load out of turn");
}

static __attribute__((noinline)) void load_anything(struct wave *wave, const struct gcn_inst *inst)
{
    struct scalar_place place = locate(wave, inst);
    note_read(wave, place.span, place.bytes);
    if (inst->dst[0].index == GCN_NULL)
        return;
    uint32_t *registers = &wave->state.sgpr[inst->dst[0].index];
    memset(registers, 0, memory_operations[inst->op].bytes);
    if (place.bytes)
        memcpy(registers, place.span.data, place.bytes);
    wave->state.sgpr[GCN_NULL] = 0;
}

/* Nearly every wave starts with loads at a fixed offset that are wholly in range. */
void scalar_load(struct wave *wave, const struct gcn_inst *inst)
{
    const struct gcn_operand resource = inst->src[GCN_SRC_RESOURCE];
    const uint32_t *words = &wave->state.sgpr[resource.index];
    const uint32_t bytes = memory_operations[inst->op].bytes,
                   offset = (uint32_t)inst->memory.offset & ~3u;
    const struct gpu_span span = gpu_memory_span(wave->memory, (words[0] & ~3u) + offset);
    if (span.size < bytes || wave->memory_unit->log ||
        inst->src[GCN_SRC_SOFFSET].kind != GCN_OPERAND_NONE ||
        inst->dst[0].index + bytes / 4 > GCN_NULL ||
        (resource.dwords == BUFFER_DESCRIPTOR_WORDS &&
         (uint64_t)offset + bytes > words[BUFFER_RECORDS_WORD])) {
        load_anything(wave, inst);
        return;
    }
    note_read(wave, span, bytes);
    uint32_t *registers = &wave->state.sgpr[inst->dst[0].index];
    /* Pieces of a known size need no call. */
    if (bytes == 4)
        memcpy(registers, span.data, 4);
    else if (bytes == 8)
        memcpy(registers, span.data, 8);
    for (uint32_t done = 0; done + 16 <= bytes; done += 16)
        memcpy(registers + done / 4, span.data + done, 16);
}

void scalar_update(struct wave *wave, const struct gcn_inst *inst)
{
    const struct memory_operation *operation = &memory_operations[inst->op];
    const uint32_t *data = &wave->state.sgpr[inst->src[GCN_SRC_DATA].index];
    struct scalar_place place = locate(wave, inst);
    if (wave->memory_unit->journal) {
        wave_stop(wave, WAVE_FAULTED, "a scalar store out of turn");
        return;
    }
    if (gcn_op_is(inst->op, GCN_STORE)) {
        if (place.bytes)
            memcpy(place.span.data, data, place.bytes);
        return;
    }
    uint64_t operand = 0, compared = 0, old = 0;
    memcpy(&operand, data, operation->bytes);
    if (atomic_compares(operation->atomic))
        memcpy(&compared, data + operation->bytes / 4, operation->bytes);
    if (place.bytes == operation->bytes)
        old = atomic_apply(operation->atomic, place.span.data, place.bytes, operand, compared);
    if (inst->dst[0].kind == GCN_OPERAND_SGPR && inst->dst[0].index != GCN_NULL)
        memcpy(&wave->state.sgpr[inst->dst[0].index], &old, operation->bytes);
}
