#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/lines.h"
#include "base/system/path.h"
#include "base/system/process.h"
#include "base/system/repo.h"
#include "base/text/text.h"
#include "cli/terminal/words.h"
#include "cli/views/story.h"

enum { ABBREVIATION = 7, GIT_WAIT_MS = 5000, INDENT = 2 };

/* An operand may be both, as a file named "cafe" is. */
typedef struct {
    Str path, real_path;
    Str relative; /* to the worktree, so that it finds the file in the project's other ones */
    Str project;  /* empty if the relative path holds in every project */
    bool reads_too;
    Str commit;
    int64_t committed_ms; /* 0 unless git knows the commit */
} Target;

typedef struct {
    const Summary *session;
    const StoryDeed *deed;
    const StoryPrompt *prompt;
    Str path, access; /* or */
    Str commit;
    const char *basis;
} Hit;
typedef LIST(Hit) HitList;

static bool is_hex(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (hex_value(text.ptr[i]) < 0)
            return false;
    return text.len >= 4;
}

/* Git turns HEAD~2 or a tag into an id, and says when the commit was made. */
static void ask_git(Arena *arena, Str revision, Target *target)
{
    ProcessRequest request = {.timeout_ms = GIT_WAIT_MS};
    process_add_words(arena, &request.arguments,
                      "git log -1 --no-show-signature --format=%H,%ct --end-of-options");
    str_list_add(arena, &request.arguments, revision);
    str_list_add(arena, &request.arguments, STR("--"));
    ProcessResult result;
    Str id = {0};
    int64_t seconds = 0;
    if (process_run(arena, &request, &result, NULL) && result.status == 0 &&
        str_next(&result.output, ',', &id) && str_to_int(str_trim(result.output), &seconds) &&
        seconds > 0 && seconds < INT64_MAX / SECOND_MS) {
        target->commit = id;
        target->committed_ms = seconds * SECOND_MS;
    }
}

static Target target_of(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Str operand = invocation->operands.items[0], here = path_current(arena);
    Target target = {.path = path_resolve(arena, here, operand),
                     .reads_too = option_given(invocation, "reads"),
                     .commit = is_hex(operand) ? operand : STR("")};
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
    if (repo.worktree.len && !file_exists(operand.ptr))
        ask_git(arena, operand, &target);
    return target;
}

static bool is_at(const Touch *touch, Str path)
{
    return path.len && (path_within(touch->path, path) ||
                        (str_is(touch->access, "delete") && path_within(path, touch->path)));
}

static bool is_same_project(const Target *target, const Summary *session)
{
    return target->project.len == 0 || path_eq(target->project, summary_project(session));
}

static void add_touches(Arena *arena, const Target *target, const Summary *session,
                        const Story *story, HitList *hits)
{
    Str folder = summary_folder(session), there = {0};
    if (target->relative.len && folder.len && is_same_project(target, session))
        there = path_resolve(arena, folder, target->relative);
    for (size_t i = 0; i < story->touches.count; i++) {
        const Touch *touch = &story->touches.items[i];
        if (touch->path.len && !str_is(touch->place, "unknown") && story_deed_ran(touch->deed) &&
            (target->reads_too || !str_is(touch->access, "read")) &&
            (is_at(touch, target->path) || is_at(touch, target->real_path) || is_at(touch, there)))
            *LIST_PUSH(arena, hits) =
                (Hit){session, touch->deed, story_prompt_before(story, touch->deed),
                      .path = touch->path, .access = touch->access};
    }
}

/* Git keeps whole seconds. */
static bool spans(int64_t start_ms, int64_t end_ms, const Target *target)
{
    return target->committed_ms && start_ms < target->committed_ms + SECOND_MS &&
           target->committed_ms <= end_ms;
}

