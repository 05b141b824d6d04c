/* A git remote as a store. Each log has a branch of its own, so machines never race each other, and
 * reading goes through all history, so a later commit cannot hide an anchor. */
#include <inttypes.h>

#include "audit/store/store_kinds.h"
#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/system/process.h"
#include "base/system/temporary.h"
#include "base/text/buf.h"

#define BRANCHES "refs/heads/hooktally/"

enum { GIT_TIMEOUT_MS = 120000, GIT_OUTPUT_LIMIT = 1 << 30, PUSH_TRIES = 3 };

typedef struct {
    Store *store;
    Str folder; /* a bare repository of our own */
    Str output;
} Git;

/* Runs `words`, and then the remote and `refspec` if there is one. */
static bool git_run(Git *git, const char *words, Str refspec, Str input, Error *error)
{
    Arena *arena = git->store->arena;
    ProcessRequest request = {
        .input = input, .timeout_ms = GIT_TIMEOUT_MS, .output_limit = GIT_OUTPUT_LIMIT};
    process_add_words(arena, &request.arguments, "git -c gc.auto=0 -c maintenance.auto=false");
    process_add_words(arena, &request.arguments, words);
    if (refspec.len) {
        str_list_add(arena, &request.arguments, STR("--"));
        str_list_add(arena, &request.arguments, git->store->address);
        str_list_add(arena, &request.arguments, refspec);
    }
    process_add_words(arena, &request.environment,
                      "GIT_TERMINAL_PROMPT=0 GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY "
                      "GIT_COMMON_DIR GIT_NAMESPACE");
    str_list_add(arena, &request.environment, arena_format(arena, "GIT_DIR=%s", git->folder.ptr));
    ProcessResult result;
    if (!process_run(arena, &request, &result, error))
        return fail_within(error, "cannot reach %s", git->store->shown.ptr);
    git->output = result.output;
    Str cause = str_trim(result.errors);
    return result.status == 0 || fail(error, "cannot reach %s: git says: %.*s",
                                      git->store->shown.ptr, STR_ARG(str_take(cause, 300)));
}

static bool git_start(Git *git, Store *store, Error *error)
{
    *git = (Git){.store = store};
    return temporary_folder(store->arena, &git->folder, error) &&
           git_run(git, "init -q --bare --template=", STR(""), STR(""), error);
}

static bool commit_and_push(Git *git, Str name, Str content, Error *error)
{
    Arena *arena = git->store->arena;
    Str branch = arena_format(arena, BRANCHES "%.*s", STR_ARG(path_parent(name)));
    /* A pattern, because fetching a branch that is not there yet would fail. */
    Str pattern = arena_format(arena, "+%s*:%s*", branch.ptr, branch.ptr);
    if (!git_run(git, "fetch -q --no-tags --prune", pattern, STR(""), error) ||
        !git_run(git, "cat-file --batch", STR(""),
                 arena_format(arena, "%s:%.*s\n%s\n", branch.ptr, STR_ARG(name), branch.ptr),
                 error))
        return false;
    Str answers = git->output, first;
    if (str_next(&answers, '\n', &first) && !str_ends(first, STR(" missing")))
        return str_starts(answers, content) ||
               fail(error, "%s holds %.*s already, with other content", git->store->shown.ptr,
                    STR_ARG(name));
    bool is_new = str_ends(answers, STR(" missing\n")) && str_starts(answers, branch);
    Str stream =
        arena_format(arena,
                     "commit %s\ncommitter hooktally <hooktally@localhost> %" PRId64 " +0000\n"
                     "data 14\nAdd an anchor\n%sM 644 inline %.*s\ndata %zu\n%.*s\n",
                     branch.ptr, clock_now_ms() / SECOND_MS,
                     is_new ? "" : arena_format(arena, "from %s^0\n", branch.ptr).ptr,
                     STR_ARG(name), content.len, STR_ARG(content));
    return git_run(git, "fast-import --quiet", STR(""), stream, error) &&
           git_run(git, "push -q --no-verify --no-signed", branch, STR(""), error);
}

bool git_put(Store *store, Str name, Str content, Error *error)
{
    Git git;
    if (!git_start(&git, store, error))
        return false;
    /* Only a push that lost a race is worth another try. */
    for (int tries = 1; !commit_and_push(&git, name, content, error); tries++)
        if (tries == PUSH_TRIES || !str_contains(str_from(error->message), STR("rejected")))
            return false;
    return true;
}

/* Lines are a commit's time, or ":MODE MODE OLD NEW STATUS\tPATH". */
static void read_history(Store *store, Str log, Str suffix, StoreObjectList *objects, Buf *blobs)
{
    int64_t seconds = 0;
    for (Str line; str_next(&log, '\n', &line);) {
        Str change, blob = {0};
        if (str_to_int(line, &seconds) || !str_next(&line, '\t', &change) ||
            !str_ends(line, suffix))
            continue;
        for (int field = 0; field < 4; field++)
            str_next(&change, ' ', &blob);
        if (str_is(change, "D")) {
            store->deleted++;
            continue;
        }
        bool sane = seconds >= 0 && seconds < INT64_MAX / SECOND_MS;
        *LIST_PUSH(store->arena, objects) =
            (StoreObject){.name = line, .version = blob, .time_ms = sane ? seconds * SECOND_MS : 0};
        buf_format(blobs, "%.*s\n", STR_ARG(blob));
    }
}

bool git_list(Store *store, Str suffix, StoreObjectList *objects, Error *error)
{
    Git git;
    if (!git_start(&git, store, error) ||
        !git_run(&git, "fetch -q --no-tags", STR("+" BRANCHES "*:" BRANCHES "*"), STR(""), error) ||
        !git_run(&git,
                 "log --all --root -m --raw --no-abbrev --no-renames --no-color "
                 "--no-show-signature --format=%ct",
                 STR(""), STR(""), error))
        return false;
    Buf blobs = buf_new(store->arena);
    read_history(store, git.output, suffix, objects, &blobs);
    if (!git_run(&git, "cat-file --batch=%(objectsize)", STR(""), buf_str(&blobs), error))
        return false;
    for (size_t i = 0; i < objects->count; i++) {
        Str header;
        int64_t size = 0;
        if (!str_next(&git.output, '\n', &header))
            return fail(error, "git gave too few objects from %s", store->shown.ptr);
        if (!str_to_int(header, &size))
            continue;
        objects->items[i].content = str_take(git.output, (size_t)size);
        git.output = str_skip(git.output, (size_t)size + 1);
    }
    return true;
}
