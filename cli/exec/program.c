#include "cli/exec/program.h"

#include "cli/exec/account.h"
#include "cli/exec/environment.h"

int run_program(const struct invocation *invocation, FILE *report)
{
    struct environment environment;
    int status = (int)environment_prepare(&environment, invocation->options);
    if (status == GCNSIM_OK) {
        struct account account = {.program = invocation->operands[0],
                                  .options = invocation->options,
                                  .has_zink = environment.has_zink,
                                  .report = report,
                                  .heard = json_object()};
        struct program_end end;
        status = (int)supervise(invocation->operands, account_take_message, &account, &end);
        if (status == GCNSIM_OK)
            status = account_conclude(&account, end);
        json_decref(account.heard);
    }
    environment_release(&environment);
    return status;
}
