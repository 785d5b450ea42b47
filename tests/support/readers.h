/* Our readers, each behind a function that takes any bytes. Whatever they make of the bytes, they
 * must come back. The fuzzers call them, and so does the test that replays what those found. */
#ifndef GCNSIM_TESTS_SUPPORT_READERS_H
#define GCNSIM_TESTS_SUPPORT_READERS_H

#include "base/file.h"

/* "scene", "capture", "code", "machine", "spirv" or "stored". Returns the status that the input
 * deserves; an error of our own aborts. */
enum status feed_reader(const char *name, struct bytes input);

#endif
