/* libFuzzer's way in. $READER names the reader. */
#include <stdlib.h>

#include "tests/support/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *reader = getenv("READER");
    feed_reader(reader ? reader : "", (struct bytes){data, size});
    return 0;
}
