/* Memory and short strings. */
#include "viewer/util.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output.h"

static void *required(void *memory)
{
    if (!memory)
        _Exit((int)print_failure(GCNSIM_BAD_INPUT, "out of memory"));
    return memory;
}

void *allocate_zeroed(size_t count, size_t size)
{
    return required(calloc(count ? count : 1, size));
}

void *resize_array(void *items, size_t count, size_t size)
{
    return required(reallocarray(items, count ? count : 1, size));
}

char *copy_string(const char *string)
{
    return required(strdup(string));
}

struct label label(const char *format, ...)
{
    struct label result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

void label_append(struct label *start, const char *format, ...)
{
    const size_t length = strlen(start->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(start->text + length, sizeof start->text - length, format, arguments);
    va_end(arguments);
}

struct label counted(uint64_t count, const char *noun)
{
    return label("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

struct label number_label(double value, size_t width)
{
    /* Ten digits hold any 32-bit integer. A float stops at the fewest that tell it from the next.
     */
    int digits = value == floor(value) ? 10 : 6;
    while (digits < 9 && strtof(label("%.*g", digits, value).text, NULL) != (float)value)
        digits++;
    struct label number = label("%.*g", digits, value);
    while (digits > 1 && strlen(number.text) > width)
        number = label("%.*g", --digits, value);
    return number;
}

struct label wave_label(struct gcnsim_wave_name wave)
{
    return wave.group ? label("%u.%u", wave.group, wave.number) : label("%u", wave.number);
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
