/* hooktally changes: what each call did to the files. */
#include <stdio.h>

#include "base/text/diff.h"
#include "base/text/text.h"
#include "cli/context.h"
#include "cli/keep/history.h"
#include "cli/setup/line_diff.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/view.h"
#include "ledger/redact/redact.h"

typedef struct {
    const Invocation *invocation;
    Arena *arena;
    Home *home;
    Kept *kept;
    ChangeHistory history;
    Arena scratch;
    int64_t shown, discarded;
} Listing;

/* What went comes first, since it is what a reader must not miss. */
static Changes chosen_files(const Listing *listing, const ChangeRecord *record)
{
    Changes chosen = {0};
    for (int gone = 1; record->deed->is_chosen && gone >= 0; gone--)
        for (size_t i = 0; i < record->changes.count; i++) {
            const Change *change = &record->changes.items[i];
            if (change_is_of_file(change) && history_has_path(&listing->history, change->path) &&
                (change->discarded || !version_has_content(&change->after)) == gone)
                *LIST_PUSH(listing->arena, &chosen) = *change;
        }
    return chosen;
}

static bool is_kept(const Listing *listing, const Change *change)
{
    return !version_has_content(&change->before) ||
           kept_holds(listing->kept, change->repository, &change->before);
}

/* Both versions, redacted; or else why there is no diff. */
static Str read_texts(Listing *listing, const Change *change, Str *before, Str *after)
{
    Arena *scratch = &listing->scratch;
    Error error;
    if (!change_texts(scratch, listing->kept, change, before, after, &error))
        return arena_copy(scratch, str_from(error.message));
    if (diff_is_binary(*before) || diff_is_binary(*after))
        return STR("it is not text");
    *before = redact(listing->home, scratch, STR(""), *before, NULL);
    *after = redact(listing->home, scratch, STR(""), *after, NULL);
    return STR("");
}

static Str shown_path(Listing *listing, const Change *change)
{
    return redact(listing->home, &listing->scratch, STR("path"), change->path, NULL);
}

static void print_object(Listing *listing, const Deed *deed, const Change *change)
{
    Buf out = buf_new(&listing->scratch);
    json_open_object(&out, NULL);
    json_put_str(&out, "session", listing->history.session.id);
    json_put_int(&out, "seq", deed->seq);
    json_put_str(&out, "call", deed->is_undo ? STR("undo") : deed->id);
    json_put_str(&out, "agent", deed->agent);
    json_put_some(&out, "tool", deed->tool);
    json_put_str(&out, "path", shown_path(listing, change));
    json_put_str(&out, "change", change_kind(change));
    json_put_bool(&out, "kept", is_kept(listing, change));
    json_put_bool(&out, "discarded", change->discarded);
    if (!is_kept(listing, change))
        json_put_text(&out, "why", version_excuse(&change->before));
    if (change->added != LINES_UNKNOWN) {
        json_put_int(&out, "lines_added", change->added);
        json_put_int(&out, "lines_removed", change->removed);
    }
    if (change->doubt)
        json_put_text(&out, "unsure", change->doubt == DOUBT_OVERLAP ? "overlap" : "person");
    Str before, after;
    if (option_given(listing->invocation, "patch") &&
        !read_texts(listing, change, &before, &after).len)
        json_put_str(&out, "patch", diff_hunks(&listing->scratch, before, after));
    view_print_object(&out);
}

static unsigned git_mode(const FileVersion *version)
{
    return S_ISLNK(version->mode) ? S_IFLNK : S_IFREG | (version->mode & S_IXUSR ? 0755 : 0644);
}

static void print_patch(Listing *listing, const Change *change)
{
    Arena *scratch = &listing->scratch;
    Str path = history_show_path(scratch, &listing->history, shown_path(listing, change)), before,
        after;
    str_eat(&path, STR("/"));
    bool was = version_has_content(&change->before), is = version_has_content(&change->after);
    Str trouble = read_texts(listing, change, &before, &after);
    if (trouble.len) {
        print_styled(STYLE_FLAG, "# %s was %s, and has no diff: %s.\n", path.ptr,
                     change_kind(change).ptr, text_visible(scratch, trouble).ptr);
        return;
    }
    print_styled(STYLE_BOLD, "diff --git a/%s b/%s\n", path.ptr, path.ptr);
    if (!was || !is)
        printf("%s file mode %o\n", is ? "new" : "deleted",
               git_mode(is ? &change->after : &change->before));
    else if (git_mode(&change->before) != git_mode(&change->after))
        printf("old mode %o\nnew mode %o\n", git_mode(&change->before), git_mode(&change->after));
    if (str_eq(before, after))
        return;
    print_styled(STYLE_BOLD, "--- %s%s\n+++ %s%s\n", was ? "a/" : "/dev/null", was ? path.ptr : "",
                 is ? "b/" : "/dev/null", is ? path.ptr : "");
    line_diff_print_hunks(scratch, before, after);
}

