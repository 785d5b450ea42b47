/* Private to this folder: one shader whose registers and ABI are being completed. */
#ifndef GCNSIM_DRIVER_DEVICE_FOREIGN_INFERENCE_H
#define GCNSIM_DRIVER_DEVICE_FOREIGN_INFERENCE_H

#include "driver/device/foreign/interface.h"
#include "driver/device/foreign/survey.h"
#include "driver/device/objects.h"
#include "isa/files/description.h"

struct inference {
    struct arena *arena;
    const char *name; /* of the shader in the scene */
    struct shader_draft *draft;
    struct gcn_shader *shader; /* the draft's */
    bool is_radv;
    bool is_llpc; /* it has PAL's user data, which llc alone does not write */

    struct code_survey code;
    const struct pipeline *pipeline;
    const struct source_interface *source;          /* of the shader replaced; may be null */
    const struct source_interface *fragment_source; /* of the pipeline's; may be null */
    bool has_foreign_partner; /* the pipeline's other stage is machine code too */
};

/* Sets the bits that nobody has stated. */
void suggest_register(struct inference *inference, uint32_t reg, uint32_t value);
void suggest_field(struct inference *inference, enum register_field field, uint32_t value);

static inline bool is_stated(const struct inference *inference, enum register_field field)
{
    return register_get(&inference->draft->stated, field) != 0;
}

/* The components that the source reads; none if there is no source. */
static inline uint32_t system_value(const struct inference *inference, enum ir_system_value value)
{
    return inference->source ? inference->source->system_values[value] : 0;
}

/* Throws, saying that --abi can supply what is missing. */
_Noreturn void give_up(const struct inference *inference, enum status status, const char *format,
                       ...) PRINTF_LIKE(3, 4);

/* The register counts and MEM_ORDERED, which no code runs without; part of infer_registers(). */
void infer_allocation(struct inference *inference);

/* In this order. */
void infer_registers(struct inference *inference);
void infer_user_sgprs(struct inference *inference);
void infer_varyings(struct inference *inference);

/* For infer_user_sgprs(): picks the set that an SGPR points to, among those not `taken`, and
 * lays it out. */
uint32_t sets_in_use(const struct inference *inference); /* by the source, or else the pipeline */
uint32_t infer_set(struct inference *inference, uint32_t pointer, uint32_t taken);
void infer_set_layout(struct inference *inference, uint32_t pointer, uint32_t set);
void infer_vertex_inputs(struct inference *inference, uint32_t pointer);

/* Also for it. The first says whether PAL's user data gives the SGPR to the application, and the
 * second whether it has a code of PAL's own; that throws if the code cannot be obeyed. */
bool is_pal_client_entry(const struct inference *inference, uint32_t sgpr);
bool take_pal_user_data(const struct inference *inference, uint32_t sgpr, struct user_sgpr *result);

#endif
