/* The order in which a reviewer should see the scenes that differ. */
#include "cli/test/suite.h"

/* A new finding or a lost buffer has no size, but matters more than a few pixels. */
const char *const grades_by_urgency[] = {"large", "other", "local", "slight", NULL};

const char *grade_name(enum gcnsim_golden_grade grade)
{
    static const char *const names[] = {[GCNSIM_GOLDEN_SLIGHT] = "slight",
                                        [GCNSIM_GOLDEN_LOCAL] = "local",
                                        [GCNSIM_GOLDEN_LARGE] = "large"};
    return names[grade];
}

static bool has_grade(json_t *problems, const char *grade)
{
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const char *own = text_at(json_array_get(problems, i), "grade");
        if (strcmp(own ? own : "other", grade) == 0)
            return true;
    }
    return false;
}

const char *worst_grade(json_t *result)
{
    for (const char *const *grade = grades_by_urgency; *grade; grade++)
        for (size_t i = 0; i < PROBLEM_LIST_COUNT; i++)
            if (has_grade(json_object_get(result, problem_lists[i]), *grade))
                return *grade;
    return NULL;
}

static size_t count_graded(json_t *results, const char *grade)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(results); i++)
        count += has_text(json_array_get(results, i), "grade", grade);
    return count;
}

void print_grades(FILE *file, json_t *results)
{
    size_t total = 0;
    for (const char *const *grade = grades_by_urgency; *grade; grade++)
        total += count_graded(results, *grade);
    if (total < 2 || total == count_graded(results, "other"))
        return;
    const char *separator = "by size: ";
    for (const char *const *grade = grades_by_urgency; *grade; grade++) {
        const size_t count = count_graded(results, *grade);
        if (count) {
            fprintf(file, "%s%zu %s", separator, count, *grade);
            separator = ", ";
        }
    }
    fputc('\n', file);
}
