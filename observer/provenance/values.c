#include "observer/provenance/values.h"

#include "base/system/path.h"
#include "observer/calls/calls.h"
#include "observer/folds.h"
#include "observer/provenance/operands.h"
#include "observer/provenance/values_tools.h"
#include "observer/provenance/vocabulary.h"
#include "observer/trail.h"

enum { LONGEST_PROMPT = 256 << 10 };

void values_mark_untrusted(Draft *result)
{
    json_put_bool(&result->head, "untrusted", true);
}

static Fact extent_of(const Record *record)
{
    return (Fact){record->offset, (int64_t)record->line.len};
}

static bool may_save_download(const Command *command)
{
    return command_is(command, ROLE_FETCHES) || str_in(command->program, "jq tee");
}

/* The empty name says that there is one, which spares other sessions the look. */
static void fold_downloads(Session *session, const PastCall *past, const Record *result)
{
    for (size_t i = 0; i < past->effects.paths.count; i++) {
        const PathEffect *effect = &past->effects.paths.items[i];
        if (!(effect->access & ACCESS_WRITE) || effect->command < 0 ||
            path_within(effect->path, STR("/dev")) ||
            !may_save_download(&past->effects.commands.items[effect->command]))
            continue;
        session_note(session, DOWNLOADED, path_effect_name(effect), extent_of(result));
        session_note(session, DOWNLOADED, STR(""), extent_of(result));
    }
}

bool values_reads_download(Session *session, Arena *arena, Str call_id)
{
    Record call;
    PastCall past;
    if (!session_fact(session, DOWNLOADED, STR(""), NULL) ||
        !calls_find(session, arena, call_id, &call) || !past_call_read(arena, &call, &past) ||
        (past.command.len && !past_call_analyse(&past)))
        return false;
    StrList read = {0};
    for (size_t i = 0; i < past.files.count; i++)
        if (past.files.items[i].use == FILE_READ)
            str_list_add(arena, &read,
                         path_resolve(arena, past.world.cwd, past.files.items[i].path));
    for (size_t i = 0; i < past.effects.paths.count; i++)
        if (past.effects.paths.items[i].access & ACCESS_READ)
            str_list_add(arena, &read, path_effect_name(&past.effects.paths.items[i]));
    for (size_t i = 0; i < read.count; i++)
        if (read.items[i].len && session_fact(session, DOWNLOADED, read.items[i], NULL))
            return true;
    return false;
}

static void fold_untrusted(Session *session, const Record *result)
{
    if (!session_fact(session, UNTRUSTED_TRAIL ".tool", result->tool, NULL)) {
        session_note(session, UNTRUSTED_TRAIL ".tool", result->tool, extent_of(result));
        trail_add(session, UNTRUSTED_TRAIL, extent_of(result));
    }
    if (result->body_sha256.len && !result->body.len)
        session_note(session, LOST, STR("untrusted"), extent_of(result));
}

static void fold_result(Session *session, Arena *scratch, const Record *result)
{
    bool untrusted = json_is_true(record_head(result, "untrusted"));
    if (untrusted)
        fold_untrusted(session, result);
    Record call;
    PastCall past;
    if (!str_is(result->status, "ok"))
        return;
    if (!calls_find(session, scratch, result->call, &call))
        call = *result;
    Json body = record_body(result);
    if (!past_call_read(scratch, &call, &past) || !json_exists(body)) {
        session_note(session, LOST, STR("writing"), extent_of(result));
        return;
    }
    Json output = json_get(body, "output");
    bool is_foreign = !tool_is_hosts_own(result->tool);
    Noter noter = {.session = session,
                   .arena = scratch,
                   .result = result,
                   .past = &past,
                   .untrusted = untrusted,
                   .choosy = !is_foreign,
                   .lost_writing = session_fact(session, LOST, STR("writing"), NULL),
                   .folder = past.world.cwd,
                   .echoes = map_new(scratch),
                   .noted = map_new(scratch),
                   .patterns = map_new(scratch),
                   .said = buf_new(scratch)};
    bool wrote = past.command.len ? note_shell_result(&noter, output)
                 : is_foreign     ? note_foreign_result(&noter, output)
                                  : note_hosts_result(&noter, output);
    if (untrusted)
        fold_downloads(session, &past, result);
    if (wrote && call.offset != result->offset)
        trail_add(session, RESULT_TRAIL, extent_of(&call));
    if (!str_in(result->tool, "Write Edit MultiEdit NotebookEdit TodoWrite"))
        trail_add(session, RESULT_TRAIL, extent_of(result));
}

static void note_typed(Session *session, Str key, const Record *prompt)
{
    if (key.len && key.len <= LONGEST_VALUE && !session_fact(session, TYPED, key, NULL))
        session_note(session, TYPED, key, extent_of(prompt));
}

/* A prompt does not say which folder it was typed in, so its paths stay as they were spelled. */
static void fold_prompt(Session *session, Arena *scratch, const Record *prompt)
{
    if (!json_is(record_head(prompt, "origin"), "human"))
        return;
    Str rest = str_take(json_get_string(scratch, record_body(prompt), "text"), LONGEST_PROMPT);
    trail_add(session, PROMPT_TRAIL, extent_of(prompt));
    for (Str token; token_next(&rest, true, &token);) {
        Form form = form_of(token);
        Str key = form_key(scratch, token, form);
        note_typed(session, key, prompt);
        if (form == FORM_URL)
            note_typed(session, url_key_host(key), prompt);
        Str account = str_take(key, str_find_char(key, '@')); /* often a user's id as well */
        if (form == FORM_ADDRESS && form_is_distinct(form_of(account)))
            note_typed(session, account, prompt);
        if (form == FORM_HEX)
            note_typed(session, str_take(key, COMMIT_PREFIX), prompt);
        if (str_eat(&token, STR("@")))
            note_typed(session, form_key(scratch, token, form_of(token)), prompt);
    }
}

/* A fork's transcript names its parent before anything else. If it names none, ingest has recorded
 * the copied history as the fork's own. */
static void fold_history(Session *session)
{
    Fact fact;
    if (session_fact(session, FORKED, STR(""), &fact) && fact.offset == 0 && fact.number)
        session_note(session, FORKED, STR(""), (Fact){0});
}

void values_fold(Session *session, Arena *scratch, const Record *record)
{
    if (record_is(record, KIND_RESULT))
        fold_result(session, scratch, record);
    else if (record_is(record, KIND_PROMPT))
        fold_prompt(session, scratch, record);
    else if (record_is(record, KIND_MESSAGE))
        fold_history(session);
    else if (record_is(record, KIND_FORK) ||
             (record->seq == 1 && json_is(json_get(record_body(record), "cause"), "fork")))
        session_note(session, FORKED, STR(""), extent_of(record));
}
