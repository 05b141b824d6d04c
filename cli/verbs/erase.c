#include <errno.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/lines.h"
#include "base/text/text.h"
#include "cli/actor.h"
#include "cli/audit/copies.h"
#include "cli/audit/report.h"
#include "cli/audit/retention.h"
#include "cli/jobs.h"
#include "cli/keep/forget.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "cli/views/ranges.h"
#include "cli/views/select.h"

enum { SHORTEST_VALUE = 4, VALUE_LIMIT = 1 << 20 };

typedef struct {
    Invocation *invocation;
    Arena *arena;
    Context context;
    EraseChoice choice;
    ErasePlanList plans;
    int64_t bodies;
    Map copies; /* the kept ones that go too */
    int status;
} Erasing;

static Str ask_unseen(Arena *arena, struct termios settings)
{
    struct termios quiet = settings;
    quiet.c_lflag &= ~(tcflag_t)ECHO;
    tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    fputs("The value to erase (it is not shown): ", stderr);
    LineReader lines = lines_open_stream(STDIN_FILENO, VALUE_LIMIT);
    Line line;
    Str value = arena_copy(arena, lines_next(&lines, &line) ? line.text : STR(""));
    lines_close(&lines);
    tcsetattr(STDIN_FILENO, TCSANOW, &settings);
    fputc('\n', stderr);
    return value;
}

static bool read_value(Erasing *erasing, Error *error)
{
    Str *value = &erasing->choice.value;
    struct termios settings;
    if (tcgetattr(STDIN_FILENO, &settings) == 0)
        *value = ask_unseen(erasing->arena, settings);
    else if (!fd_read_all(erasing->arena, STDIN_FILENO, VALUE_LIMIT, value))
        return fail_errno(error, "cannot read the value from standard input");
    *value = str_trim(str_without_bom(*value));
    /* As PowerShell saves it. It would match nothing, which would pass for an all-clear. */
    if (str_has_char(*value, '\0'))
        return fail(error,
                    "the value on standard input holds a NUL; if it is UTF-16, save it as UTF-8");
    if (value->len < SHORTEST_VALUE)
        return fail(error, "the value on standard input must be at least %d characters",
                    SHORTEST_VALUE);
    return !str_contains(option_value(erasing->invocation, "reason"), *value) ||
           fail(error, "the reason holds the value, and would put it back on the record");
}

static bool read_choice(Erasing *erasing, Error *error)
{
    const Invocation *invocation = erasing->invocation;
    bool by_value = option_given(invocation, "value");
    if (by_value && option_given(invocation, "record"))
        return fail(error, "give --record or --value, not both");
    if (invocation->operands.count ? invocation->operands.items[0].len == 0 : !by_value)
        return fail(error,
                    "name a session, or give --value and the leaked value on standard input");
    return by_value ? read_value(erasing, error)
                    : ranges_from_option(invocation, &erasing->choice.records, error);
}

static bool add_plan(Erasing *erasing, Archive *home, const StoredSession *session, Error *error)
{
    ErasePlan plan;
    if (!erase_plan(erasing->arena, home, session, erasing->choice, &plan, error))
        return false;
    for (size_t i = 0; i < plan.choice.records.count; i++)
        if (plan.choice.records.items[i].last > plan.records)
            return fail(error, "session %s has only %s", plan.session.ptr,
                        words_count(erasing->arena, plan.records, "record").ptr);
    if (!erase_plan_is_empty(&plan))
        *LIST_PUSH(erasing->arena, &erasing->plans) = plan;
    erasing->bodies += plan.bodies;
    return true;
}

/* A leaked value should go from every chain that it can, even if one has to be refused. */
static bool plan_everywhere(Erasing *erasing, Error *error)
{
    Source source;
    if (!source_open_home(erasing->arena, erasing->context.home->path, &source, error))
        return false;
    for (size_t i = 0; i <= source.sessions.count; i++) {
        const StoredSession *session = i < source.sessions.count ? &source.sessions.items[i] : NULL;
        if (!add_plan(erasing, source.archives.items[0], session, error) && error->code != ENOENT) {
            int status = trouble_or_tampering(error);
            erasing->status = status > erasing->status ? status : erasing->status;
        }
    }
    return true;
}

static bool plan(Erasing *erasing, Error *error)
{
    const Invocation *invocation = erasing->invocation;
    if (invocation->operands.count == 0)
        return plan_everywhere(erasing, error);
    StoredSession session;
    if (!select_one(invocation, invocation->operands.items[0], &session, error))
        return false;
    if (!str_eq(session.archive->path, erasing->context.home->path))
        return fail(error, "only this machine's own home can be erased from, not %s",
                    session.archive->path.ptr);
    return add_plan(erasing, session.archive, &session, error);
}

