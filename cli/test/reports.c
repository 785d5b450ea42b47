/* JUnit XML for a CI server, and one HTML page, pictures included, for a person. */
#include <ctype.h>
#include <string.h>

#include "cli/test/suite.h"

static bool ended_as(json_t *result, const char *outcome)
{
    return has_text(result, "outcome", outcome);
}

struct tally {
    size_t passed, updated, failed, errors, skipped;
    double seconds;
};

static struct tally tally_of(json_t *results)
{
    struct tally tally = {0};
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        tally.passed += ended_as(result, "passed");
        tally.updated += ended_as(result, "updated");
        tally.failed += ended_as(result, "failed");
        tally.errors += ended_as(result, "error");
        tally.skipped += ended_as(result, "skipped");
        tally.seconds += json_number_value(json_object_get(result, "seconds"));
    }
    return tally;
}

void print_tally(FILE *file, json_t *results)
{
    const struct tally tally = tally_of(results);
    fprintf(file, "%zu passed, %zu failed", tally.passed, tally.failed);
    if (tally.errors)
        fprintf(file, ", %zu could not run", tally.errors);
    if (tally.skipped)
        fprintf(file, ", %zu skipped", tally.skipped);
    if (tally.updated)
        fprintf(file, ", %zu updated", tally.updated);
}

json_t *commands_of(json_t *result)
{
    json_t *problems = json_object_get(result, "problems"), *commands = NULL;
    for (size_t i = 0; i < json_array_size(problems); i++)
        if (!commands || text_at(json_array_get(problems, i), "cause"))
            commands = json_object_get(json_array_get(problems, i), "commands");
    return commands;
}

/* Safe in XML and HTML, between tags and in quoted attributes. XML allows no other control
 * characters, even by number. */
static void put_text(FILE *file, const char *text)
{
    for (; text && *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' && *text != '\n' && *text != '\t' ? '?' : *text, file);
    }
}

/* Writes markup, with the next key's text from the object in place of each '@'. */
static void put_markup(FILE *file, const char *markup, json_t *object, const char *const *keys)
{
    for (; *markup; markup++) {
        if (*markup == '@')
            put_text(file, text_at(object, *keys++));
        else
            fputc(*markup, file);
    }
}

#define MARKUP(file, markup, object, ...) \
    put_markup(file, markup, object, (const char *const[]){__VA_ARGS__})

static void put_lines(FILE *file, json_t *lines)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        put_text(file, json_string_value(json_array_get(lines, i)));
        fputc('\n', file);
    }
}

static void write_test_case(FILE *file, json_t *result)
{
    json_t *problems = json_object_get(result, "problems");
    const char *tag = ended_as(result, "failed")    ? "failure"
                      : ended_as(result, "error")   ? "error"
                      : ended_as(result, "skipped") ? "skipped"
                                                    : NULL;
    MARKUP(file, "    <testcase name=\"@\" classname=\"@\"", result, "scene", "target");
    fprintf(file, " time=\"%.3f\">", json_number_value(json_object_get(result, "seconds")));
    if (tag) {
        fprintf(file, "<%s", tag);
        MARKUP(file, " message=\"@\">", json_array_get(problems, 0), "message");
        for (size_t i = 0; i < json_array_size(problems); i++) {
            MARKUP(file, "@\n", json_array_get(problems, i), "message");
            if (text_at(json_array_get(problems, i), "extent"))
                MARKUP(file, "@: @\n", json_array_get(problems, i), "grade", "extent");
            put_lines(file, json_object_get(json_array_get(problems, i), "commands"));
        }
        fprintf(file, "</%s>", tag);
    }
    fputs("</testcase>\n", file);
}

void write_junit(FILE *file, const struct review *review)
{
    json_t *results = review->results;
    const struct tally tally = tally_of(results);
    fprintf(
        file,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"gcnsim\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
        json_array_size(results), tally.failed, tally.errors, tally.skipped, tally.seconds);
    for (size_t i = 0; i < json_array_size(results); i++)
        write_test_case(file, json_array_get(results, i));
    fputs("  </testsuite>\n</testsuites>\n", file);
}

