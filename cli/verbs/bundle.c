#include <stdio.h>
#include <unistd.h>

#include "audit/bundle/bundle.h"
#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/audit/anchoring.h"
#include "cli/audit/report.h"
#include "cli/jobs.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "cli/views/select.h"
#include "ledger/seals.h"

static bool choose(Invocation *invocation, const Home *home, Str path, BundleRequest *request,
                   Error *error)
{
    Selection selection;
    if (!select_sessions(invocation, &invocation->operands, UNNAMED_IS_ALL, &selection, error) ||
        !select_allows_output(invocation, path, &selection.sessions, error))
        return false;
    for (size_t i = 0; i < selection.sessions.count; i++) {
        const StoredSession *session = &selection.sessions.items[i].stored;
        if (!str_eq(session->archive->path, home->path))
            return fail(error, "only this machine's own sessions can be bundled, not those in %s",
                        session->archive->path.ptr);
        *LIST_PUSH(invocation->arena, &request->sessions) = *session;
    }
    return request->sessions.count > 0 ||
           fail(error, selection.stored ? "no session matches" : "no sessions are recorded");
}

/* Later, `erase` can name this copy. It goes on the record first, so that none is missed. */
static bool record_act(Arena *arena, Home *home, const BundleRequest *request, Str path,
                       Error *error)
{
    if (access(arena_cstr(arena, path_parent(path)), W_OK) != 0)
        return fail_errno(error, "cannot write %s", path.ptr);
    Draft act = context_draft(arena, KIND_BUNDLE, request->digests_only ? "digests" : "bodies");
    json_put_int(&act.head, "sessions", (int64_t)request->sessions.count);
    json_put_str(&act.body, "file", path_resolve(arena, path_current(arena), path));
    return seals_record_act(home, &act, error);
}

static void print_result(Invocation *invocation, const Audit *audit, Str path)
{
    Arena *arena = invocation->arena;
    if (option_given(invocation, "json")) {
        Buf out = buf_new(arena);
        json_open_object(&out, NULL);
        json_put_str(&out, "file", path);
        json_put_int(&out, "sessions", (int64_t)audit->sessions.count);
        json_put_int(&out, "sessions_left_out", audit->left_out);
        json_put_int(&out, "records", audit->total.records);
        json_put_bool(&out, "digests_only", audit->archive->digests_only);
        json_put_bool(&out, "intact", audit_is_intact(audit));
        json_close_object(&out);
        print_json_line(buf_str(&out));
        return;
    }
    Str quoted = text_visible(arena, text_shell_quote(arena, path));
    printf("Wrote %s: %s, %s%s; %s left out.\nCheck it anywhere with: hooktally verify %s\n"
           "Send an auditor the key by another route: hooktally anchor --print-key\n",
           quoted.ptr, words_count(arena, (int64_t)audit->sessions.count, "session").ptr,
           words_count(arena, audit->total.records, "record").ptr,
           audit->archive->digests_only ? " without their bodies" : "",
           words_count(arena, audit->left_out, "session").ptr, quoted.ptr);
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Context context = context_open(arena, STR(""));
    BundleRequest request = {.digests_only = option_given(invocation, "digests-only"),
                             .all_seals = option_given(invocation, "all-seals"),
                             .key_file = anchors_key_file(arena, context.policy)};
    Str path = option_value(invocation, "output");
    Timestamp now = timestamp_format(clock_now_ms());
    Str name =
        arena_format(arena, "hooktally-%.13s%.2s%.2sZ.tar", now.text, now.text + 14, now.text + 17);
    path = !path.len ? name : folder_exists(path.ptr) ? path_join(arena, path, name) : path;
    struct stat status;
    if (str_is(path, "-") || (stat(path.ptr, &status) == 0 && !S_ISREG(status.st_mode)))
        return trouble_saying("a bundle is written to a regular file, which %s is not", path.ptr);
    Audit audit;
    Error error;
    if (!jobs_finish_reading(arena, context.home, &error))
        trouble(&error);
    if (!choose(invocation, context.home, path, &request, &error) ||
        !record_act(arena, context.home, &request, path, &error) ||
        !bundle_write(arena, context.home, &request, path, &audit, &error))
        return trouble_or_tampering(&error);
    print_result(invocation, &audit, path);
    if (audit.problems.count)
        trouble_saying("what it holds is not intact: %s",
                       problem_words(arena, &audit.problems.items[0]).ptr);
    return audit.problems.count ? EXIT_FOUND : EXIT_FINE;
}

const Verb verb_bundle = {
    .name = "bundle",
    .group = GROUP_AUDIT,
    .operands = "[SESSION...]",
    .summary = "pack sessions into one file that verifies offline",
    .description =
        "Writes a tar file of the sessions named, or of all that match, with their seals and "
        "timestamps, a Merkle proof that stands for the home's other seals, a signed checkpoint, "
        "the policies that decided their calls and a checker in plain "
        "shell. Whoever gets it can verify it, read it with --from, and see how many sessions were "
        "left out.",
    .options =
        (const Option[]){
            {"output", "FILE", "where to write it (default: a dated name here)", 'o'},
            {"digests-only", NULL, "leave out all that people and agents wrote", 0},
            {"all-seals", NULL, "show every seal, so that every anchor can be compared", 0},
            OPTIONS_FILTER,
            OPTION_JSON,
            {0}},
    .examples =
        (const Example[]){{"hooktally bundle last -o incident.tar", "one session"},
                          {"hooktally bundle --since 2026-03-01 --until 2026-04-01 --digests-only",
                           "a month, without its content"},
                          {0}},
    .run = run,
};
