#include "cli/help.h"

#include <stdio.h>

#include "base/text/buf.h"

enum { HELP_WIDTH = 79, OPTION_COLUMN = 26 };

const char *help_group_title(VerbGroup group)
{
    static const char *const titles[] = {"Set up", "Gate", "Read", "Audit", "Internal"};
    return titles[group];
}

bool help_print_verbs(Str prefix)
{
    bool any = false;
    for (VerbGroup group = GROUP_SETUP; group < GROUP_HIDDEN; group++) {
        bool titled = false;
        for (const Verb *const *verb = all_verbs; *verb; verb++) {
            if ((*verb)->group != group || !str_starts(str_from((*verb)->name), prefix))
                continue;
            if (!any)
                puts("usage: hooktally VERB [OPTIONS]\n\n"
                     "A gate and flight recorder for coding agents.");
            if (!titled)
                printf("\n%s:\n", help_group_title(group));
            printf("  %-14s %s\n", (*verb)->name, (*verb)->summary);
            any = titled = true;
        }
    }
    if (any)
        puts("\n`hooktally VERB --help` gives options and examples.\n"
             "Exit status: 0 fine, 1 found something, 2 could not do the job.");
    return any;
}

/* The cursor is at column `indent` already. */
static void print_paragraphs(const char *text, size_t indent)
{
    for (Str lines = str_from(text), line; str_next(&lines, '\n', &line); putchar('\n')) {
        size_t column = indent;
        for (Str word; str_next(&line, ' ', &word); column += word.len + 1) {
            if (column > indent && column + word.len > HELP_WIDTH) {
                printf("\n%*s", (int)indent, "");
                column = indent;
            }
            printf("%s%.*s", column > indent ? " " : "", STR_ARG(word));
        }
    }
}

static void print_option(Arena *arena, const Option *option)
{
    Buf label = buf_new(arena);
    if (option->letter)
        buf_format(&label, "-%c, ", option->letter);
    buf_format(&label, "--%s %s", option->name, option->value ? option->value : "");
    Str text = str_trim(buf_str(&label));
    if (text.len + 4 > OPTION_COLUMN)
        printf("  %.*s\n%*s", STR_ARG(text), OPTION_COLUMN, "");
    else
        printf("  %-*.*s", OPTION_COLUMN - 2, STR_ARG(text));
    print_paragraphs(option->help, OPTION_COLUMN);
}

void help_print_verb(Arena *arena, const Verb *verb)
{
    printf("usage: hooktally %s%s%s%s\n\n", verb->name, verb->options ? " [OPTIONS]" : "",
           verb->operands ? " " : "", verb->operands ? verb->operands : "");
    print_paragraphs(verb->description, 0);
    if (verb->options)
        puts("\nOptions:");
    for (const Option *option = verb->options; option && option->name; option++)
        print_option(arena, option);
    if (verb->examples)
        puts("\nExamples:");
    for (const Example *example = verb->examples; example && example->command; example++) {
        printf("  %s\n      ", example->command);
        print_paragraphs(example->meaning, 6);
    }
}