static void put_base64(FILE *file, FILE *source)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t bytes[3] = {0};
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, source));
         memset(bytes, 0, sizeof bytes)) {
        const uint32_t group = (uint32_t)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
        for (size_t i = 0; i < 4; i++)
            fputc(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=', file);
    }
}

static double number_at(json_t *problem, const char *key, size_t index)
{
    return json_number_value(json_array_get(json_object_get(problem, key), index));
}

/* A page with the pictures of hundreds of frames would be too large to open, so once it has grown
 * this far it links to the files below its folder. Returns null for a picture to embed. */
static const char *link_to(FILE *file, const struct review *review, const char *path)
{
    enum { MOST_EMBEDDED_BYTES = 32 << 20 };
    if (!review->page_folder || ftell(file) < MOST_EMBEDDED_BYTES)
        return NULL;
    const size_t length = strlen(review->page_folder);
    return strncmp(path, review->page_folder, length) == 0 && path[length] == '/'
               ? path + length + strspn(path + length, "/")
               : NULL;
}

static void put_url(FILE *file, const char *path)
{
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        fprintf(file, isalnum(*byte) || strchr("/.-_", *byte) ? "%c" : "%%%02X", *byte);
}

/* A ring marks the first bad pixel. */
static void write_figure(FILE *file, const struct review *review, json_t *problem, const char *role,
                         const char *caption)
{
    const char *path = text_at(problem, role);
    FILE *png = path ? fopen(path, "rb") : NULL;
    if (!png)
        return;
    fprintf(file, "<figure><div><img alt=\"%s\" loading=\"lazy\" src=\"", caption);
    const char *link = link_to(file, review, path);
    if (link) {
        put_url(file, link);
    } else {
        fputs("data:image/png;base64,", file);
        put_base64(file, png);
    }
    fclose(png);
    fputs("\">", file);
    if (json_object_get(problem, "pixel"))
        fprintf(file, "<i style=\"left:%.3f%%;top:%.3f%%\"></i>",
                100 * (number_at(problem, "pixel", 0) + 0.5) / number_at(problem, "size", 0),
                100 * (number_at(problem, "pixel", 1) + 0.5) / number_at(problem, "size", 1));
    fprintf(file, "</div><figcaption>%s</figcaption></figure>\n", caption);
}

static void write_problem(FILE *file, const struct review *review, json_t *problem, bool is_update)
{
    MARKUP(file, "<p>@", problem, "message");
    if (text_at(problem, "extent"))
        MARKUP(file, "\n<b class=\"grade @\">@</b> @", problem, "grade", "grade", "extent");
    fputs("</p>\n", file);
    write_figure(file, review, problem, "expected", is_update ? "before" : "expected");
    write_figure(file, review, problem, "actual", is_update ? "now stored" : "actual");
    write_figure(file, review, problem, "difference", "difference");
    if (text_at(problem, "added"))
        MARKUP(file, "<pre><b class=\"failed\">New findings</b>\n@</pre>\n", problem, "added");
    if (text_at(problem, "removed"))
        MARKUP(file, "<pre><b class=\"passed\">Findings that are gone</b>\n@</pre>\n", problem,
               "removed");
    if (text_at(problem, "cause"))
        MARKUP(file, "<p class=\"cause\">@</p>\n", problem, "cause");
}

static void write_section(FILE *file, const struct review *review, size_t number)
{
    json_t *result = json_array_get(review->results, number);
    fprintf(file, "<section id=\"s%zu\">", number);
    MARKUP(file, "<h2><b class=\"@\">@</b> @ <small>@</small></h2>\n", result, "outcome", "outcome",
           "scene", "target");
    for (size_t list = 0; list < PROBLEM_LIST_COUNT; list++) {
        json_t *problems = json_object_get(result, problem_lists[list]);
        for (size_t i = 0; i < json_array_size(problems); i++)
            write_problem(file, review, json_array_get(problems, i), ended_as(result, "updated"));
    }
    json_t *commands = commands_of(result);
    if (commands) {
        fputs("<pre>", file);
        put_lines(file, commands);
        fputs("</pre>\n", file);
    }
    fputs("</section>\n", file);
}

