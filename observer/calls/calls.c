#include "observer/calls/calls.h"

#include "base/json/json_digest.h"
#include "base/system/path.h"
#include "observer/folds.h"

#define MADE_ID_PREFIX "ht-"

/* Calls of one input that are in flight together; the older ones never got a result. */
enum { MOST_IN_FLIGHT = 64 };
enum { MOST_AMENDED = 256, MOST_SECRET_FILES = 64 };

Str call_input_digest(Arena *arena, const Home *home, const ToolCall *call)
{
    Digest input = json_digest(arena, call->input);
    Digest whole = sha256_parts((Str[]){digest_bytes(&input), call->tool}, 2);
    return keyed_digest_hex(arena, keyed_digest(&home->key, "input", digest_bytes(&whole)));
}

static bool edits_in_place(const Effects *effects, const PathEffect *effect)
{
    return effect->command >= 0 && !(effect->traits & TRAIT_REDIRECTED) &&
           str_in(effects->commands.items[effect->command].program, "sed gsed perl ruby patch");
}

/* Editing a file, adding to it or changing its mode does not make it the session's own, and
 * nor does naming a repository that was there already, as a clone that fails does. */
static void write_amended(const ToolCall *call, const World *world, const Effects *effects,
                          Buf *body)
{
    bool edits = str_in(call->tool, "Edit MultiEdit NotebookEdit");
    StrList amended = {0};
    for (size_t i = 0; i < effects->paths.count && amended.count < MOST_AMENDED; i++) {
        const PathEffect *effect = &effects->paths.items[i];
        bool in_place = edits || edits_in_place(effects, effect) ||
                        effect->traits & (TRAIT_APPEND | TRAIT_METADATA | TRAIT_DRY_RUN);
        if (effect->access & ACCESS_WRITE &&
            ((in_place && effect->place == PLACE_ELSEWHERE) ||
             path_eq(world_answer(world, STR("repository"), effect->path), effect->path)))
            str_list_add(body->arena, &amended, effect->path);
    }
    if (amended.count)
        json_put_list(body, "amended", &amended);
}

/* So that a later call which sends one of them is held. */
static void write_secret_files(StrList files, Buf *body)
{
    files.count = files.count < MOST_SECRET_FILES ? files.count : MOST_SECRET_FILES;
    if (files.count)
        json_put_list(body, "sensitive", &files);
}

void call_describe(Draft *draft, const ToolCall *call, Str input_digest, const World *world,
                   const Effects *effects)
{
    draft->tool = call->tool;
    draft->call = call->id;
    json_put_raw(&draft->body, "input", call->input);
    json_put_str(&draft->body, "input_digest", input_digest);
    if (!str_eq(call->host_tool, call->tool))
        json_put_some(&draft->body, "host_tool", call->host_tool);
    json_put_some(&draft->body, "cwd", world->cwd);
    effects_write_paths(effects, &draft->body);
    write_amended(call, world, effects, &draft->body);
    write_secret_files(effects->secret_files, &draft->body);
    world_write(world, &draft->body);
}

void result_describe(Draft *draft, const ToolCall *call, const ToolResult *result)
{
    draft->tool = call->tool;
    draft->call = call->id;
    json_put_str(&draft->head, "status", result_status_name(result->status));
    if (result->status_untold)
        json_put_bool(&draft->head, "status_untold", true);
    json_put_raw(&draft->body, "output", result->output);
    if (result->duration_ms >= 0)
        json_put_int(&draft->body, "duration_ms", result->duration_ms);
    json_put_some(&draft->body, "spawned_agent", result->spawned_agent);
}

static int64_t digest_number(Str input_digest)
{
    return input_digest.len ? (int64_t)(str_hash(input_digest) | 1) : 0;
}

static bool lists(Json paths, Str path)
{
    for (JsonCursor at = json_each(paths); json_next(&at);)
        if (json_is_str(at.value, path))
            return true;
    return false;
}

