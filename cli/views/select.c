#include "cli/views/select.h"

#include <errno.h>

#include "audit/store/store.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/repo.h"
#include "base/text/text.h"
#include "cli/audit/trust.h"
#include "cli/context.h"
#include "cli/terminal/terminal.h"
#include "cli/views/catalog.h"

enum { CANDIDATES_NAMED = 4 };

/* The source and its summaries are each read only if a name needs them. */
typedef struct {
    const Invocation *invocation;
    Arena *arena;
    Str home; /* empty when reading from elsewhere */
    Str where;
    CacheUse cache;
    int64_t since_ms;
    bool opened;
    Source source;
    size_t unreadable;
} Chooser;

typedef struct {
    StrList projects, project_folders, users, branches, hosts;
    int64_t since_ms, until_ms;
} Filters;

/* For what is looked up once a run. */
static Arena lasting;

Str select_home(const Invocation *invocation)
{
    static Str home;
    if (!home.ptr)
        home = arena_copy(&lasting, context_open(invocation->arena, STR("")).home->path);
    return home;
}

Str select_short_id(Str id)
{
    if (id.len != 36 || id.ptr[8] != '-' || id.ptr[13] != '-')
        return id;
    bool starts_with_time = id.ptr[14] == '7';
    return str_take(id, starts_with_time ? 13 : 8);
}

Str select_label(const Summary *summary)
{
    bool is_cramped = terminal_width() < TERMINAL_UNBOUNDED;
    return is_cramped && summary->short_id.len ? summary->short_id : summary->stored.id;
}

bool select_is_here(const Summary *summary)
{
    static Str folder, worktree;
    if (!folder.ptr) {
        folder = path_current(&lasting);
        worktree = repo_find(&lasting, folder).worktree;
    }
    if (summary->worktree.len)
        return path_eq(summary->worktree, worktree.len ? worktree : folder);
    return summary->cwd.len &&
           (worktree.len ? path_within(summary->cwd, worktree) : path_eq(summary->cwd, folder));
}

static Chooser chooser_at(const Invocation *invocation, Str where)
{
    return (Chooser){.invocation = invocation,
                     .arena = invocation->arena,
                     .where = where,
                     .home = where.len ? STR("") : select_home(invocation)};
}

static void report_unreadable(Chooser *chooser, const StrList *problems)
{
    for (size_t i = 0; i < problems->count; i++)
        trouble_saying("%.*s", STR_ARG(problems->items[i]));
    chooser->unreadable += problems->count;
}

static bool open_source(Chooser *chooser, Error *error)
{
    if (chooser->opened)
        return true;
    Arena *arena = chooser->arena;
    Str local = {0};
    if (chooser->where.len == 0) {
        chooser->opened = source_open_home(arena, chooser->home, &chooser->source, error);
    } else {
        const Policy *policy = context_open(arena, STR("")).policy;
        chooser->opened = store_fetch_bundles(arena, chooser->where, &local, error) &&
                          source_open(arena, local, &chooser->source, error) &&
                          trust_mark_unlisted(arena, policy, &chooser->source, error);
    }
    if (chooser->opened)
        report_unreadable(chooser, &chooser->source.unreadable);
    return chooser->opened;
}

static void shorten_ids(const Chooser *chooser, SummaryList *all)
{
    Map users = map_new(chooser->arena);
    for (size_t i = 0; i < chooser->source.sessions.count; i++)
        map_put(&users, select_short_id(chooser->source.sessions.items[i].id))->number++;
    for (size_t i = 0; i < all->count; i++) {
        Str short_id = select_short_id(all->items[i].stored.id);
        if (map_put(&users, short_id)->number == 1)
            all->items[i].short_id = short_id;
    }
}

static bool is_some_other_file(const Summary *summary)
{
    return summary->stored.archive->kind == ARCHIVE_LEDGER && summary->numbers.records == 0;
}

static bool read_all(Chooser *chooser, SummaryList *all, Error *error)
{
    if (!open_source(chooser, error))
        return false;
    StrList problems = {0};
    *all = catalog_read(chooser->arena, &chooser->source, chooser->home, chooser->cache,
                        chooser->since_ms, &problems);
    if (all->count == 1 && is_some_other_file(all->items))
        return fail(error, "%s holds no record that can be read; `hooktally verify` says why",
                    all->items[0].stored.path.ptr);
    report_unreadable(chooser, &problems);
    if (terminal_width() < TERMINAL_UNBOUNDED)
        shorten_ids(chooser, all);
    return true;
}

static Summary *latest_here(const Chooser *chooser, const SummaryList *all, bool or_any)
{
    Summary *latest = NULL;
    for (size_t i = 0; i < all->count; i++) {
        Summary *summary = &all->items[i];
        if (summary->numbers.is_review)
            continue;
        if (chooser->where.len || select_is_here(summary))
            return summary;
        latest = latest ? latest : summary;
    }
    return or_any ? latest : NULL;
}

