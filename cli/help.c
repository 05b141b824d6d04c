#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "base/text/buf.h"

enum { HELP_WIDTH = 79, OPTION_COLUMN = 26 };

/* These come first, in the order in which a day needs them, and are left out of their groups. */
static const char *const EVERYDAY[] = {"status", "changes", "undo", "queue", "approve",
                                       "reject", "flags",   "log",  "check", "doctor"};

static bool is_everyday(const Verb *verb)
{
    for (size_t i = 0; i < COUNT_OF(EVERYDAY); i++)
        if (strcmp(verb->name, EVERYDAY[i]) == 0)
            return true;
    return false;
}

HelpEntries help_entries(Arena *arena)
{
    static const char *const titles[] = {"Set up", "Gate", "Read", "Audit"};
    HelpEntries entries = {0};
    for (size_t i = 0; i < COUNT_OF(EVERYDAY); i++)
        for (const Verb *const *verb = all_verbs; *verb; verb++)
            if (strcmp((*verb)->name, EVERYDAY[i]) == 0)
                *LIST_PUSH(arena, &entries) = (HelpEntry){"Every day", *verb};
    for (VerbGroup group = GROUP_SETUP; group < GROUP_HIDDEN; group++)
        for (const Verb *const *verb = all_verbs; *verb; verb++)
            if ((*verb)->group == group && !is_everyday(*verb))
                *LIST_PUSH(arena, &entries) = (HelpEntry){titles[group], *verb};
    return entries;
}

bool help_print_verbs(Arena *arena, Str prefix)
{
    HelpEntries entries = help_entries(arena);
    const char *title = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const HelpEntry *entry = &entries.items[i];
        if (!str_starts(str_from(entry->verb->name), prefix))
            continue;
        if (!title)
            puts("usage: hooktally VERB [OPTIONS]\n\n"
                 "A gate and flight recorder for coding agents. Start with `hooktally install`.\n"
                 "With no verb, it shows the status of this worktree's last session.");
        if (!title || strcmp(title, entry->title) != 0)
            printf("\n%s:\n", entry->title);
        printf("  %-14s %s\n", entry->verb->name, entry->verb->summary);
        title = entry->title;
    }
    if (title)
        puts("\n`hooktally VERB --help` gives options and examples.\n"
             "Exit status: 0 fine, 1 found something, 2 could not do the job.");
    return title != NULL;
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
