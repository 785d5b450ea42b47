/* The public call that puts a finding into words. */
#include "debugger/api/api.h"
#include "debugger/check/wording.h"

struct request {
    const struct gcnsim_finding *finding;
    struct finding_setting setting;
    bool json;
    char *result;
};

static void write_text(struct arena *arena, void *context)
{
    struct request *request = context;
    struct text text = {.arena = arena};
    (request->json ? wording_append_json : wording_append_text)(&text, request->finding,
                                                                &request->setting);
    request->result = api_result_string(arena->diag, text_string(&text));
}

char *gcnsim_finding_text(const struct gcnsim_finding *finding, const char *scene, bool json,
                          struct gcnsim_error *error)
{
    struct request request = {finding, {.scene = scene}, json, NULL};
    api_call(write_text, &request, error);
    return request.result;
}
