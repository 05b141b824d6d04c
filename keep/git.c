#include "keep/git.h"

#include <errno.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/process.h"

enum { GRACE_MS = 1000, PATIENCE_MS = 300000, MOST_PATHSPECS = 64, DEEPEST_MODULE = 8 };
#define OUTPUT_LIMIT ((size_t)1 << 31)

#define HARMLESS_OPTIONS                                                                           \
    "--no-pager --no-optional-locks --no-replace-objects -c core.fsmonitor= "                      \
    "-c core.hooksPath=/dev/null -c protocol.allow=never -c core.untrackedCache=false"
/* A name without a value is taken out of the environment. */
#define HARMLESS_ENVIRONMENT                                                                       \
    "GIT_ALLOW_PROTOCOL=none GIT_NO_LAZY_FETCH=1 GIT_TERMINAL_PROMPT=0 GIT_DIR GIT_WORK_TREE "     \
    "GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_NAMESPACE GIT_EXEC_PATH "              \
    "GIT_GLOB_PATHSPECS GIT_ICASE_PATHSPECS GIT_LITERAL_PATHSPECS GIT_TEST_FSMONITOR"

static bool is_in_a_project(Arena *arena, const Kept *kept, Str folder)
{
    for (size_t i = 0; i < kept->projects.count; i++)
        if (path_within(folder, kept->projects.items[i]))
            return true;
    return repo_find(arena, folder).git_dir.len > 0;
}

static Str find_git(Arena *arena, const Kept *kept)
{
    Str folders = environment("PATH");
    for (Str folder; str_next(&folders, ':', &folder);) {
        Str program = path_resolve(arena, folder, STR("git"));
        if (path_is_absolute(folder) && access(program.ptr, X_OK) == 0 &&
            !is_in_a_project(arena, kept, path_real(arena, path_parent(program))))
            return program;
    }
    return STR("/usr/bin/git");
}

static ProcessRequest request_for(Arena *arena, const Repo *repo, const Kept *kept)
{
    int64_t left_ms = kept->deadline_ms ? kept->deadline_ms - clock_steady_ms() : PATIENCE_MS;
    ProcessRequest request = {.folder = repo->worktree.len ? repo->worktree : STR("/"),
                              .timeout_ms = (left_ms > 0 ? left_ms : 0) + GRACE_MS,
                              .output_limit = OUTPUT_LIMIT};
    StrList *words = &request.arguments;
    str_list_add(arena, words, find_git(arena, kept));
    str_list_add(arena, words, arena_format(arena, "--git-dir=%.*s", STR_ARG(repo->git_dir)));
    str_list_add(arena, words, arena_format(arena, "--work-tree=%.*s", STR_ARG(request.folder)));
    process_add_words(arena, words, HARMLESS_OPTIONS);
    process_add_words(arena, &request.environment, HARMLESS_ENVIRONMENT);
    return request;
}

static GitAnswer run(Arena *arena, const Repo *repo, const ProcessRequest *request, Str *output)
{
    ProcessResult result;
    Error error;
    *output = STR("");
    if (!repo->common_dir.len ||
        !folder_exists(path_join(arena, repo->common_dir, STR("objects")).ptr))
        return GIT_FAILED;
    if (!process_run(arena, request, &result, &error))
        return error.code == ETIMEDOUT ? GIT_LATE : GIT_FAILED;
    *output = result.output;
    return result.status == 0 ? GIT_ANSWERED : GIT_FAILED;
}

GitAnswer git_ask(Arena *arena, const Repo *repo, const char *words, const StrList *paths,
                  Str input, const Kept *kept, Str *output)
{
    ProcessRequest request = request_for(arena, repo, kept);
    request.input = input;
    if (paths)
        str_list_add(arena, &request.arguments, STR("--literal-pathspecs"));
    process_add_words(arena, &request.arguments, words);
    if (paths)
        str_list_add(arena, &request.arguments, STR("--"));
    for (size_t i = 0; paths && i < paths->count; i++)
        str_list_add(arena, &request.arguments, paths->items[i]);
    return run(arena, repo, &request, output);
}

static GitAnswer list(Arena *arena, const Repo *repo, const char *words, const StrList *paths,
                      const Kept *kept, Str *output)
{
    bool are_few = paths && paths->count <= MOST_PATHSPECS;
    return git_ask(arena, repo, words, are_few ? paths : NULL, STR(""), kept, output);
}

static GitFile *file_at(Map *files, Str path)
{
    MapEntry *entry = map_put(files, path);
    if (!entry->value)
        entry->value = ARENA_NEW(files->arena, GitFile);
    return entry->value;
}

/* Takes one "FIELD FIELD FIELD<tab>PATH<NUL>". */
static bool next_row(Str *rest, Str fields[3], Str *path)
{
    return str_next(rest, '\0', path) && str_next(path, ' ', &fields[0]) &&
           str_next(path, ' ', &fields[1]) && str_next(path, '\t', &fields[2]);
}

