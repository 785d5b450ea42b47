/* The public calls that extract and reduce. */
#include "gcnsim/reduce.h"

#include "debugger/api/api.h"
#include "debugger/reduce/reduce.h"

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

struct reducing {
    struct reduction reduction;
    struct gcnsim_scene *scene;
    struct gcnsim_reduction *result;
};

static void reduce(void *context)
{
    struct reducing *job = context;
    const struct gcnsim_reduction result = reduce_scene(&job->reduction, job->scene);
    job->result = api_result(job->reduction.arena->diag, &result, sizeof result);
}

struct gcnsim_reduction *gcnsim_reduce(struct gcnsim_scene *scene,
                                       const struct gcnsim_reduce_request *request,
                                       const char *folder, struct gcnsim_error *error)
{
    struct diag *diag = &session_of(scene)->diag;
    struct arena arena = {.diag = diag};
    struct staging staging = {&arena, .folder = folder};
    struct reducing job = {{&arena, {.diag = diag}, &staging, .request = request}, .scene = scene};
    api_guard(diag, reduce, &job, error);
    reduce_close(&job.reduction);
    staging_close(&staging);
    arena_release(&arena);
    return job.result;
}
