#include "cli/import/history.h"

#include <errno.h>
#include <stdlib.h>

#include "base/system/file.h"
#include "base/system/path.h"

enum { DEEPEST_FOLDER = 32, DEEPEST_NESTING = 16 };

static void add_path(History *history, Str path, int depth);

History history_new(Arena *arena)
{
    return (History){.arena = arena, .seen = map_new(arena), .found = map_new(arena)};
}

static void add_problem(History *history, const Error *error)
{
    str_list_add(history->arena, &history->problems,
                 arena_copy(history->arena, str_from(error->message)));
}

static void skip(History *history, SkipReason reason, Str path)
{
    if (history->skipped[reason].count++ == 0)
        history->skipped[reason].example = arena_copy(history->arena, path);
}

static bool is_compressed(Str path)
{
    return str_in_nocase(str_skip(path, str_find_last_char(path, '.')), ".zst .gz .xz .bz2 .zip");
}

static void add_file(History *history, Str path, bool named)
{
    Arena *arena = history->arena;
    Transcript *transcript = ARENA_NEW(arena, Transcript);
    Error error;
    if (!transcript_describe(arena, path, transcript, &error)) {
        if (error.code == EINVAL && is_compressed(path))
            error_set(&error, "%s is compressed; unpack it, and import that", path.ptr);
        if (error.code == ENODATA || (!named && error.code == EINVAL))
            skip(history, error.code == ENODATA ? SKIP_NO_CONVERSATION : SKIP_UNKNOWN_FORMAT, path);
        else if (named || error.code != ENOENT)
            add_problem(history, &error);
        return;
    }
    if (history->host != HOST_UNKNOWN && transcript->host != history->host) {
        skip(history, SKIP_NOT_ASKED_FOR, path);
        return;
    }
    map_put(&history->seen, path)->value = transcript;
    if (!named || !str_is(transcript->agent, "main"))
        return;
    StrList children = transcript_children(arena, transcript, transcript->session);
    for (size_t i = 0; i < children.count; i++)
        add_path(history, children.items[i], 1);
}

static void add_folder(History *history, Str folder, int depth)
{
    Arena scratch = {0};
    StrList names = {0};
    Error error;
    if (!folder_list(&scratch, folder.ptr, &names, &error))
        add_problem(history, &error);
    for (size_t i = 0; i < names.count; i++)
        if (!str_in(names.items[i], "tool-results node_modules .git"))
            add_path(history, path_join(&scratch, folder, names.items[i]), depth + 1);
    arena_free(&scratch);
}

static bool has_json_name(Str path)
{
    Str extension = str_skip(path, str_find_last_char(path, '.'));
    return str_in_nocase(extension, ".jsonl .json");
}

static void add_path(History *history, Str path, int depth)
{
    struct stat status = {0};
    if (stat(path.ptr, &status) != 0 && depth > 0)
        return;
    if (depth == 0 && (S_ISFIFO(status.st_mode) || (!status.st_mode && str_is(path, "-")))) {
        Error error;
        error_set(&error, "%s is a pipe; save the transcript to a file, and import that", path.ptr);
        add_problem(history, &error);
        return;
    }
    bool folder = folder_exists(path.ptr);
    if (depth > 0 && str_ends(path, STR(".meta.json"))) /* read with its sub-agent's file */
        return;
    if (folder ? depth > DEEPEST_FOLDER
               : depth > 0 && !(S_ISREG(status.st_mode) && has_json_name(path))) {
        skip(history,
             folder                ? SKIP_TOO_DEEP
             : is_compressed(path) ? SKIP_COMPRESSED
                                   : SKIP_NOT_JSON,
             path);
        return;
    }
    Arena scratch = {0};
    Str real = path_real(&scratch, path_resolve(&scratch, path_current(&scratch), path));
    if (!map_find(&history->seen, real)) {
        map_put(&history->seen, real);
        if (folder)
            add_folder(history, real, depth);
        else
            add_file(history, real, depth == 0);
    }
    arena_free(&scratch);
}

void history_add(History *history, Str path)
{
    add_path(history, arena_copy(history->arena, path), 0);
}

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* A fork starts when its parent did. Unless it says that it is one, the one that ends later is. */
static int compare_files(const void *left, const void *right)
{
    const Transcript *a = left, *b = right;
    int order = order_of(!str_is(a->agent, "main"), !str_is(b->agent, "main"));
    order = order ? order : order_of(a->started_ms, b->started_ms);
    order = order ? order : order_of(a->copied_from.len > 0, b->copied_from.len > 0);
    order = order ? order : order_of(a->last_ms, b->last_ms);
    order = order ? order : order_of(a->bytes, b->bytes);
    return order ? order : str_compare(a->path, b->path);
}

static int compare_sessions(const void *left, const void *right)
{
    const PastSession *const *a = left, *const *b = right;
    return compare_files((*a)->files.items, (*b)->files.items);
}

/* An older host may name only a sub-agent's parent, which may be a sub-agent itself. */
static void join_root_session(const Map *session_of_agent, Transcript *transcript)
{
    const MapEntry *parent;
    for (int depth = 0;
         depth < DEEPEST_NESTING && (parent = map_find(session_of_agent, transcript->session));
         depth++)
        transcript->session = ((const Transcript *)parent->value)->session;
}

static void group(History *history)
{
    Map agents = map_new(history->arena);
    const MapEntry *seen = history->seen.entries.items;
    for (size_t i = 0; i < history->seen.entries.count; i++) {
        Transcript *transcript = seen[i].value;
        if (transcript && transcript->host->transcripts->names_parent &&
            !str_is(transcript->agent, "main"))
            map_put(&agents, transcript->agent)->value = transcript;
    }
    for (size_t i = 0; i < history->seen.entries.count; i++) {
        Transcript *transcript = seen[i].value;
        struct stat status;
        if (!transcript || stat(transcript->path.ptr, &status) != 0)
            continue;
        join_root_session(&agents, transcript);
        MapEntry *slot = map_put(&history->found, transcript->session);
        if (!slot->value)
            slot->value = ARENA_NEW(history->arena, PastSession);
        PastSession *session = slot->value;
        session->id = transcript->session;
        session->bytes += status.st_size;
        *LIST_PUSH(history->arena, &session->files) = *transcript;
        slot->number |= file_modified_ms(&status) >= history->since_ms;
    }
}

static void mark_possible_forks(History *history)
{
    Map beginnings = map_new(history->arena);
    for (size_t i = 0; i < history->sessions.count; i++) {
        PastSession *session = history->sessions.items[i];
        const Transcript *first = session->files.items;
        session->may_be_fork =
            first->resumes || first->copied_from.len ||
            (first->first_message.len && map_put(&beginnings, first->first_message)->number++);
    }
}

void history_finish(History *history)
{
    group(history);
    for (size_t i = 0; i < history->found.entries.count; i++) {
        const MapEntry *slot = &history->found.entries.items[i];
        PastSession *session = slot->value;
        for (size_t j = 0; !slot->number && j < session->files.count; j++)
            skip(history, SKIP_NOT_ASKED_FOR, session->files.items[j].path);
        if (!slot->number)
            continue;
        qsort(session->files.items, session->files.count, sizeof(Transcript), compare_files);
        *LIST_PUSH(history->arena, &history->sessions) = session;
        history->files += (int64_t)session->files.count;
        history->bytes += session->bytes;
    }
    if (history->sessions.count)
        qsort(history->sessions.items, history->sessions.count, sizeof(PastSession *),
              compare_sessions);
    mark_possible_forks(history);
}