GitAnswer git_list_committed(const Repo *repo, const StrList *paths, const Kept *kept, Map *files)
{
    Arena scratch = {0};
    Str rest, fields[3], path;
    GitAnswer answer = list(&scratch, repo, "ls-tree -r -z HEAD", paths, kept, &rest);
    while (next_row(&rest, fields, &path))
        if (str_is(fields[1], "blob"))
            blob_id_from_hex(fields[2], &file_at(files, path)->committed);
    arena_free(&scratch);
    return answer;
}

static int64_t take_number(Str *rest, char separator)
{
    Str digits = {0};
    int64_t number = 0;
    str_next(rest, separator, &digits);
    return str_to_int(digits, &number) && number <= UINT32_MAX && number > 0 ? number : 0;
}

/* After each row, --debug prints lines such as "  mtime: SECONDS:NANOSECONDS". */
static void take_details(Str *rest, GitFile *file)
{
    for (Str line; str_eat(rest, STR("  ")) && str_next(rest, '\n', &line);) {
        if (str_eat(&line, STR("mtime: "))) {
            file->modified_ns = take_number(&line, ':') * 1000000000;
            file->modified_ns += take_number(&line, '\t');
        } else if (str_eat(&line, STR("size: "))) {
            file->size = take_number(&line, '\t');
        }
    }
}

GitAnswer git_list_staged(const Repo *repo, const StrList *paths, const Kept *kept, Map *files)
{
    Arena scratch = {0};
    Str rest, fields[3], path;
    GitAnswer answer = list(&scratch, repo, "ls-files -z -s --debug", paths, kept, &rest);
    while (next_row(&rest, fields, &path)) {
        GitFile *file = file_at(files, path);
        if (!str_is(fields[0], "160000"))
            blob_id_from_hex(fields[1], &file->staged);
        take_details(&rest, file);
    }
    arena_free(&scratch);
    return answer;
}

bool git_ignores(Arena *arena, const Repo *repo, Str path, const Kept *kept)
{
    Str input = arena_format(arena, "./%.*s", STR_ARG(path)), output;
    input.len++;
    return git_ask(arena, repo, "check-ignore -z --stdin", NULL, input, kept, &output) ==
           GIT_ANSWERED;
}

static Str as_lines(Arena *arena, const StrList *ids)
{
    Buf lines = buf_new(arena);
    for (size_t i = 0; i < ids->count; i++) {
        buf_add(&lines, ids->items[i]);
        buf_add_char(&lines, '\n');
    }
    return buf_str(&lines);
}

/* A blob that is merely among the objects, as after `git add` and a reset, is lost to most people.
 */
GitAnswer git_list_held(const Repo *repo, const StrList *ids, const Kept *kept, Map *held)
{
    Arena *arena = held->arena;
    Map present = map_new(arena);
    Str rest, line, id;
    GitAnswer answer =
        git_ask(arena, repo, "cat-file --batch-check", NULL, as_lines(arena, ids), kept, &rest);
    while (str_next(&rest, '\n', &line))
        if (str_next(&line, ' ', &id) && str_starts(line, STR("blob ")))
            map_put(&present, id);
    if (present.entries.count == 0)
        return answer;
    const char *words =
        "rev-list --objects --max-count=64 --all --reflog --indexed-objects --missing=allow-any";
    answer = git_ask(arena, repo, words, NULL, STR(""), kept, &rest);
    while (str_next(&rest, '\n', &line))
        if (str_next(&line, ' ', &id) && map_find(&present, id))
            map_put(held, id);
    return answer;
}

static void add_module_objects(Buf *folders, Str modules, int depth)
{
    Arena *arena = folders->arena;
    StrList names;
    if (depth > DEEPEST_MODULE || !folder_list(arena, modules.ptr, &names, NULL))
        return;
    for (size_t i = 0; i < names.count; i++) {
        Str module = path_join(arena, modules, names.items[i]);
        Str objects = path_join(arena, module, STR("objects"));
        bool is_repository = folder_exists(objects.ptr);
        if (is_repository)
            buf_format(folders, "%s:", objects.ptr);
        add_module_objects(
            folders, is_repository ? path_join(arena, module, STR("modules")) : module, depth + 1);
    }
}

void git_fetch_blobs(Str git_dir, const StrList *ids, const Kept *kept, Map *blobs)
{
    Arena *arena = blobs->arena;
    Repo repo = {.git_dir = git_dir, .common_dir = git_dir};
    ProcessRequest request = request_for(arena, &repo, kept);
    process_add_words(arena, &request.arguments, "cat-file --batch");
    request.input = as_lines(arena, ids);
    Buf alternates = buf_new(arena);
    buf_add(&alternates, STR("GIT_ALTERNATE_OBJECT_DIRECTORIES="));
    add_module_objects(&alternates, path_join(arena, git_dir, STR("modules")), 0);
    str_list_add(arena, &request.environment, buf_str(&alternates));
    Str rest, line, id, type;
    run(arena, &repo, &request, &rest);
    while (str_next(&rest, '\n', &line) && str_next(&line, ' ', &id)) {
        MapEntry *blob = map_put(blobs, id);
        int64_t size = 0;
        if (!str_next(&line, ' ', &type) || !str_to_int(line, &size) || (uint64_t)size > rest.len)
            continue;
        blob->value = (char *)rest.ptr;
        blob->number = size;
        rest = str_skip(rest, (size_t)size + 1);
    }
}
