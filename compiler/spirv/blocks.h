/* A function's blocks, as the translation of control flow needs them. */
#ifndef GCNSIM_COMPILER_SPIRV_BLOCKS_H
#define GCNSIM_COMPILER_SPIRV_BLOCKS_H

#include "compiler/spirv/translator.h"

struct block {
    uint32_t id;
    uint32_t line;               /* in force where it starts */
    const uint32_t *first, *end; /* its instructions, without the merge and the terminator */
    const uint32_t *phis_end;    /* null if it has no phi */
    const uint32_t *terminator;

    struct block *merge, *continue_target; /* of a header */
    uint32_t control;                      /* the merge instruction's hints */
    ARRAY(struct block *) successors;      /* each once; a return leads to function.exit */
    uint32_t predecessors;                 /* those that can be reached */
    const struct block *last_predecessor;

    uint32_t exits;                  /* how many constructs being translated end or restart here */
    struct switch_case *switch_case; /* while its switch is being sorted out */
};

struct function {
    const uint32_t *declaration;
    struct block *entry; /* null until the first call */
    struct block exit;
    bool is_running;
};

struct function *function_of(struct translator *t, uint32_t id);
struct block *block_of(struct translator *t, uint32_t id);

/* The words that each literal of an OpSwitch takes. */
uint32_t switch_literal_words(struct translator *t, const uint32_t *inst);

/* The spine of a construct is its blocks that no inner construct holds. This gives the next after
 * `block`, or null. With `is_own_header`, the construct is the one that `block` heads. */
struct block *next_on_spine(struct translator *t, const struct block *block, bool is_own_header);

/* An edge from the spine needs no jump: the IR's block just ends there. */
uint32_t spine_edges_to(struct translator *t, const struct block *start, bool is_own_header,
                        const struct block *target);

/* A stretch of code that ends by running into `follow`. */
struct region {
    struct block *follow;
    bool needs_scope; /* inner constructs branch there too, so they need a loop to break from */
};

/* An IR loop being built: a real one, or one of a single trip that exists to be left. */
struct scope {
    struct scope *parent;
    struct block *exit;
    struct ir_inst *loop;
    bool has_flag;
    uint32_t flag; /* a local, set by those who leave the parent as well */
};

void flow_enter(struct translator *t);
void flow_open_scope(struct translator *t, struct scope *scope, struct block *exit);
void flow_close_single_trip(struct translator *t, struct scope *scope);
void flow_copy_phis(struct translator *t, const struct block *from, const struct block *to);

/* Arrives at a block: gives it if it is to be translated here, or else jumps if need be. */
struct block *flow_arrive(struct translator *t, struct block *block, struct region region);

/* Translates from `block`, which may be null, to the end of the region. */
void flow_walk(struct translator *t, struct block *block, struct region region);

void translate_switch(struct translator *t, struct block *header);

#endif
