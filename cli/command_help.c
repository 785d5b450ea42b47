/* One command's help. */
#include <stdio.h>
#include <string.h>

#include "cli/command_help.h"

enum { LINE_WIDTH = 80, HELP_COLUMN = 26 };

void print_wrapped(const char *text, int column)
{
    for (int at = column; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        if (at > column && at + 1 + length > LINE_WIDTH)
            at = printf("\n%*s", column, "") - 1;
        at += printf("%s%.*s", at > column ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_flag(const struct flag *flag)
{
    int at = flag->letter ? printf("  -%c, ", flag->letter) : printf("  ");
    at += printf("--%s%s%s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
    if (at + 2 > HELP_COLUMN)
        printf("\n%*s", HELP_COLUMN, "");
    else
        printf("%*s", HELP_COLUMN - at, "");
    print_wrapped(flag->help, HELP_COLUMN);
}

void print_example(const struct example *example)
{
    printf("  gcnsim %s\n      ", example->arguments);
    print_wrapped(example->purpose, 6);
}

void print_command_help(const struct command *command)
{
    printf("Usage: gcnsim %s [OPTION...] %s\n\n", command->name, command->operands);
    print_wrapped(command->description, 0);

    puts("\nOptions:");
    struct flag flags[MAX_FLAGS];
    const size_t count = command_flags(command, flags);
    for (size_t i = 0; i < count; i++)
        print_flag(&flags[i]);

    puts("\nExamples:");
    for (const struct example *example = command->examples; example->arguments; example++)
        print_example(example);
}
