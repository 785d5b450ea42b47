/* Instructions with random operands and modifiers, limited to what LLVM's assembler accepts. */
#ifndef GCNSIM_TESTS_SUPPORT_RANDOM_INST_H
#define GCNSIM_TESTS_SUPPORT_RANDOM_INST_H

#include "base/random.h"
#include "isa/encoding/instruction.h"

/* It may still break a rule between operands, such as the constant bus limit. */
struct gcn_inst random_inst(struct random *random, const struct gcn_target *target, enum gcn_op op,
                            enum gcn_encoding encoding);

#endif
