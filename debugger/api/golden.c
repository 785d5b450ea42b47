/* The public handle around the result of a golden test. */
#include <stdlib.h>

#include "debugger/api/api.h"
#include "debugger/golden/test.h"
#include "gcnsim/scene.h"

struct golden_handle {
    struct gcnsim_golden_result result; /* first, so that its address leads here */
    struct diag diag;
    struct arena arena;
    struct golden_request request;
    struct gcnsim_options *options;
};

static void run(void *context)
{
    struct golden_handle *handle = context;
    golden_test_run(&handle->arena, &handle->request, &handle->result);
}

const struct gcnsim_golden_result *gcnsim_golden_run(const struct gcnsim_golden_request *request,
                                                     const struct gcnsim_options *options,
                                                     struct gcnsim_error *error)
{
    struct golden_handle *handle = api_new_handle(sizeof *handle, error);
    if (!handle)
        return NULL;
    handle->arena.diag = &handle->diag;
    handle->request = (struct golden_request){*request, options_of(options)};
    handle->result.options = handle->options = gcnsim_scene_options(request->scene, options, error);
    if (handle->options && api_guard(&handle->diag, run, handle, error))
        return &handle->result;
    gcnsim_golden_result_destroy(&handle->result);
    return NULL;
}

const struct gcnsim_golden_result *gcnsim_golden_test(const char *scene,
                                                      const struct gcnsim_options *options,
                                                      uint32_t flags, const char *output_folder,
                                                      struct gcnsim_error *error)
{
    const struct gcnsim_golden_request request = {scene, flags, .output_folder = output_folder};
    return gcnsim_golden_run(&request, options, error);
}

void gcnsim_golden_result_destroy(const struct gcnsim_golden_result *result)
{
    struct golden_handle *handle = (struct golden_handle *)result;
    if (!handle)
        return;
    gcnsim_options_destroy(handle->options);
    arena_release(&handle->arena);
    free(handle);
}
