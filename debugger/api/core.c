/* The version, and the error and memory plumbing that every public call shares. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/host_state.h"
#include "debugger/api/api.h"

_Static_assert((int)GCNSIM_MESSAGE_SIZE == (int)DIAG_MESSAGE_SIZE, "a message is copied whole");
_Static_assert((int)GCNSIM_GPU_FAULT == (int)STATUS_GPU_FAULT, "statuses are numbered alike");

const char *gcnsim_version(void)
{
    return GCNSIM_VERSION;
}

void gcnsim_free(void *memory)
{
    free(memory);
}

bool gcnsim_write_file(const char *path, const void *data, size_t size, struct gcnsim_error *error)
{
    struct diag diag = {0};
    file_write(&diag, path, data, size);
    return api_report(&diag, error);
}

bool gcnsim_make_folder(const char *path, struct gcnsim_error *error)
{
    struct diag diag = {0};
    folder_make(&diag, path);
    return api_report(&diag, error);
}

bool api_report(struct diag *diag, struct gcnsim_error *error)
{
    if (diag->status == STATUS_OK)
        return true;
    if (error) {
        error->status = (enum gcnsim_status)diag->status;
        memcpy(error->message, diag->message, sizeof error->message);
    }
    diag_clear(diag);
    return false;
}

bool api_guard(struct diag *diag, void (*work)(void *context), void *context,
               struct gcnsim_error *error)
{
    host_state_guard(diag, work, context);
    return api_report(diag, error);
}

struct call {
    struct arena arena;
    void (*work)(struct arena *arena, void *context);
    void *context;
};

static void make_call(void *context)
{
    struct call *call = context;
    call->work(&call->arena, call->context);
}

bool api_call(void (*work)(struct arena *arena, void *context), void *context,
              struct gcnsim_error *error)
{
    struct diag diag = {0};
    struct call call = {{.diag = &diag}, work, context};
    const bool done = api_guard(&diag, make_call, &call, error);
    arena_release(&call.arena);
    return done;
}

void *api_new_handle(size_t size, struct gcnsim_error *error)
{
    void *handle = calloc(1, size);
    if (!handle && error)
        *error = (struct gcnsim_error){GCNSIM_BAD_INPUT, "out of memory"};
    return handle;
}

void *api_result(struct diag *diag, const void *data, size_t size)
{
    char *copy = calloc(size + 1, 1);
    if (!copy)
        diag_throw(diag, STATUS_BAD_INPUT, "out of memory");
    return size ? memcpy(copy, data, size) : copy;
}

char *api_result_string(struct diag *diag, const char *string)
{
    return api_result(diag, string, strlen(string));
}
