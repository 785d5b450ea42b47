/* The public calls that extract and reduce. */
#include "gcnsim/reduce.h"

#include "debugger/api/api.h"
#include "debugger/reduce/extract.h"

struct extracting {
    struct staging staging;
    struct session *session;
    uint32_t draw;
    struct session copy;
};

static void extract(void *context)
{
    struct extracting *job = context;
    extract_draw(&job->staging, job->session, job->draw, &job->copy);
}

bool gcnsim_extract(struct gcnsim_scene *scene, uint32_t draw, const char *folder,
                    struct gcnsim_error *error)
{
    struct session *session = session_of(scene);
    struct arena arena = {.diag = &session->diag};
    struct extracting job = {{&arena, .folder = folder}, session, .draw = draw};
    const bool is_written = api_guard(&session->diag, extract, &job, error);
    session_close(&job.copy);
    staging_close(&job.staging);
    arena_release(&arena);
    return is_written;
}
