/* libFuzzer's way in. $READER names the reader. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/capture_mutator.h"
#include "tests/support/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static const char *reader_name(void)
{
    const char *reader = getenv("READER");
    return reader ? reader : "";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    feed_reader(reader_name(), (struct bytes){data, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    const size_t new_size = strcmp(reader_name(), "capture") == 0 && seed % 8
                                ? capture_mutate(data, size, max_size, seed)
                                : 0;
    return new_size ? new_size : LLVMFuzzerMutate(data, size, max_size);
}
