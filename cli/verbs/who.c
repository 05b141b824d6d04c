#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/context.h"
#include "cli/terminal/words.h"
#include "cli/views/changed.h"
#include "cli/who/search.h"

enum { ABBREVIATION = 7, INDENT = 2 };

static bool is_hex(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (hex_value(text.ptr[i]) < 0)
            return false;
    return text.len >= 4;
}

static Target target_of(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Str operand = invocation->operands.items[0], here = path_current(arena);
    Target target = {.path = path_resolve(arena, here, operand),
                     .reads_too = option_given(invocation, "reads")};
    target.real_path = path_real(arena, target.path);
    Repo repo = repo_find(arena, here);
    if (repo.worktree.len && path_eq(target.path, repo.worktree))
        target.relative = STR(".");
    else if (repo.worktree.len && path_within(target.path, repo.worktree))
        target.relative = str_skip(target.path, repo.worktree.len + 1);
    else if (repo.worktree.len == 0 && !path_is_absolute(operand) &&
             !path_within(here, target.path))
        target.relative = operand;
    target.project = option_given(invocation, "from") ? STR("") : repo.project;
    target.git =
        (Commits){arena, kept_open(arena, context_open(arena, STR("")).home->path), .repo = repo};
    bool is_known =
        repo.worktree.len && !file_exists(operand.ptr) && commits_ask_git(&target.git, operand);
    target.git.is_range &= is_known;
    if (!is_known && is_hex(operand))
        LIST_PUSH(arena, &target.git.commits)->id = operand;
    return target;
}

static int latest_first(const void *left, const void *right)
{
    const Hit *one = left, *other = right;
    const StoryDeed *a = one->deed, *b = other->deed;
    if (one->commit != other->commit)
        return (uintptr_t)one->commit < (uintptr_t)other->commit ? -1 : 1;
    if (a == b && one->touch && other->touch)
        return str_compare(one->touch->path, other->touch->path);
    if (a == b)
        return one->touch ? 1 : -1;
    if (a->time_ms != b->time_ms)
        return a->time_ms > b->time_ms ? -1 : 1;
    return (a->seq < b->seq) - (a->seq > b->seq);
}

static void put_change(Buf *out, const Change *change)
{
    if (!change)
        return;
    json_put_str(out, "change", change_kind(change));
    if (change->added != LINES_UNKNOWN) {
        json_put_int(out, "lines_added", change->added);
        json_put_int(out, "lines_removed", change->removed);
    }
    if (change->doubt)
        json_put_bool(out, "unsure", true);
}

static void print_json(Arena *arena, const Hit *hit)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "session", hit->session->stored.id);
    json_put_int(&out, "seq", hit->deed->seq);
    view_put_time(&out, "ts", hit->deed->time_ms);
    json_put_some(&out, "user", hit->session->user);
    json_put_str(&out, "agent", hit->deed->agent);
    json_put_str(&out, "tool", hit->deed->tool);
    json_put_str(&out, "call", hit->deed->call);
    json_put_some(&out, "subject", hit->deed->subject);
    json_put_some(&out, "status", hit->deed->status);
    if (hit->touch) {
        json_put_some(&out, "path", hit->touch->path);
        json_put_some(&out, "access", hit->touch->access);
        put_change(&out, hit->touch->change);
    }
    json_put_some(&out, "commit", hit->commit_id);
    json_put_some(&out, "basis", str_from(hit->basis));
    if (hit->prompt) {
        json_put_str(&out, "prompt", hit->prompt->text);
        json_put_int(&out, "prompt_seq", hit->prompt->seq);
    }
    view_print_object(&out);
}

static void describe_touch(Buf *out, const Summary *session, const Touch *touch)
{
    const Change *change = touch->change;
    buf_format(out, "%s%s %.*s", change && change->doubt ? "perhaps " : "",
               str_is(touch->access, "write")    ? "wrote"
               : str_is(touch->access, "delete") ? "deleted"
                                                 : "read",
               STR_ARG(view_relative(session, touch->path)));
    if (change && change->added != LINES_UNKNOWN)
        buf_format(out, " %s", changed_lines(out->arena, change->added, change->removed).ptr);
}

static Str describe(Arena *arena, const Hit *hit)
{
    const StoryDeed *deed = hit->deed;
    Buf out = buf_new(arena);
    Str basis = str_from(hit->basis);
    if (hit->touch)
        describe_touch(&out, hit->session, hit->touch);
    else
        buf_format(&out, "made %.*s%s", STR_ARG(str_take(hit->commit_id, ABBREVIATION)),
                   str_is(basis, "time")   ? " (by its time)"
                   : str_is(basis, "head") ? " (HEAD after the turn)"
                                           : "");
    buf_format(&out, " · agent %s · record %" PRId64 " · %s", deed->agent.ptr, deed->seq,
               deed->tool.ptr);
    if (str_is(deed->tool, "Bash"))
        buf_format(&out, "%s %s", str_is(deed->status, "error") ? " (failed)" : "",
                   deed->subject.ptr);
    return buf_str(&out);
}

static void print_hits(Arena *arena, size_t indent, const Hit *first, const Hit *end)
{
    for (const Hit *hit = first; hit < end; hit++) {
        if (hit == first || hit->session != hit[-1].session || hit->prompt != hit[-1].prompt) {
            fputs(hit == first || indent ? "" : "\n", stdout);
            view_print_line(indent, STYLE_DIM,
                            arena_format(arena, "%s · session %.*s · %s",
                                         words_age(arena, hit->deed->time_ms).ptr,
                                         STR_ARG(select_label(hit->session)),
                                         view_origin(arena, hit->session).ptr));
            if (hit->prompt)
                view_print_line(indent, STYLE_BOLD, hit->prompt->text);
        }
        view_print_line(indent + INDENT, STYLE_PLAIN, describe(arena, hit));
    }
}

