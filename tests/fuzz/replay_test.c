/* Every input that once broke a reader. None may crash, hang or trip a sanitizer again. */
#include <glob.h>
#include <string.h>

#include "tests/support/readers.h"
#include "tests/support/test.h"

#define FOLDER "tests/fuzz/found/"

TEST(each_reader_comes_back_with_a_status)
{
    glob_t found;
    assert_int_equal(glob(FOLDER "*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *reader = found.gl_pathv[i] + strlen(FOLDER);
        print_message("%s\n", reader);
        assert_in_range(feed_reader(arena_copy(arena, reader, strcspn(reader, "/")),
                                    file_read(arena, found.gl_pathv[i])),
                        STATUS_OK, STATUS_GPU_FAULT);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_reader_comes_back_with_a_status)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