static void write_leftovers(FILE *file, const struct review *review)
{
    bool has_stale = false;
    for (size_t i = 0; i < json_array_size(review->results); i++) {
        json_t *result = json_array_get(review->results, i);
        json_t *stale = json_object_get(result, "stale");
        for (size_t j = 0; j < json_array_size(stale); j++) {
            if (!has_stale)
                fputs("<section><h2>Goldens that the update left stale</h2><p>", file);
            has_stale = true;
            MARKUP(file, "@ on ", result, "scene");
            put_text(file, json_string_value(json_array_get(stale, j)));
            fputc('\n', file);
        }
    }
    if (has_stale)
        fputs("</p></section>\n", file);
    if (json_array_size(review->orphans)) {
        fputs("<section><h2>Goldens that have no scene</h2><p>", file);
        put_lines(file, review->orphans);
        fputs("</p></section>\n", file);
    }
}

static void write_row(FILE *file, json_t *result, size_t number)
{
    MARKUP(file, "<tr><td class=\"@\">@</td><td>", result, "outcome", "outcome");
    if (text_at(result, "grade")) {
        MARKUP(file, "<b class=\"grade @\">@</b></td><td>", result, "grade", "grade");
        fprintf(file, "<a href=\"#s%zu\">", number);
        MARKUP(file, "@</a>", result, "scene");
    } else {
        MARKUP(file, "</td><td>@", result, "scene");
    }
    MARKUP(file, "</td><td>@</td><td>", result, "target");
    put_lines(file, json_object_get(result, "notes"));
    fputs("</td></tr>\n", file);
}

static const char page_start[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\"><title>gcnsim test</title>\n<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;"
    "background:#16181d;color:#dde1e8}\n"
    "section{background:#20232a;border-radius:8px;padding:.25rem 1.25rem;margin:1rem 0}\n"
    "h2{font-size:1.05rem;overflow-wrap:anywhere}small,figcaption{color:#939bab}\n"
    "p,pre{white-space:pre-wrap;overflow-wrap:anywhere}\n"
    "pre{background:#16181d;padding:.75rem;border-radius:6px}\n"
    "a{color:inherit}.grade{font-size:.8rem;padding:.1rem .5rem;border-radius:1rem;color:#16181d;"
    "background:#939bab}\n"
    ".large{background:#ff7b72}.local{background:#e5c07b}.slight{background:#7ee787}\n"
    ".cause{border-left:3px solid #e5c07b;padding-left:.75rem}\n"
    ".failed,.error{color:#ff7b72}.passed,.updated{color:#7ee787}.skipped{color:#e5c07b}\n"
    "figure{display:inline-block;width:31%;margin:0 1.5% 0 0}figure div{position:relative}\n"
    "img{display:block;width:100%;image-rendering:pixelated;"
    "background:repeating-conic-gradient(#555 0 25%,#444 0 50%) 0 0/16px 16px}\n"
    "figure i{position:absolute;width:22px;height:22px;margin:-13px;border:2px solid #ff0;"
    "border-radius:50%;box-shadow:0 0 0 1px #000}\n"
    "td{padding:0 1.5rem 0 0;vertical-align:top;white-space:pre-wrap}\n</style>\n";

void write_html(FILE *file, const struct review *review)
{
    json_t *results = review->results;
    fputs(page_start, file);
    fputs("<h1>gcnsim test</h1>\n<p>", file);
    print_tally(file, results);
    fputc('\n', file);
    print_grades(file, results);
    fputs("<a href=\"#all\">All scenes</a></p>\n", file);
    write_leftovers(file, review);
    for (const char *const *grade = grades_by_urgency; *grade; grade++)
        for (size_t i = 0; i < json_array_size(results); i++)
            if (has_text(json_array_get(results, i), "grade", *grade))
                write_section(file, review, i);

    fputs("<h2 id=\"all\">All scenes</h2>\n<table>\n", file);
    for (size_t i = 0; i < json_array_size(results); i++)
        write_row(file, json_array_get(results, i), i);
    fputs("</table>\n</html>\n", file);
}
