/* The half of audit/bundle/erase.h that decides what goes. */
#include <errno.h>

#include "audit/bundle/erase.h"
#include "audit/verify/seal_table.h"
#include "base/system/path.h"
#include "ledger/reader.h"
#include "ledger/seals.h"

enum { SIDE_FILE_LIMIT = 1 << 30 };

typedef struct {
    int64_t seq;
    Str call;
} KeptRecord;

typedef struct {
    Arena *arena;
    Arena scratch;
    ErasePlan *plan;
    Str escaped; /* the value as JSON spells it, as in the line that a repair record keeps */
    Map calls;   /* of the chosen records */
    LIST(KeptRecord) kept;
} Planner;

static bool holds_value(const Planner *planner, Str text)
{
    return str_contains(text, planner->plan->choice.value) || str_contains(text, planner->escaped);
}

static bool body_holds_value(Planner *planner, const Record *record)
{
    Str body = record->body;
    if (str_eat(&body, STR("{\"salt\":\"")))
        body = str_skip(body, str_find_char(body, '"'));
    if (holds_value(planner, body))
        return true;
    bool found = false;
    Str rest = str_has_char(body, '\\') ? json_source(record_body(record)) : STR("");
    for (Json token; !found && json_next_token(&rest, &token);)
        found = holds_value(planner, json_string(&planner->scratch, token));
    arena_reset(&planner->scratch);
    return found;
}

static bool is_named(const ErasePlan *plan, int64_t seq)
{
    for (size_t i = 0; i < plan->choice.records.count; i++)
        if (plan->choice.records.items[i].first <= seq && seq <= plan->choice.records.items[i].last)
            return true;
    return false;
}

static bool is_chosen(Planner *planner, const Record *record)
{
    const ErasePlan *plan = planner->plan;
    if (plan->choice.value.len)
        return body_holds_value(planner, record);
    if (plan->choice.records.count == 0)
        return !record_is(record, KIND_ERASE);
    if (record_is(record, KIND_VERDICT) && plan->bodies)
        return true;
    return is_named(plan, record->seq) ||
           (record_is(record, KIND_FLAG) && is_named(plan, json_int(record_head(record, "of"), 0)));
}

static void note_copies(Planner *planner, const Record *record, bool chosen)
{
    ErasePlan *plan = planner->plan;
    plan->reviewed |= record_is(record, KIND_VERDICT);
    plan->in_a_head |= plan->choice.value.len && (str_contains(record->call, plan->choice.value) ||
                                                  str_contains(record->tool, plan->choice.value));
    if (plan->choice.records.count && record->call.len && record->body.len) {
        if (chosen)
            map_put(&planner->calls, record->call);
        else
            *LIST_PUSH(planner->arena, &planner->kept) =
                (KeptRecord){record->seq, arena_copy(planner->arena, record->call)};
    }
    if (!record_is(record, KIND_SESSION | KIND_AGENT))
        return;
    Str transcript = json_get_string(planner->arena, record_body(record), "transcript");
    if (transcript.len && !str_list_has(&plan->transcripts, transcript))
        str_list_add(planner->arena, &plan->transcripts, arena_copy(planner->arena, transcript));
}

static bool scan(Planner *planner, Error *error)
{
    ErasePlan *plan = planner->plan;
    int fd = file_open_regular(plan->path.ptr, NULL, error);
    if (fd < 0)
        return false;
    LineReader lines = lines_open(fd, 0, LINES_TO_END, RECORD_LINE_LIMIT);
    for (Line line; lines_next(&lines, &line);) {
        Record record;
        if (!line.complete || !record_parse(line.text, &record, NULL)) {
            plan->in_torn_tail |= plan->choice.value.len ? holds_value(planner, line.text)
                                                         : plan->choice.records.count == 0;
            continue;
        }
        bool chosen = record.body.len && is_chosen(planner, &record);
        note_copies(planner, &record, chosen);
        plan->records = record.seq;
        if (!chosen)
            continue;
        ranges_add(planner->arena, &plan->ranges, record.seq);
        plan->bodies++;
        plan->bytes += (int64_t)(record.body.len + sizeof ",\"body\":" - 1);
    }
    errno = lines.failure;
    fd_close(&fd);
    bool complete = !lines.failure || fail_errno(error, "cannot read %s", plan->path.ptr);
    lines_close(&lines);
    return complete;
}

static void find_related(Planner *planner)
{
    for (size_t i = 0; i < planner->kept.count; i++)
        if (map_find(&planner->calls, planner->kept.items[i].call))
            ranges_add(planner->arena, &planner->plan->related, planner->kept.items[i].seq);
}

static void find_side_files(Planner *planner)
{
    ErasePlan *plan = planner->plan;
    Str folder = arena_copy(planner->arena, path_parent(plan->path));
    Str prefix = arena_format(planner->arena, "%s.", path_name(plan->path).ptr);
    StrList names;
    folder_list(planner->arena, folder.ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++, arena_reset(&planner->scratch)) {
        Str path = path_join(planner->arena, folder, names.items[i]), text;
        if (!str_starts(names.items[i], prefix) || plan->choice.records.count)
            continue;
        if (!plan->choice.value.len ||
            !file_read(&planner->scratch, path.ptr, SIDE_FILE_LIMIT, &text, NULL) ||
            holds_value(planner, text))
            str_list_add(planner->arena, &plan->side_files, path);
    }
}

static bool check_intact(Arena *scratch, Archive *home, const StoredSession *session,
                         ErasePlan *plan, Error *error)
{
    ChainCheck check =
        session ? verify_session(scratch, session) : seal_table_load(scratch, home)->check;
    plan->closed = check.closed;
    if (check.state == CHAIN_INTACT)
        return true;
    error_set(error, "%s%s is not intact, and erasing from it would hide that (%s)",
              session ? "session " : "", session ? session->id.ptr : SEALS_FILE,
              verify_summary(scratch, &check).ptr);
    error->code = check.state == CHAIN_TAMPERED ? EBADMSG : 0;
    return false;
}

bool erase_plan(Arena *arena, Archive *home, const StoredSession *session, EraseChoice choice,
                ErasePlan *plan, Error *error)
{
    *plan =
        (ErasePlan){.session = session ? session->id : STR(""),
                    .path = session ? session->path : path_join(arena, home->path, STR(SEALS_FILE)),
                    .choice = choice};
    Buf quoted = buf_new(arena);
    json_quote(&quoted, choice.value);
    Planner planner = {.arena = arena,
                       .plan = plan,
                       .escaped = json_raw_string(json_written(&quoted)),
                       .calls = map_new(arena)};
    find_side_files(&planner);
    bool planned =
        scan(&planner, error) &&
        (erase_plan_is_empty(plan) || check_intact(&planner.scratch, home, session, plan, error));
    find_related(&planner);
    arena_free(&planner.scratch);
    return planned;
}

bool erase_plan_is_empty(const ErasePlan *plan)
{
    return plan->bodies == 0 && !plan->in_torn_tail && plan->side_files.count == 0;
}
