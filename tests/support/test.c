#include "tests/support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

struct fixture {
    void (*body)(struct arena *arena);
    struct arena arena;
};

static void run_body(void *context)
{
    struct fixture *fixture = context;
    fixture->body(&fixture->arena);
}

void run_with_arena(void (*body)(struct arena *arena))
{
    struct diag diag = {0};
    struct fixture fixture = {body, {.diag = &diag}};
    const bool succeeded = diag_guard(&diag, run_body, &fixture);
    arena_release(&fixture.arena);
    if (!succeeded)
        fail_msg("unexpected failure (status %d): %s", diag.status, diag.message);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        fprintf(stderr, "\"%s\" is not in:\n%s\n", part, text);
        _fail(file, line);
    }
}

void check_failed(struct diag *diag, enum status status, const char *part, const char *file,
                  int line)
{
    check_contains(diag->message, part, file, line);
    _assert_int_equal(diag->status, status, file, line);
    diag_clear(diag);
}

static char scratch_folder[] = "/tmp/gcnsim-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(struct arena *arena, const char *name)
{
    static bool made;
    if (!made) {
        assert_non_null(mkdtemp(scratch_folder));
        atexit(remove_scratch_folder);
        made = true;
    }
    return arena_printf(arena, "%s/%s", scratch_folder, name);
}

const char *scratch_file(struct arena *arena, const char *name, const char *contents)
{
    const char *path = scratch_path(arena, name);
    assert_true(file_write(arena->diag, path, contents, strlen(contents)));
    return path;
}