static bool find_last(Chooser *chooser, bool or_any, Summary *found, Error *error)
{
    SummaryList all;
    if (!read_all(chooser, &all, error))
        return false;
    const Summary *last = latest_here(chooser, &all, or_any);
    if (last)
        *found = *last;
    else if (all.count)
        return fail(error, "no session has run in this worktree; `hooktally sessions` lists all");
    else
        return fail(error, "no sessions are recorded in %s",
                    chooser->where.len ? chooser->where.ptr : chooser->home.ptr);
    return true;
}

static bool find_by_prefix(Chooser *chooser, Str prefix, StoredSession *found, Error *error)
{
    if (!open_source(chooser, error))
        return false;
    Buf candidates = buf_new(chooser->arena);
    size_t matches = 0;
    for (size_t i = 0; i < chooser->source.sessions.count; i++) {
        const StoredSession *session = &chooser->source.sessions.items[i];
        if (!str_starts(session->id, prefix))
            continue;
        *found = *session;
        if (session->id.len == prefix.len)
            return true;
        if (matches++ < CANDIDATES_NAMED)
            buf_format(&candidates, "%s%s", candidates.len ? ", " : "", session->id.ptr);
    }
    if (matches > 1)
        return fail(error, "'%.*s' is ambiguous: %zu sessions start with it (%s%s)",
                    STR_ARG(prefix), matches, buf_str(&candidates).ptr,
                    matches > CANDIDATES_NAMED ? ", …" : "");
    if (matches == 1)
        return true;
    error_set(error, "no session or file '%.*s'; `hooktally sessions` lists them", STR_ARG(prefix));
    error->code = ENOENT;
    return false;
}

/* Only `last` comes with its summary read. */
static bool find_session(Chooser *chooser, Str name, Summary *found, Error *error)
{
    *found = (Summary){0};
    if (name.len == 0 || str_is(name, "last"))
        return find_last(chooser, name.len == 0, found, error);
    if (chooser->home.len && source_find(chooser->arena, chooser->home, name, &found->stored))
        return true;
    if (!find_by_prefix(chooser, name, &found->stored, error))
        return false;
    Str usual = select_short_id(found->stored.id);
    found->short_id = name.len > usual.len ? name : usual;
    return true;
}

/* A session's id wins over a file of the same name. */
static bool find_named(Chooser *chooser, Str name, SummaryList *found, Error *error)
{
    *found = (SummaryList){0};
    if (find_session(chooser, name, LIST_PUSH(chooser->arena, found), error))
        return true;
    bool is_place = file_exists(arena_cstr(chooser->arena, name)) ||
                    store_kind(chooser->arena, name) == STORE_S3;
    if (str_is(name, "last") || !is_place)
        return false;
    Chooser elsewhere = chooser_at(chooser->invocation, arena_copy(chooser->arena, name));
    bool opened = read_all(&elsewhere, found, error);
    chooser->unreadable += elsewhere.unreadable;
    return opened;
}

bool select_one(const Invocation *invocation, Str name, StoredSession *session, Error *error)
{
    Chooser chooser = chooser_at(invocation, option_value(invocation, "from"));
    chooser.cache = CACHE_READ_ONLY;
    SummaryList found;
    if (!find_named(&chooser, name, &found, error))
        return false;
    if (found.count != 1)
        return fail(error, "%.*s holds %zu sessions; give it to --from and name one of them",
                    STR_ARG(name), found.count);
    *session = found.items[0].stored;
    return true;
}

static bool read_named(Chooser *chooser, const StrList *names, SummaryList *chosen, Error *error)
{
    Map seen = map_new(chooser->arena);
    for (size_t i = 0; i < names->count; i++) {
        SummaryList found;
        if (names->items[i].len == 0)
            return fail(error, "a session's name is empty");
        if (!find_named(chooser, names->items[i], &found, error))
            return false;
        for (size_t j = 0; j < found.count; j++) {
            Summary *summary = &found.items[j];
            if (map_put(&seen, summary_key(chooser->arena, summary))->number++)
                continue;
            if (summary->numbers.records == 0 && !summary_read(chooser->arena, summary, error))
                return false;
            *LIST_PUSH(chooser->arena, chosen) = *summary;
        }
    }
    return true;
}

static bool read_filters(const Invocation *invocation, Filters *filters, Error *error)
{
    Arena *arena = invocation->arena;
    *filters = (Filters){.projects = option_values(invocation, "project"),
                         .users = option_values(invocation, "user"),
                         .branches = option_values(invocation, "branch"),
                         .hosts = option_values(invocation, "host"),
                         .until_ms = INT64_MAX};
    for (size_t i = 0; i < filters->projects.count; i++) {
        Str given = filters->projects.items[i];
        if (!str_has_char(given, '/') && !str_in(given, ". .."))
            continue;
        Str folder = path_real(arena, path_resolve(arena, path_current(arena), given));
        Str project = folder_exists(folder.ptr) ? repo_find(arena, folder).project : STR("");
        str_list_add(arena, &filters->project_folders, project.len ? project : folder);
    }
    return option_time(invocation, "since", &filters->since_ms, error) &&
           option_time(invocation, "until", &filters->until_ms, error);
}

