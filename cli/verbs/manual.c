/* Man pages from the verbs' tables. */
#include <string.h>

#include "base/system/file.h"
#include "base/text/buf.h"
#include "base/version.h"
#include "cli/help.h"

/* NULL for a character that roff prints as it is. */
static const char *roff_escape(char c, bool starts_line)
{
    switch (c) {
    case '\\': return "\\e";
    case '-': return "\\-";
    case '\'': return "\\(aq";
    case '~': return "\\(ti";
    case '^': return "\\(ha";
    case '.': return starts_line ? "\\&." : NULL;
    default: return NULL;
    }
}

/* A blank line starts a paragraph, and `code` is bold. */
static void add_text(Buf *page, const char *text)
{
    bool in_code = false;
    for (const char *at = text; *at; at++) {
        bool starts_line = page->ptr[page->len - 1] == '\n';
        const char *escape = roff_escape(*at, starts_line);
        if (*at == '`')
            buf_add(page, (in_code = !in_code) ? STR("\\fB") : STR("\\fP"));
        else if (*at == '\n')
            buf_add(page, starts_line ? STR("") : at[1] == '\n' ? STR("\n.PP\n") : STR("\n.br\n"));
        else
            buf_add(page, escape ? str_from(escape) : (Str){at, 1});
    }
}

static void add_line(Buf *page, const char *request, const char *text)
{
    buf_add(page, str_from(request));
    add_text(page, text);
    buf_add_char(page, '\n');
}

static Str page_name(Arena *arena, const Verb *verb)
{
    Buf name = buf_new(arena);
    buf_add(&name, STR("hooktally"));
    for (Str rest = str_from(verb->name), word; str_next(&rest, ' ', &word);)
        buf_format(&name, "-%.*s", STR_ARG(word));
    return buf_str(&name);
}

static Buf begin_page(Arena *arena, Str name, const char *summary)
{
    Buf page = buf_new(arena);
    buf_format(&page, ".TH %s 1 \"\" \"hooktally " HOOKTALLY_VERSION "\"\n.nh\n.ad l\n", name.ptr);
    add_line(&page, ".SH NAME\n", arena_format(arena, "%s - %s", name.ptr, summary).ptr);
    return page;
}

static void add_option(Buf *page, const Option *option)
{
    Buf label = buf_new(page->arena);
    if (option->letter)
        buf_format(&label, "`-%c`, ", option->letter);
    buf_format(&label, "`--%s`%s%s", option->name, option->value ? " " : "",
               option->value ? option->value : "");
    add_line(page, ".TP\n", buf_str(&label).ptr);
    add_line(page, "", option->help);
}

static Str verb_page(Arena *arena, const Verb *verb)
{
    Buf page = begin_page(arena, page_name(arena, verb), verb->summary);
    add_line(&page, ".SH SYNOPSIS\n",
             arena_format(arena, "`hooktally %s`%s%s%s", verb->name,
                          verb->options ? " [OPTIONS]" : "", verb->operands ? " " : "",
                          verb->operands ? verb->operands : "")
                 .ptr);
    add_line(&page, ".SH DESCRIPTION\n", verb->description);
    buf_add(&page, verb->options ? STR(".SH OPTIONS\n") : STR(""));
    for (const Option *option = verb->options; option && option->name; option++)
        add_option(&page, option);
    buf_add(&page, verb->examples ? STR(".SH EXAMPLES\n") : STR(""));
    for (const Example *example = verb->examples; example && example->command; example++) {
        add_line(&page, ".TP\n", arena_format(arena, "`%s`", example->command).ptr);
        add_line(&page, "", example->meaning);
    }
    add_line(&page, ".SH SEE ALSO\n", "`hooktally`(1)");
    return buf_str(&page);
}

static Str main_page(Arena *arena)
{
    Buf page = begin_page(arena, STR("hooktally"), "a gate and flight recorder for coding agents");
    add_line(&page, ".SH SYNOPSIS\n", "`hooktally` VERB [OPTIONS]");
    add_line(&page, ".SH DESCRIPTION\n",
             "Hooks in a coding agent ask hooktally before each tool call, and record the call in "
             "a hash chain. Start with `hooktally install`. Each verb has a page of its own, such "
             "as `hooktally-install`(1).");
    HelpEntries entries = help_entries(arena);
    for (size_t i = 0; i < entries.count; i++) {
        const HelpEntry *entry = &entries.items[i];
        if (i == 0 || strcmp(entry->title, entry[-1].title) != 0)
            add_line(&page, ".SS ", entry->title);
        add_line(&page, ".TP\n.B ", entry->verb->name);
        add_line(&page, "", entry->verb->summary);
    }
    add_line(&page, ".SH EXIT STATUS\n", "0 fine, 1 found something, 2 could not do the job.");
    add_line(&page, ".SH ENVIRONMENT\n",
             "`HOOKTALLY_PAGER` or `PAGER`: the pager, by default less; empty for none\n"
             "`NO_COLOR`: no colour\n"
             "`COLUMNS`: the width to fit");
    add_line(&page, ".SH FILES\n",
             "`~/.local/state/hooktally` or $HOOKTALLY_HOME: ledgers, seals and keys\n"
             "`/etc/hooktally/policy.yaml`: the administrator's policy\n"
             "`~/.config/hooktally/policy.yaml` or $HOOKTALLY_POLICY: yours\n"
             "`.hooktally.yaml`: a project's");
    return buf_str(&page);
}

static bool write_page(Arena *arena, Str folder, Str name, Str page, Error *error)
{
    return file_replace(arena_format(arena, "%s/%s.1", folder.ptr, name.ptr).ptr, page, 0644,
                        SYNC_NONE, error);
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    if (!invocation->operands.count)
        return trouble_saying("name the folder for the pages");
    Str folder = invocation->operands.items[0];
    Error error;
    bool written = folder_make(folder.ptr, 0755, &error) &&
                   write_page(arena, folder, STR("hooktally"), main_page(arena), &error);
    for (const Verb *const *verb = all_verbs; written && *verb; verb++)
        if ((*verb)->group != GROUP_HIDDEN)
            written =
                write_page(arena, folder, page_name(arena, *verb), verb_page(arena, *verb), &error);
    return written ? EXIT_FINE : trouble(&error);
}

const Verb verb_manual = {
    .name = "manual",
    .group = GROUP_HIDDEN,
    .operands = "FOLDER",
    .summary = "write the man pages",
    .description =
        "Writes hooktally.1 and a page for each verb into FOLDER, as `make install` does.",
    .examples = (const Example[]){{"hooktally manual man1", "write them into man1"}, {0}},
    .run = run,
};
