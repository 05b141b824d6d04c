#include "cli/who/commits.h"

#include "base/system/clock.h"
#include "base/text/diff.h"
#include "keep/git.h"

enum { GIT_WAIT_MS = 20000, SHORTEST_LINE = 3 };

/* ":100644 100644 OLD NEW M", where an id of zeros is no file. */
static void read_ids(Str entry, CommitFile *file)
{
    Str word[4] = {0};
    for (size_t i = 0; i < COUNT_OF(word); i++)
        str_next(&entry, ' ', &word[i]);
    if (!str_is(word[0], ":000000"))
        blob_id_from_hex(word[2], &file->before);
    if (!str_is(word[1], "000000"))
        blob_id_from_hex(word[3], &file->after);
}

static void read_log(Commits *commits, Str log)
{
    Arena *arena = commits->arena;
    GitCommit *commit = NULL;
    for (Str item; str_next(&log, '\0', &item);) {
        item = str_trim(item);
        Str id = {0}, time = {0};
        int64_t seconds = 0;
        if (commit && str_starts(item, STR(":"))) {
            CommitFile *file = LIST_PUSH(arena, &commit->files);
            read_ids(item, file);
            str_next(&log, '\0', &file->path);
        } else if (str_next(&item, ',', &id) && str_next(&item, ',', &time) &&
                   str_to_int(time, &seconds) && seconds > 0 &&
                   seconds < INT64_MAX / SECOND_MS / 2) {
            commit = LIST_PUSH(arena, &commits->commits);
            *commit = (GitCommit){.id = id, .title = item, .committed_ms = seconds * SECOND_MS};
        }
    }
}

bool commits_ask_git(Commits *commits, Str revision)
{
    Arena *arena = commits->arena;
    commits->is_range = str_contains(revision, STR(".."));
    Str words =
        arena_format(arena,
                     "log --stdin -z --raw --root --no-abbrev --no-renames --no-show-signature "
                     "--no-color --format=%%H,%%ct,%%s --max-count=%d",
                     commits->is_range ? MOST_COMMITS + 1 : 1);
    Str log, input = arena_format(arena, "%.*s\n", STR_ARG(revision));
    if (str_starts(revision, STR("-")) ||
        git_ask(arena, &commits->repo, words.ptr, NULL, input,
                &(Kept){.deadline_ms = clock_steady_ms() + GIT_WAIT_MS}, &log) != GIT_ANSWERED)
        return false;
    read_log(commits, log);
    return true;
}

static bool says_something(Str line)
{
    size_t letters = 0;
    for (size_t i = 0; i < line.len; i++)
        letters += is_alnum(line.ptr[i]) || (unsigned char)line.ptr[i] >= 0x80;
    return letters && line.len >= SHORTEST_LINE;
}

/* Indentation is left out, since a formatter may run between the call and the commit. */
static void add_lines(Map *lines, Str hunks)
{
    for (Str line; str_next(&hunks, '\n', &line);) {
        Str text = str_trim(str_skip(line, 1));
        if (STR_STARTS_ANY(line, "+", "-") && says_something(text))
            map_put(lines, arena_format(lines->arena, "%c%.*s", line.ptr[0], STR_ARG(text)));
    }
}

static void add_difference(Map *lines, Arena *scratch, Str before, Str after)
{
    if (!diff_is_binary(before) && !diff_is_binary(after))
        add_lines(lines, diff_hunks(scratch, before, after));
}

static void read_file(Commits *commits, CommitFile *file, Arena *scratch)
{
    Str before = {0}, after = {0}, git_dir = commits->repo.common_dir;
    kept_expect_blob(commits->kept, git_dir, &file->after, 0);
    if (file->before.size)
        kept_read_blob(scratch, commits->kept, git_dir, &file->before, &before);
    if (file->after.size && kept_read_blob(scratch, commits->kept, git_dir, &file->after, &after))
        file->new_digest = sha256(after);
    file->lines = map_new(commits->arena);
    add_difference(&file->lines, scratch, before, after);
    file->is_read = true;
}

/* From the kept copies while they last, and else from what a file tool was given. */
static Map lines_written(Commits *commits, const Touch *touch, Arena *scratch)
{
    Map lines = map_new(scratch);
    Str before, after;
    Error error;
    Json input = touch->deed->input;
    if (touch->change &&
        change_texts(scratch, commits->kept, touch->change, &before, &after, &error)) {
        add_difference(&lines, scratch, before, after);
        return lines;
    }
    add_lines(&lines, json_get_string(scratch, input, "patch"));
    add_difference(&lines, scratch, STR(""), json_get_string(scratch, input, "content"));
    add_difference(&lines, scratch, json_get_string(scratch, input, "old_string"),
                   json_get_string(scratch, input, "new_string"));
    return lines;
}

/* Later calls may have rewritten some of this call's lines, and other calls may have written most
 * of the commit's. Half of either is evidence; a line that both merely happen to have is not. */
static bool shares_lines(const Map *written, const Map *committed)
{
    size_t shared = 0;
    for (size_t i = 0; i < written->entries.count; i++)
        shared += map_find(committed, written->entries.items[i].key) != NULL;
    return shared &&
           (shared * 2 >= written->entries.count || shared * 2 >= committed->entries.count);
}

static bool file_holds(Commits *commits, CommitFile *file, const Touch *touch, Arena *scratch)
{
    const Change *change = touch->change;
    if (!file->is_read)
        read_file(commits, file, scratch);
    if (change && !version_has_content(&change->after))
        return !file->after.size;
    if (change && digest_eq(change->after.digest, file->new_digest))
        return true;
    Map written = lines_written(commits, touch, scratch);
    return shares_lines(&written, &file->lines);
}

/* The call may have run in any worktree. */
static bool is_same_file(Str absolute, Str relative)
{
    return absolute.len > relative.len && str_ends(absolute, relative) &&
           absolute.ptr[absolute.len - relative.len - 1] == '/';
}

bool commit_holds(Commits *commits, GitCommit *commit, const Touch *touch, Arena *scratch)
{
    if (touch->deed->moves_head || touch->deed->time_ms >= commit->committed_ms + SECOND_MS)
        return false;
    for (size_t i = 0; i < commit->files.count; i++)
        if (is_same_file(touch->path, commit->files.items[i].path) &&
            file_holds(commits, &commit->files.items[i], touch, scratch))
            return true;
    return false;
}