/* Whether `name` is the last components of a path or a remote's URL. */
static bool ends_in_name(Str place, Str name)
{
    if (str_ends(place, STR(".git")) && !str_ends(name, STR(".git")))
        place.len -= 4;
    if (name.len == 0 || name.len > place.len)
        return false;
    size_t start = place.len - name.len;
    return str_eq_nocase(str_skip(place, start), name) &&
           (start == 0 || str_has_char(STR("/:"), place.ptr[start - 1]));
}

static bool in_project(const Filters *filters, const Summary *summary)
{
    for (size_t i = 0; i < filters->projects.count; i++)
        if (ends_in_name(summary_project(summary), filters->projects.items[i]) ||
            ends_in_name(summary->repository, filters->projects.items[i]))
            return true;
    for (size_t i = 0; i < filters->project_folders.count; i++)
        if (path_within(summary_project(summary), filters->project_folders.items[i]) ||
            path_within(summary->cwd, filters->project_folders.items[i]))
            return true;
    return filters->projects.count == 0;
}

static bool by_user(const Filters *filters, const Summary *summary)
{
    for (size_t i = 0; i < filters->users.count; i++) {
        Str rest = filters->users.items[i];
        if (summary->user.len && str_eat(&rest, summary->user) &&
            (rest.len == 0 || (str_eat(&rest, STR("@")) && str_eq(rest, summary->machine))))
            return true;
    }
    return filters->users.count == 0;
}

static bool on_branch(const Filters *filters, const Summary *summary)
{
    for (Str rest = summary->branches, branch; str_next(&rest, '\n', &branch);)
        if (str_list_has(&filters->branches, branch))
            return true;
    return filters->branches.count == 0;
}

static void keep_matching(const Filters *filters, SummaryList *sessions)
{
    size_t kept = 0;
    for (size_t i = 0; i < sessions->count; i++) {
        const Summary *summary = &sessions->items[i];
        const SummaryNumbers *numbers = &summary->numbers;
        bool recent =
            numbers->ended_ms >= filters->since_ms || numbers->last_concern_ms >= filters->since_ms;
        if (recent && numbers->started_ms < filters->until_ms && in_project(filters, summary) &&
            by_user(filters, summary) && on_branch(filters, summary) &&
            (filters->hosts.count == 0 || str_list_has(&filters->hosts, summary->host)))
            sessions->items[kept++] = *summary;
    }
    sessions->count = kept;
}

bool select_asks_for_many(const Invocation *invocation)
{
    for (size_t i = 0; i < invocation->options.count; i++)
        if (str_in(str_from(invocation->options.items[i].option->name),
                   "all since until project user branch host"))
            return true;
    return false;
}

bool select_sessions(const Invocation *invocation, const StrList *names, Unnamed unnamed,
                     Selection *selection, Error *error)
{
    Filters filters;
    if (!read_filters(invocation, &filters, error))
        return false;
    *selection = (Selection){.since_ms = filters.since_ms, .until_ms = filters.until_ms};
    SummaryList *sessions = &selection->sessions;
    Chooser chooser = chooser_at(invocation, option_value(invocation, "from"));
    bool named = names && names->count;
    chooser.since_ms = named ? 0 : filters.since_ms;
    if (!(named ? read_named(&chooser, names, sessions, error)
                : read_all(&chooser, sessions, error)))
        return false;
    selection->stored = named ? sessions->count : chooser.source.sessions.count;
    selection->unreadable = chooser.unreadable;
    if (!named && unnamed == UNNAMED_IS_LAST && !select_asks_for_many(invocation)) {
        Summary *last = latest_here(&chooser, sessions, true);
        *sessions = (SummaryList){last, last != NULL, last != NULL};
    }
    keep_matching(&filters, sessions);
    return true;
}

static bool is_in_home(const Invocation *invocation, Str path)
{
    Arena *arena = invocation->arena;
    Str here = path_current(arena);
    Str real = path_real(arena, path_resolve(arena, here, path));
    Str home = path_real(arena, path_resolve(arena, here, select_home(invocation)));
    for (Str rest = STR("sessions policies keys checkpoint " SEALS_FILE), part;
         str_next(&rest, ' ', &part);)
        if (path_within(real, path_join(arena, home, part)))
            return true;
    return false;
}

bool select_allows_output(const Invocation *invocation, Str path, const SummaryList *sessions,
                          Error *error)
{
    struct stat target, source;
    if (stat(path.ptr, &target) != 0)
        return true;
    bool is_record = is_in_home(invocation, path);
    for (size_t i = 0; !is_record && i < sessions->count; i++)
        is_record = stat(sessions->items[i].stored.path.ptr, &source) == 0 &&
                    source.st_dev == target.st_dev && source.st_ino == target.st_ino;
    return !is_record || fail(error, "%s is part of the record; give -o another file", path.ptr);
}