static Str remarks(const Listing *listing, const Change *change)
{
    StrList all = {0};
    Arena *arena = listing->arena;
    if (change->discarded)
        str_list_add(arena, &all, STR("discarded work"));
    if (version_has_content(&change->before) && version_has_content(&change->after) &&
        change->before.mode != change->after.mode && S_ISREG(change->before.mode) &&
        S_ISREG(change->after.mode))
        str_list_add(arena, &all,
                     arena_format(arena, "mode %o to %o", change->before.mode & 07777,
                                  change->after.mode & 07777));
    if (!is_kept(listing, change))
        str_list_add(arena, &all,
                     arena_format(arena, "not kept: %s", version_excuse(&change->before)));
    if (change->doubt)
        str_list_add(arena, &all,
                     change->doubt == DOUBT_OVERLAP
                         ? STR("cannot tell: other calls were running")
                         : STR("cannot tell: a person may have done it"));
    Buf out = buf_new(arena);
    for (size_t i = 0; i < all.count; i++)
        buf_format(&out, "%s%s", i ? "; " : "", all.items[i].ptr);
    return buf_str(&out);
}

static void print_table(Listing *listing, const Changes *changes)
{
    static const Column columns[] = {
        {0}, {.least = 24, .keep_end = true}, {.right = true}, {.right = true}, {.least = 16}};
    Arena *arena = listing->arena;
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = 2;
    for (const Change *change = changes->items; change < LIST_END(*changes); change++) {
        table_cell(&table, version_has_content(&change->after) ? STYLE_PLAIN : STYLE_BAD,
                   change_kind(change));
        table_cell(&table, STYLE_PLAIN,
                   history_show_path(arena, &listing->history, shown_path(listing, change)));
        table_cell(&table, STYLE_GOOD,
                   change->added > 0 ? arena_format(arena, "+%lld", (long long)change->added)
                                     : STR(""));
        table_cell(&table, STYLE_BAD,
                   change->removed > 0 ? arena_format(arena, "-%lld", (long long)change->removed)
                                       : STR(""));
        table_cell(&table, STYLE_FLAG, remarks(listing, change));
    }
    table_print(&table);
}

static void print_heading(const Listing *listing, const Deed *deed)
{
    Arena *arena = listing->arena;
    bool is_main = str_in(deed->agent, "main unknown");
    Str what = deed->is_undo
                   ? STR("undo")
                   : arena_format(arena, "%s%s%s  %.*s",
                                  is_main ? "" : arena_cstr(arena, view_agent(deed->agent)),
                                  is_main ? "" : " ", deed->tool.ptr, STR_ARG(deed->summary));
    view_print_line(0, STYLE_BOLD,
                    arena_format(arena, "#%lld  %s  %s", (long long)deed->seq,
                                 words_clock(arena, deed->time_ms).ptr, what.ptr));
}

static void print_record(Listing *listing, const ChangeRecord *record, const Deed **last)
{
    bool is_json = option_given(listing->invocation, "json"),
         is_patch = option_given(listing->invocation, "patch");
    Changes changes = chosen_files(listing, record);
    if (changes.count == 0)
        return;
    if (is_patch)
        changes_expect_texts(listing->kept, &changes);
    if (!is_json && record->deed != *last)
        print_heading(listing, record->deed);
    *last = record->deed;
    if (!is_json && !is_patch)
        print_table(listing, &changes);
    for (size_t i = 0; i < changes.count; i++) {
        if (is_json)
            print_object(listing, record->deed, &changes.items[i]);
        else if (is_patch)
            print_patch(listing, &changes.items[i]);
        listing->shown++;
        listing->discarded = record->deed->is_undo
                                 ? 0
                                 : listing->discarded + (changes.items[i].discarded &&
                                                         is_kept(listing, &changes.items[i]));
        arena_reset(&listing->scratch);
    }
}

static void print_ending(const Listing *listing)
{
    Arena *arena = listing->arena;
    const ChangeHistory *history = &listing->history;
    if (listing->shown == 0)
        puts("No change is recorded.");
    history_print_gaps(arena, history);
    if (listing->discarded && !option_given(listing->invocation, "patch"))
        printf("\nTo bring back the discarded work: %s\n",
               styled(arena, STYLE_NAME,
                      arena_format(
                          arena, "hooktally undo %s --discarded",
                          text_visible(arena, text_shell_quote(arena, history->session.id)).ptr)));
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Listing listing = {
        .invocation = invocation, .arena = arena, .home = context_open(arena, STR("")).home};
    listing.kept = kept_open(arena, listing.home->path);
    history_wait(listing.kept);
    StoredSession session;
    Error error;
    if (!select_one(invocation,
                    invocation->operands.count ? invocation->operands.items[0] : STR(""), &session,
                    &error) ||
        !history_read(invocation, listing.kept, &session, &listing.history, &error))
        return trouble(&error);
    home_load_key(listing.home, false, NULL);
    view_begin(invocation, EXIT_FINE);
    const Deed *last = NULL;
    for (size_t i = 0; i < listing.history.records.count; i++)
        print_record(&listing, &listing.history.records.items[i], &last);
    if (!option_given(invocation, "json"))
        print_ending(&listing);
    arena_free(&listing.scratch);
    kept_close(listing.kept);
    return EXIT_FINE;
}

const Verb verb_changes = {
    .name = "changes",
    .group = GROUP_READ,
    .operands = "[SESSION]",
    .summary = "show what each call really did to the files",
    .description = "Lists the files that each call added, modified or deleted, whether or not it "
                   "named them. Discarded work is content that the session did not write and git "
                   "does not hold. Diffs come from the kept copies, with secrets redacted.",
    .options =
        (const Option[]){
            OPTION_RECORD, OPTION_PATH, {"patch", NULL, "show the diffs", 'p'}, OPTION_JSON, {0}},
    .examples =
        (const Example[]){{"hooktally changes", "the latest session here"},
                          {"hooktally changes --path src --patch", "its diffs in one folder"},
                          {0}},
    .run = run};
