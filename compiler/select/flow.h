/* What flow.c, phis.c and exec.c share: the stack of masks that waiting lanes are kept in. */
#ifndef GCNSIM_COMPILER_SELECT_FLOW_H
#define GCNSIM_COMPILER_SELECT_FLOW_H

#include "compiler/select/selector.h"

/* A branch over the rest of a region, taken when EXEC is empty. */
struct skip {
    struct mir_inst *branch;
    uint32_t needs_lanes; /* the emitter's count there */
};

/* A loop, or an if whose condition differs between lanes. */
struct region {
    struct region *outer;
    const struct ir_inst *owner;

    /* The lanes that entered, less those that left for good. Absent in a loop that all lanes go
     * round together; then `rejoin` is null too. */
    struct mir_operand entered;
    struct mir_operand
        looping; /* the lanes that have not broken out, in a loop where some continue early */
    bool may_empty;

    struct mir_block *rejoin; /* where the wave goes when it has no lane left in here */
    ARRAY(struct skip) skips;
    struct mir_block *head, *exit;      /* of a loop */
    const struct ir_block *jumping_arm; /* of an if, when every lane in it breaks or continues */
};

/* exec.c */

void begin_whole_quads(struct selector *s);
void end_whole_quads(struct selector *s);

/* The innermost region that has a mask, or null. */
struct region *masked_region(const struct selector *s);

/* Takes lanes out of the masks of every region inside `limit`, from `first` outwards. */
void remove_lanes(struct selector *s, struct region *first, const struct region *limit,
                  struct mir_operand lanes);

/* Emits `branch` to the end of the innermost masked region, if there is one. */
void skip_if_empty(struct selector *s, enum gcn_op branch);

/* Begins the region's `rejoin` block, and settles which of the skips to it only save time. */
void begin_rejoin(struct selector *s, struct region *region);

/* Takes the lanes for which the condition holds out of EXEC. SCC tells whether any is left. */
void switch_off(struct selector *s, struct condition condition);

/* phis.c. A join is `split` if its lanes do not all arrive at once. */

void create_phis(struct selector *s, const struct ir_join *join, bool vgprs_only);
void alias_phis(struct selector *s, const struct ir_join *join);

/* Gives the phis the values of an edge, for all active lanes; masks are replaced whole. */
void copy_phis(struct selector *s, const struct ir_join *join, uint32_t edge);

/* Before a split join that each lane reaches once. */
void clear_mask_phis(struct selector *s, const struct ir_join *join);

/* An edge of such a join, taken by the active lanes for which `taking` holds, or all if it is
 * null. The other active lanes must be yet to arrive. */
void accumulate_phis(struct selector *s, const struct ir_join *join, uint32_t edge,
                     const struct condition *taking);

/* An edge, taken by the active lanes, of a split join that lanes reach again and again. */
void merge_phis(struct selector *s, const struct ir_join *join, uint32_t edge);

#endif
