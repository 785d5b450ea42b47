#include "cli/vcd.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/output.h"

enum signal { DRAW, GROUP, WAVE, PC, LINE, EXEC, LIVE, HELPER, KILLED, SIGNALS };

static const struct {
    const char *name;
    uint32_t bits;
} signals[SIGNALS] = {{"draw", 32}, {"group", 32}, {"wave", 32},   {"pc", 32},    {"line", 32},
                      {"exec", 64}, {"live", 64},  {"helper", 64}, {"killed", 64}};

enum { REGISTER_IDS = 512 };

/* Which registers need declaring is known only at the end, so the changes are gathered first. */
struct vcd {
    FILE *changes;
    char *change_text;
    size_t change_size;
    uint64_t time;
    struct {
        char name[16];
        bool is_vector;
    } registers[REGISTER_IDS];
};

struct vcd *vcd_create(void)
{
    struct vcd *vcd = calloc(1, sizeof *vcd);
    if (vcd && !(vcd->changes = open_memstream(&vcd->change_text, &vcd->change_size))) {
        free(vcd);
        return NULL;
    }
    return vcd;
}

static void write_bits(FILE *file, uint64_t value)
{
    int bit = 63;
    while (bit > 0 && !(value >> bit & 1))
        bit--;
    fputc('b', file);
    for (; bit >= 0; bit--)
        fputc(value >> bit & 1 ? '1' : '0', file);
}

static void change(struct vcd *vcd, enum signal signal, uint64_t value)
{
    write_bits(vcd->changes, value);
    fprintf(vcd->changes, " %c\n", 'A' + signal);
}

static void change_register(struct vcd *vcd, const struct gcnsim_register *reg)
{
    if (reg->id >= REGISTER_IDS)
        return;
    snprintf(vcd->registers[reg->id].name, sizeof vcd->registers[0].name, "%s", reg->name);
    vcd->registers[reg->id].is_vector = reg->is_vector;
    for (uint32_t lane = 0; lane < (reg->is_vector ? GCNSIM_LANES : 1u); lane++) {
        if (reg->undefined >> lane & 1)
            fputs("bx", vcd->changes);
        else
            write_bits(vcd->changes, reg->values[lane]);
        fprintf(vcd->changes, " r%u.%u\n", reg->id, lane);
    }
}

void vcd_add(struct vcd *vcd, const struct gcnsim_trace *trace, bool registers)
{
    const uint64_t start = vcd->time;
    fprintf(vcd->changes, "#%" PRIu64 "\n", start);
    const uint64_t at_launch[SIGNALS] = {[DRAW] = trace->wave.draw,
                                         [GROUP] = trace->wave.group,
                                         [WAVE] = trace->wave.number,
                                         [EXEC] = trace->covered,
                                         [LIVE] = trace->covered};
    for (enum signal signal = 0; signal < SIGNALS; signal++)
        change(vcd, signal, at_launch[signal]);
    for (uint32_t i = 0; registers && i < trace->input_count; i++)
        change_register(vcd, trace->inputs[i]);

    for (uint32_t i = 0; i < trace->step_count; i++) {
        const struct gcnsim_step *step = trace->steps[i];
        vcd->time = start + 1 + (trace->has_cycles ? step->cycle - trace->steps[0]->cycle : i);
        fprintf(vcd->changes, "#%" PRIu64 "\n", vcd->time);
        const uint64_t values[SIGNALS] = {[PC] = step->instruction->pc,
                                          step->instruction->line,
                                          step->exec,
                                          step->live,
                                          step->helper,
                                          step->killed};
        for (enum signal signal = PC; signal < SIGNALS; signal++)
            change(vcd, signal, values[signal]);
        for (uint32_t w = 0; registers && w < step->write_count; w++)
            change_register(vcd, step->writes[w]);
    }
    vcd->time++;
}

static void write_declarations(FILE *file, const struct vcd *vcd)
{
    fprintf(file, "$version gcnsim %s $end\n$timescale 1ns $end\n$scope module wave $end\n",
            gcnsim_version());
    for (enum signal signal = 0; signal < SIGNALS; signal++)
        fprintf(file, "$var wire %u %c %s [%u:0] $end\n", signals[signal].bits, 'A' + signal,
                signals[signal].name, signals[signal].bits - 1);
    for (uint32_t id = 0; id < REGISTER_IDS; id++) {
        const char *name = vcd->registers[id].name;
        if (vcd->registers[id].is_vector) {
            fprintf(file, "$scope module %s $end\n", name);
            for (uint32_t lane = 0; lane < GCNSIM_LANES; lane++)
                fprintf(file, "$var reg 32 r%u.%u lane%u [31:0] $end\n", id, lane, lane);
            fputs("$upscope $end\n", file);
        } else if (*name) {
            fprintf(file, "$var reg 32 r%u.0 %s [31:0] $end\n", id, name);
        }
    }
    fputs("$upscope $end\n$enddefinitions $end\n", file);
}

enum gcnsim_status vcd_finish(struct vcd *vcd, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = vcd && fclose(vcd->changes) == 0 ? open_memstream(&text, &size) : NULL;
    if (file) {
        write_declarations(file, vcd);
        fwrite(vcd->change_text, 1, vcd->change_size, file);
        fprintf(file, "#%" PRIu64 "\n", vcd->time);
    }
    struct gcnsim_error error = {GCNSIM_BAD_INPUT, "out of memory for the value change dump"};
    const bool written = file && fclose(file) == 0 && gcnsim_write_file(path, text, size, &error);
    free(text);
    free(vcd ? vcd->change_text : NULL);
    free(vcd);
    return written ? GCNSIM_OK : print_error(&error);
}