static Str describe(const Erasing *erasing)
{
    Arena *arena = erasing->arena;
    const ErasePlanList *plans = &erasing->plans;
    Str where =
        plans->count == 1 && plans->items[0].session.len
            ? arena_format(arena, "session %s", text_line(arena, plans->items[0].session, 100).ptr)
            : words_count(arena, (int64_t)plans->count, "chain");
    Str copies =
        words_count(arena, (int64_t)erasing->copies.entries.count, "kept copy|kept copies");
    if (plans->count == 0)
        return copies;
    return arena_format(arena, "%s from %s%s%s",
                        words_count(arena, erasing->bodies, "body|bodies").ptr, where.ptr,
                        erasing->copies.entries.count ? ", and " : "",
                        erasing->copies.entries.count ? copies.ptr : "");
}

static bool apply(Erasing *erasing, Error *error)
{
    const Invocation *invocation = erasing->invocation;
    Home *home = erasing->context.home;
    const EraseChoice *choice = &erasing->choice;
    Kept *kept = kept_open(erasing->arena, home->path);
    erasing->copies = choice->value.len ? forget_find_holding(kept, choice->value)
                                        : forget_find_planned(kept, &erasing->plans);
    if (erasing->plans.count + erasing->copies.entries.count == 0 ||
        option_given(invocation, "dry-run"))
        return true;
    EraseAct act = {choice->value.len       ? "value"
                    : choice->records.count ? "record"
                                            : "session",
                    actor_describe(erasing->arena), option_value(invocation, "reason")};
    Str question = arena_format(erasing->arena, "Erase %s, for good?", describe(erasing).ptr);
    /* A failure that the worker logged may quote a body. */
    return terminal_confirm(invocation, question, error) &&
           folder_remove(home_path(home, erasing->arena, JOB_LOG).ptr, error) &&
           (trim_copies(kept, &erasing->copies, 0).finished ||
            fail(error, "cannot remove a copy from %s", kept->folder.ptr)) &&
           erase_apply(home, &erasing->plans, act, error);
}

static void print_result(const Erasing *erasing)
{
    Arena *arena = erasing->arena;
    bool dry = option_given(erasing->invocation, "dry-run");
    StrList copies =
        copies_out_of_reach(arena, &erasing->context, &erasing->plans, erasing->choice.value);
    if (option_given(erasing->invocation, "json")) {
        Buf out = buf_new(arena);
        json_open_object(&out, NULL);
        retention_put_plans(&out, &erasing->plans, dry);
        json_put_int(&out, "kept_copies", (int64_t)erasing->copies.entries.count);
        json_put_list(&out, "out_of_reach", &copies);
        json_close_object(&out);
        print_json_line(buf_str(&out));
        return;
    }
    if (erasing->plans.count || erasing->copies.entries.count)
        printf("%s %s.\n", dry ? "Would erase" : "Erased", describe(erasing).ptr);
    else
        puts(erasing->choice.value.len
                 ? "Nothing was erased: no body that can be erased holds that value."
                 : "Nothing was erased: there is no body left there.");
    if (erasing->plans.count == 0 && str_has_char(erasing->choice.value, '\n'))
        puts("All the lines were taken for one value. If they are several, erase each by itself.");
    puts("\nCopies that this cannot reach:");
    for (size_t i = 0; i < copies.count; i++)
        printf("  %s\n", text_visible(arena, copies.items[i]).ptr);
    if (erasing->choice.value.len)
        puts("\nIf the value is a credential, revoke it.");
}

static int run(Invocation *invocation)
{
    Erasing erasing = {.invocation = invocation,
                       .arena = invocation->arena,
                       .context = context_open(invocation->arena, STR(""))};
    Error error;
    if (!retention_allows(erasing.context.policy, "erase", &error) ||
        !read_choice(&erasing, &error) || !plan(&erasing, &error) || !apply(&erasing, &error))
        return trouble_or_tampering(&error);
    print_result(&erasing);
    return erasing.status;
}

const Verb verb_erase = {
    .name = "erase",
    .group = GROUP_AUDIT,
    .operands = "[SESSION]",
    .summary = "remove what was written in a record, a session, or wherever a value leaked",
    .description =
        "Drops bodies for good, along with the caches built from them and the kept copies of files "
        "that they name, and records who did it and "
        "why. The heads stay, so the chain still verifies, and importing the transcript again does "
        "not bring the bodies back. It ends by listing the copies that it cannot reach.\n\n"
        "A leaked value is read from standard input, so that it stays out of your shell's history.",
    .options =
        (const Option[]){
            {"record", "SEQ", "only these records of the session, such as 7 or 7-9,12", 0},
            {"value", NULL, "every body that holds the text on standard input", 0},
            OPTIONS_ERASING,
            {0}},
    .examples =
        (const Example[]){
            {"hooktally erase last --record 12 --reason 'customer data'", "one record"},
            {"hooktally erase 3f2a --reason 'request 4411'", "a whole session"},
            {"hooktally erase --value --yes <token.txt", "a leaked value, everywhere"},
            {0}},
    .run = run,
};