static void print_range(Arena *arena, const Commits *git, const Hit *next, size_t left)
{
    for (size_t i = 0; i < git->commits.count; i++) {
        const GitCommit *commit = &git->commits.items[i];
        size_t count = 0;
        while (count < left && next[count].commit == commit)
            count++;
        fputs(i ? "\n" : "", stdout);
        view_print_line(
            0, STYLE_NAME,
            arena_format(arena, "%.*s %.*s", ABBREVIATION, commit->id.ptr, STR_ARG(commit->title)));
        if (count == 0) {
            view_print_line(INDENT, STYLE_DIM, STR("No recorded call made it or wrote its lines."));
            continue;
        }
        print_hits(arena, INDENT, next, next + count);
        next += count;
        left -= count;
    }
}

static void print_found(const Invocation *invocation, const Target *target, const Hits *hits)
{
    Arena *arena = invocation->arena;
    const Hit *first = hits->list.items;
    if (target->git.is_range)
        print_range(arena, &target->git, first, hits->list.count);
    else
        print_hits(arena, 0, first, LIST_END(hits->list));
    if (hits->list.count == 0)
        return;
    Str around = arena_format(arena, "--around %" PRId64, first->deed->seq);
    printf("\nNext: %s\n",
           styled(arena, STYLE_NAME, view_command(invocation, "log", first->session, around)));
}

static void keep_selected(Hits *hits, const Target *target, const Selection *selection)
{
    size_t kept = 0;
    for (size_t i = 0; i < hits->list.count; i++) {
        const Hit *hit = &hits->list.items[i];
        if (hit->deed->time_ms >= selection->since_ms && hit->deed->time_ms < selection->until_ms &&
            (hit->commit || !target->git.is_range))
            hits->list.items[kept++] = *hit;
    }
    hits->list.count = kept;
    if (kept)
        qsort(hits->list.items, kept, sizeof(Hit), latest_first);
}

static const char *nothing_found(const Target *target)
{
    if (target->git.is_range)
        return "The range holds no commit.";
    if (target->git.commits.count)
        return "No recorded call made that commit.";
    return target->reads_too
               ? "No recorded call named that path."
               : "No recorded call changed that path; --reads includes those that read it.";
}

static void admit_emptied(Arena *arena, const SummaryList *sessions)
{
    int64_t calls = 0;
    for (size_t i = 0; i < sessions->count; i++)
        calls += sessions->items[i].numbers.calls_emptied;
    if (calls)
        trouble_saying("%s not be searched, since bodies were erased or left out",
                       words_count(arena, calls, "call could|calls could").ptr);
}

static int answer(const Invocation *invocation, Target *target)
{
    Arena *arena = invocation->arena;
    Error error;
    Selection selection;
    Hits hits = {0};
    bool json = option_given(invocation, "json");
    if (target->git.commits.count > MOST_COMMITS)
        return trouble_saying("the range holds more than %d commits; give a shorter one",
                              MOST_COMMITS);
    if (!select_sessions(invocation, NULL, UNNAMED_IS_ALL, &selection, &error) ||
        !search_sessions(arena, target, &selection.sessions, &hits, &error))
        return trouble(&error);
    keep_selected(&hits, target, &selection);
    view_begin(invocation, EXIT_FINE);
    if (hits.list.count == 0 && !(target->git.is_range && target->git.commits.count)) {
        view_print_empty(invocation, &selection, nothing_found(target));
        admit_emptied(arena, &selection.sessions);
    } else if (!json) {
        print_found(invocation, target, &hits);
    }
    for (size_t i = 0; json && i < hits.list.count; i++)
        print_json(arena, &hits.list.items[i]);
    if (!json && hits.only_named && !target->git.commits.count)
        view_print_line(0, STYLE_DIM,
                        arena_format(arena, "In %s, only the paths that calls named are known.",
                                     words_count(arena, hits.only_named, "session").ptr));
    return view_status(&selection, EXIT_FINE);
}

static int run(Invocation *invocation)
{
    if (invocation->operands.items[0].len == 0)
        return trouble_saying("the path or commit is empty");
    Target target = target_of(invocation);
    int status = answer(invocation, &target);
    kept_close(target.git.kept);
    return status;
}

const Verb verb_who = {
    .name = "who",
    .group = GROUP_READ,
    .operands = "PATH|COMMIT|RANGE",
    .summary = "tell which session, agent, call and prompt touched a file or made a commit",
    .description =
        "Finds the calls that wrote or deleted a file, or anything in a folder, in any worktree of "
        "the project. For a commit, or each commit of a range, it finds the call that made it and "
        "the calls that wrote its lines, also after a squash, a rebase or a cherry-pick. It "
        "reads every ledger in range, so --since makes it quicker.\n\n"
        "With --json, a call has session, seq, ts, user, agent, tool, call, subject, status, "
        "prompt and prompt_seq. For a file it has path, access, change, lines_added, "
        "lines_removed and unsure. For a commit it has commit and basis: output (git printed "
        "the id), head (it was HEAD after the turn), time (a call that commits was running) or "
        "content (the call wrote its lines).",
    .options = (const Option[]){{"reads", NULL, "include calls that only read it", 0},
                                OPTIONS_FILTER,
                                OPTION_FROM,
                                OPTION_JSON,
                                {0}},
    .examples =
        (const Example[]){{"hooktally who src/app.py", "who changed this file, and why"},
                          {"hooktally who HEAD~2", "who made that commit"},
                          {"hooktally who main..HEAD", "who wrote each commit of this branch"},
                          {"hooktally who .env --reads", "who read it too"},
                          {0}},
    .run = run};