static void note_writes(Session *session, Arena *scratch, const Record *call, Json paths,
                        Json amended, Json input)
{
    Fact fact = {.offset = call->offset};
    bool adds_worktree =
        json_exists(paths) &&
        str_contains(json_raw_string(json_get(input, "command")), STR("worktree add"));
    for (JsonCursor at = json_each(paths); json_next(&at);) {
        if (!json_is(json_get(at.value, "access"), "write"))
            continue;
        Str path = json_get_string(scratch, at.value, "path");
        if (lists(amended, path))
            continue;
        session_note(session, "wrote", path, fact);
        if (adds_worktree)
            session_note(session, "worktree", path, fact);
    }
}

/* Links the calls of one input, newest first. */
static void note_awaiting(Session *session, const Record *call, Str input_digest)
{
    Fact earlier;
    if (session_fact(session, "awaiting", input_digest, &earlier))
        session_note(session, "earlier", call->call, earlier);
    session_note(session, "awaiting", input_digest, (Fact){.offset = call->offset});
}

void calls_fold(Session *session, Arena *scratch, const Record *record)
{
    if (record_is(record, KIND_RESULT))
        session_note(session, "result", record->call, (Fact){.offset = record->offset});
    if (!record_is(record, KIND_CALL))
        return;
    enum { INPUT, DIGEST, PATHS, AMENDED, SENSITIVE, MEMBERS };
    Json body[MEMBERS];
    json_pick(record_body(record), "input input_digest paths amended sensitive", body);
    Str digest = json_raw_string(body[DIGEST]);
    session_note(session, "call", record->call, (Fact){record->offset, digest_number(digest)});
    if (outcome_is(record->outcome, OUTCOME_STOPPED))
        return;
    note_writes(session, scratch, record, body[PATHS], body[AMENDED], body[INPUT]);
    for (JsonCursor at = json_each(body[SENSITIVE]); json_next(&at);)
        session_note(session, "sensitive", json_string(scratch, at.value),
                     (Fact){.offset = record->offset});
    if (digest.len && str_starts(record->call, STR(MADE_ID_PREFIX)))
        note_awaiting(session, record, digest);
}

static bool find(Session *session, Arena *arena, const char *purpose, Str id, Record *record)
{
    id = record_name(arena, id);
    return id.len && (record ? session_fact_record(session, arena, purpose, id, record)
                             : session_fact(session, purpose, id, NULL));
}

bool calls_find(Session *session, Arena *arena, Str id, Record *record)
{
    return find(session, arena, "call", id, record);
}

bool calls_find_result(Session *session, Arena *arena, Str id, Record *record)
{
    return find(session, arena, "result", id, record);
}

bool calls_has_input(Session *session, Arena *arena, Str id, Str input_digest)
{
    Fact fact;
    return session_fact(session, "call", record_name(arena, id), &fact) &&
           (fact.number == 0 || fact.number == digest_number(input_digest));
}

bool calls_find_unanswered(Session *session, Arena *arena, Str id, Str input_digest, Record *record)
{
    return id.len && calls_has_input(session, arena, id, input_digest) &&
           !calls_find_result(session, arena, id, NULL) && calls_find(session, arena, id, record) &&
           record->body.len;
}

Str calls_make_id(const Session *session, Arena *arena)
{
    Buf id = buf_new(arena);
    buf_add(&id, STR(MADE_ID_PREFIX));
    buf_add_int(&id, session->ledger.chain.tip.seq + 1);
    return buf_str(&id);
}

Str calls_awaiting_result(Session *session, Arena *arena, Str input_digest)
{
    Record record;
    bool found = session_fact_record(session, arena, "awaiting", input_digest, &record);
    for (int step = 0; found && step < MOST_IN_FLIGHT; step++) {
        if (!calls_find_result(session, arena, record.call, NULL))
            return record.call;
        found = session_fact_record(session, arena, "earlier", record.call, &record);
    }
    return STR("");
}

static bool session_knows(void *session, SessionQuestion question, Str path)
{
    const char *purpose = question == SESSION_WROTE_FILE      ? "wrote"
                          : question == SESSION_MADE_WORKTREE ? "worktree"
                                                              : "sensitive";
    return session_fact(session, purpose, path, NULL);
}

void calls_inform_world(Session *session, World *world)
{
    world->session = session;
    world->session_knows = session ? session_knows : NULL;
}