static void add_commits(Arena *arena, const Target *target, const Summary *session,
                        const Story *story, HitList *hits)
{
    Hit hit = {session, .commit = target->commit, .basis = "time"};
    for (size_t i = 0; is_same_project(target, session) && i < story->deeds.count; i++) {
        const StoryDeed *deed = story->deeds.items[i];
        if (deed->may_commit && !deed->refused && spans(deed->time_ms, deed->ended_ms, target))
            hit.deed = deed;
    }
    for (size_t i = 0; i < story->commits.count; i++) {
        const Commit *commit = &story->commits.items[i];
        /* A call that named another commit did not make this one. */
        if (commit_ids_agree(commit->id, target->commit))
            hit = (Hit){session, commit->deed, .commit = commit->id, .basis = commit->basis};
        else if (hit.deed == commit->deed && str_is(str_from(hit.basis), "time") &&
                 str_is(str_from(commit->basis), "output"))
            hit.deed = NULL;
    }
    if (hit.deed) {
        hit.prompt = story_prompt_before(story, hit.deed);
        *LIST_PUSH(arena, hits) = hit;
    }
}

/* Searching the raw lines is many times faster than reading a story, and spares most sessions. */
static bool may_concern(Arena *arena, const Target *target, const Summary *session)
{
    if (str_is(target->relative, ".") ||
        spans(session->numbers.started_ms, session->numbers.ended_ms, target))
        return true;
    Buf quoted = buf_new(arena);
    json_quote(&quoted, path_name(target->path));
    Str name = str_skip(str_take(buf_str(&quoted), quoted.len - 1), 1);
    Str needles[] = {name, path_name(target->real_path), STR("\"access\":\"delete\""),
                     str_take(target->commit, ABBREVIATION)};
    int fd = file_open_regular(session->stored.path.ptr, NULL, NULL);
    if (fd < 0)
        return true;
    LineReader lines =
        lines_open(fd, session->stored.start, session->stored.end, RECORD_LINE_LIMIT);
    bool found = false;
    for (Line line; !found && lines_next(&lines, &line);)
        for (size_t i = 0; i < COUNT_OF(needles); i++)
            found = found || (needles[i].len && str_contains(line.text, needles[i]));
    lines_close(&lines);
    fd_close(&fd);
    return found;
}

static bool search(Arena *arena, const Target *target, const Summary *session, HitList *hits,
                   Error *error)
{
    Story story;
    if (!story_read(arena, session, &story, error))
        return false;
    add_touches(arena, target, session, &story, hits);
    add_commits(arena, target, session, &story, hits);
    return true;
}

/* A story is read into `scratch` first, and again into lasting memory only if it has a hit. */
static bool search_all(Arena *arena, const Target *target, const SummaryList *sessions,
                       HitList *hits, Error *error)
{
    Arena scratch = {0};
    bool read = true;
    for (size_t i = 0; read && i < sessions->count; i++, arena_reset(&scratch)) {
        const Summary *session = &sessions->items[i];
        HitList trial = {0};
        read = !may_concern(&scratch, target, session) ||
               (search(&scratch, target, session, &trial, error) &&
                (trial.count == 0 || search(arena, target, session, hits, error)));
    }
    arena_free(&scratch);
    return read;
}

static int latest_first(const void *left, const void *right)
{
    const StoryDeed *a = ((const Hit *)left)->deed, *b = ((const Hit *)right)->deed;
    if (a->time_ms != b->time_ms)
        return a->time_ms > b->time_ms ? -1 : 1;
    return (a->seq < b->seq) - (a->seq > b->seq);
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
    json_put_some(&out, "path", hit->path);
    json_put_some(&out, "access", hit->access);
    json_put_some(&out, "commit", hit->commit);
    json_put_some(&out, "basis", str_from(hit->basis));
    if (hit->prompt) {
        json_put_str(&out, "prompt", hit->prompt->text);
        json_put_int(&out, "prompt_seq", hit->prompt->seq);
    }
    view_print_object(&out);
}

