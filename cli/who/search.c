#include "cli/who/search.h"

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/lines.h"
#include "base/system/path.h"

enum { ABBREVIATION = 7, MOST_NEEDLES = 24 };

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
                        const Story *story, Hits *hits)
{
    Str folder = summary_folder(session), there = {0};
    if (target->relative.len && folder.len && is_same_project(target, session))
        there = path_resolve(arena, folder, target->relative);
    for (size_t i = 0; i < story->touches.count; i++) {
        const Touch *touch = &story->touches.items[i];
        if (touch->path.len && !str_is(touch->place, "unknown") && story_deed_ran(touch->deed) &&
            (target->reads_too || !str_is(touch->access, "read")) &&
            (is_at(touch, target->path) || is_at(touch, target->real_path) || is_at(touch, there)))
            *LIST_PUSH(arena, &hits->list) = (Hit){
                session, touch->deed, story_prompt_before(story, touch->deed), .touch = touch};
    }
}

/* Git keeps whole seconds. */
static bool spans(int64_t start_ms, int64_t end_ms, const GitCommit *commit)
{
    return commit->committed_ms && start_ms < commit->committed_ms + SECOND_MS &&
           commit->committed_ms <= end_ms;
}

static void add_maker(Arena *arena, const Target *target, Hit hit, const Story *story, Hits *hits)
{
    const GitCommit *wanted = hit.commit;
    hit.basis = "time";
    for (size_t i = 0; is_same_project(target, hit.session) && i < story->deeds.count; i++) {
        const StoryDeed *deed = story->deeds.items[i];
        if (deed->may_commit && !deed->refused && spans(deed->time_ms, deed->ended_ms, wanted))
            hit.deed = deed;
    }
    for (size_t i = 0; i < story->commits.count; i++) {
        const Commit *commit = &story->commits.items[i];
        /* A call that named another commit did not make this one. */
        if (commit_ids_agree(commit->id, wanted->id))
            hit = (Hit){hit.session, commit->deed, .commit = wanted, .commit_id = commit->id,
                        .basis = commit->basis};
        else if (hit.deed == commit->deed && str_is(str_from(hit.basis), "time") &&
                 str_is(str_from(commit->basis), "output"))
            hit.deed = NULL;
    }
    if (hit.deed) {
        hit.prompt = story_prompt_before(story, hit.deed);
        *LIST_PUSH(arena, &hits->list) = hit;
    }
}

static void add_commit(Arena *arena, Target *target, GitCommit *commit, const Summary *session,
                       const Story *story, Hits *hits)
{
    Hit hit = {session, .commit = commit, .commit_id = commit->id, .basis = "content"};
    add_maker(arena, target, hit, story, hits);
    Arena scratch = {0};
    for (size_t i = 0; is_same_project(target, session) && i < story->touches.count;
         i++, arena_reset(&scratch)) {
        hit.touch = &story->touches.items[i];
        hit.deed = hit.touch->deed;
        if (str_is(hit.touch->access, "read") || !story_deed_ran(hit.deed) ||
            !commit_holds(&target->git, commit, hit.touch, &scratch))
            continue;
        hit.prompt = story_prompt_before(story, hit.deed);
        *LIST_PUSH(arena, &hits->list) = hit;
    }
    arena_free(&scratch);
}

static void add_name(Arena *arena, StrList *needles, Str path)
{
    Buf quoted = buf_new(arena);
    json_quote(&quoted, path_name(path));
    str_list_add(arena, needles, str_skip(str_take(buf_str(&quoted), quoted.len - 1), 1));
}

/* Texts of which a session that concerns the target holds one; none if any session may. */
static StrList needles_for(Arena *arena, const Target *target, const Summary *session)
{
    StrList needles = {0};
    add_name(arena, &needles, target->path);
    add_name(arena, &needles, target->real_path);
    str_list_add(arena, &needles, STR("\"access\":\"delete\""));
    for (size_t i = 0; i < target->git.commits.count && needles.count <= MOST_NEEDLES; i++) {
        const GitCommit *commit = &target->git.commits.items[i];
        if (spans(session->numbers.started_ms, session->numbers.ended_ms, commit))
            return (StrList){0};
        str_list_add(arena, &needles, str_take(commit->id, ABBREVIATION));
        for (size_t j = 0; j < commit->files.count && needles.count <= MOST_NEEDLES; j++)
            add_name(arena, &needles, commit->files.items[j].path);
    }
    return needles.count > MOST_NEEDLES || str_is(target->relative, ".") ? (StrList){0} : needles;
}

/* Searching the raw lines is many times faster than reading a story, and spares most sessions. */
static bool may_concern(Arena *arena, const Target *target, const Summary *session)
{
    StrList needles = needles_for(arena, target, session);
    int fd = needles.count ? file_open_regular(session->stored.path.ptr, NULL, NULL) : -1;
    if (fd < 0)
        return true;
    LineReader lines =
        lines_open(fd, session->stored.start, session->stored.end, RECORD_LINE_LIMIT);
    bool found = false;
    for (Line line; !found && lines_next(&lines, &line);)
        for (size_t i = 0; i < needles.count; i++)
            found = found || (needles.items[i].len && str_contains(line.text, needles.items[i]));
    lines_close(&lines);
    fd_close(&fd);
    return found;
}

static bool search(Arena *arena, Target *target, const Summary *session, Hits *hits, Error *error)
{
    Story story;
    if (!story_read(arena, session, &story, error))
        return false;
    add_touches(arena, target, session, &story, hits);
    for (size_t i = 0; i < target->git.commits.count; i++)
        add_commit(arena, target, &target->git.commits.items[i], session, &story, hits);
    return true;
}

/* A story is read into `scratch` first, and again into lasting memory only if it has a hit. */
bool search_sessions(Arena *arena, Target *target, const SummaryList *sessions, Hits *hits,
                     Error *error)
{
    Arena scratch = {0};
    bool read = true;
    for (size_t i = 0; read && i < sessions->count; i++, arena_reset(&scratch)) {
        const Summary *session = &sessions->items[i];
        Hits trial = {0};
        hits->only_named += is_same_project(target, session) && session->numbers.calls &&
                            !session->numbers.calls_watched;
        read = !may_concern(&scratch, target, session) ||
               (search(&scratch, target, session, &trial, error) &&
                (trial.list.count == 0 || search(arena, target, session, hits, error)));
    }
    arena_free(&scratch);
    return read;
}