static Str describe(Arena *arena, const Hit *hit)
{
    const StoryDeed *deed = hit->deed;
    Buf out = buf_new(arena);
    Str basis = str_from(hit->basis), path = view_relative(hit->session, hit->path);
    if (hit->commit.len)
        buf_format(&out, "made %.*s%s", STR_ARG(str_take(hit->commit, ABBREVIATION)),
                   str_is(basis, "time")   ? " (by its time)"
                   : str_is(basis, "head") ? " (HEAD after the turn)"
                                           : "");
    else
        buf_format(&out, "%s %.*s",
                   str_is(hit->access, "write")    ? "wrote"
                   : str_is(hit->access, "delete") ? "deleted"
                                                   : "read",
                   STR_ARG(path));
    buf_format(&out, " · agent %s · record %" PRId64 " · %s", deed->agent.ptr, deed->seq,
               deed->tool.ptr);
    if (str_is(deed->tool, "Bash"))
        buf_format(&out, "%s %s", str_is(deed->status, "error") ? " (failed)" : "",
                   deed->subject.ptr);
    return buf_str(&out);
}

static void print_hits(const Invocation *invocation, const HitList *hits)
{
    Arena *arena = invocation->arena;
    for (size_t i = 0; i < hits->count; i++) {
        const Hit *hit = &hits->items[i];
        if (i == 0 || hit->session != hit[-1].session || hit->prompt != hit[-1].prompt) {
            fputs(i ? "\n" : "", stdout);
            view_print_line(0, STYLE_DIM,
                            arena_format(arena, "%s · session %.*s · %s",
                                         words_age(arena, hit->deed->time_ms).ptr,
                                         STR_ARG(select_label(hit->session)),
                                         view_origin(arena, hit->session).ptr));
            if (hit->prompt)
                view_print_line(0, STYLE_BOLD, hit->prompt->text);
        }
        view_print_line(INDENT, STYLE_PLAIN, describe(arena, hit));
    }
    Str around = arena_format(arena, "--around %" PRId64, hits->items[0].deed->seq);
    printf("\nNext: %s\n", styled(arena, STYLE_NAME,
                                  view_command(invocation, "log", hits->items[0].session, around)));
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

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error error;
    Selection selection;
    HitList hits = {0};
    if (invocation->operands.items[0].len == 0)
        return trouble_saying("the path or commit is empty");
    Target target = target_of(invocation);
    if (!select_sessions(invocation, NULL, UNNAMED_IS_ALL, &selection, &error) ||
        !search_all(arena, &target, &selection.sessions, &hits, &error))
        return trouble(&error);
    size_t kept = 0;
    for (size_t i = 0; i < hits.count; i++)
        if (hits.items[i].deed->time_ms >= selection.since_ms &&
            hits.items[i].deed->time_ms < selection.until_ms)
            hits.items[kept++] = hits.items[i];
    hits.count = kept;
    view_begin(invocation, EXIT_FINE);
    if (hits.count == 0) {
        view_print_empty(invocation, &selection,
                         target.commit.len  ? "No recorded call made that commit."
                         : target.reads_too ? "No recorded call named that path."
                                            : "No recorded call changed that path; --reads "
                                              "includes those that read it.");
        admit_emptied(arena, &selection.sessions);
        return view_status(&selection, EXIT_FINE);
    }
    qsort(hits.items, hits.count, sizeof(Hit), latest_first);
    if (!option_given(invocation, "json"))
        print_hits(invocation, &hits);
    for (size_t i = 0; option_given(invocation, "json") && i < hits.count; i++)
        print_json(arena, &hits.items[i]);
    return view_status(&selection, EXIT_FINE);
}

const Verb verb_who = {
    .name = "who",
    .group = GROUP_READ,
    .operands = "PATH|COMMIT",
    .summary = "tell which session, agent, call and prompt touched a file or made a commit",
    .description = "Finds the calls that wrote or deleted a file, or anything in a folder, in any "
                   "worktree of the project, or the call that made a commit. It knows the paths "
                   "that calls named, so a file that a script or a build wrote is not found.",
    .options = (const Option[]){{"reads", NULL, "include calls that only read it", 0},
                                OPTIONS_FILTER,
                                OPTION_FROM,
                                OPTION_JSON,
                                {0}},
    .examples = (const Example[]){{"hooktally who src/app.py", "who changed this file, and why"},
                                  {"hooktally who HEAD~2", "who made that commit"},
                                  {"hooktally who .env --reads", "who read it too"},
                                  {0}},
    .run = run};
