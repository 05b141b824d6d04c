/* Turning a transcript's entries into records. Calls and results are in entry_calls.c. */
#include "hosts/result.h"
#include "ledger/redact/redact.h"
#include "observer/calls/credentials.h"
#include "observer/ingest/ingest_pass.h"

/* An entry that we cannot read is kept as it is up to this size, and else as digest and length. */
enum { LONGEST_KEPT_RAW = 16 << 10 };

Draft pass_draft(const Pass *pass, RecordKind kind, const char *event)
{
    Draft draft = draft_new(pass->arena, kind, "transcript");
    draft.event = event;
    draft.time_ms = pass->time_ms;
    draft.agent = pass->file->transcript.agent;
    draft.host = host_name(pass->file->transcript.host);
    return draft;
}

Draft entry_draft(Pass *pass, const Entry *entry, RecordKind kind, const char *event)
{
    Draft draft = pass_draft(pass, kind, event);
    draft.agent = entry->agent;
    json_put_text(&draft.head, "basis", entry->basis);
    json_put_str(&draft.head, "entry", record_name(pass->arena, entry->id));
    if (entry->part)
        json_put_int(&draft.head, "part", entry->part);
    bool restarts = entry->kind == ENTRY_SUMMARY || str_is(entry->type, "compact_boundary");
    if ((pass->needs_root || restarts) && str_is(entry->agent, "main") && entry->kind < ENTRY_LINK)
        fork_mark_root(pass, &draft, entry->id);
    return draft;
}

Record pass_append(Pass *pass, Draft *draft)
{
    Ingest *ingest = pass->ingest;
    Record record = session_append(pass->session, draft);
    ingest->records++;
    if (ingest->watcher.record)
        ingest->watcher.record(ingest->watcher.context, &record);
    return record;
}

bool pass_finds_awaited(Pass *pass, Awaited kind, Str agent, Str text, Record *record)
{
    /* It may have been stored before or after a secret in it became known. */
    Redacted before = {0}, after = {.earlier = credentials_met(pass->session)};
    Home *home = pass->ingest->home;
    return awaited_first(pass->session, pass->arena, kind, agent,
                         redact(home, pass->arena, STR(""), text, &before), record) ||
           (after.earlier.has &&
            awaited_first(pass->session, pass->arena, kind, agent,
                          redact(home, pass->arena, STR(""), text, &after), record));
}

static bool join_hook_prompt(Pass *pass, const Entry *entry)
{
    Record prompt;
    if (!pass->hooked)
        return false;
    if (!pass_finds_awaited(pass, AWAITED_PROMPT, entry->agent, entry->text, &prompt))
        return false;
    Draft match = entry_draft(pass, entry, KIND_DETAIL, "match");
    json_put_int(&match.head, "of", prompt.seq);
    pass_append(pass, &match);
    pass->file->watched = true;
    return true;
}

static bool record_prompt(Pass *pass, const Entry *entry)
{
    Str coming = str_trim(pass->ingest->coming_prompt);
    if (join_hook_prompt(pass, entry))
        return true;
    if (coming.len && str_eq(coming, str_trim(entry->text)))
        return false;
    if (str_is(entry->agent, "main"))
        imported_record_stop(pass);
    Draft prompt = entry_draft(pass, entry, KIND_PROMPT, NULL);
    json_put_str(&prompt.head, "origin", prompt_origin_name(entry->origin));
    result_put_text(&prompt.body, entry->text);
    pass_append(pass, &prompt);
    return true;
}

static void record_text(Pass *pass, const Entry *entry, RecordKind kind, const char *event)
{
    Draft draft = entry_draft(pass, entry, kind, event);
    result_put_text(&draft.body, entry->text);
    if (entry->kind == ENTRY_CONTEXT)
        json_put_some(&draft.body, "type", entry->type);
    else
        json_put_some(&draft.body, "model", entry->model);
    pass_append(pass, &draft);
}

static void record_raw(Pass *pass, const Entry *entry)
{
    bool corrupt = entry->kind == ENTRY_CORRUPT;
    Draft draft = entry_draft(pass, entry, KIND_DETAIL, corrupt ? "corrupt" : "unknown");
    json_put_some(&draft.body, corrupt ? "cause" : "type", entry->type);
    json_put_int(&draft.body, "offset", entry->offset);
    if (entry->source.len) {
        json_put_int(&draft.body, "bytes", (int64_t)entry->source.len);
        json_put_text(&draft.body, "sha256", sha256_hex(entry->source).text);
    }
    Json lean = {entry->source.ptr, entry->source.len};
    if (!corrupt)
        lean = result_lean(pass->arena, NULL, lean);
    if (lean.len <= LONGEST_KEPT_RAW && corrupt)
        json_put_some(&draft.body, "text", entry->source);
    else if (lean.len <= LONGEST_KEPT_RAW)
        json_put_raw(&draft.body, "payload", lean);
    pass_append(pass, &draft);
}

static bool record_once(Pass *pass, const Entry *entry)
{
    if (entry_find(pass->session, pass->arena, entry->id, entry->part, NULL))
        return true;
    switch (entry->kind) {
    case ENTRY_PROMPT: return record_prompt(pass, entry);
    case ENTRY_TEXT: record_text(pass, entry, KIND_MESSAGE, "text"); break;
    case ENTRY_REASONING: record_text(pass, entry, KIND_MESSAGE, "reasoning"); break;
    case ENTRY_SUMMARY: record_text(pass, entry, KIND_DETAIL, "summary"); break;
    case ENTRY_CONTEXT:
        if (!join_hook_prompt(pass, entry))
            record_text(pass, entry, KIND_DETAIL, "context");
        break;
    default: record_raw(pass, entry); break;
    }
    return true;
}

static bool record_by_kind(Pass *pass, const Entry *entry, bool settled)
{
    switch (entry->kind) {
    case ENTRY_BOOKKEEPING: return true;
    case ENTRY_CALL: return entry_record_call(pass, entry, settled);
    case ENTRY_RESULT: entry_record_result(pass, entry); return true;
    case ENTRY_LINK: agent_record_link(pass, entry->link, entry->agent); return true;
    case ENTRY_FORK: fork_record_named(pass, entry); return true;
    default: return record_once(pass, entry);
    }
}

/* An entry with no id of its own is known by its file's name, its place and its length. */
static Str made_id(const Pass *pass, const Entry *entry)
{
    return arena_format(pass->arena, "%.*s@%lld+%zu", FILE_NAME_KEY_LENGTH, pass->file->key.ptr,
                        (long long)entry->offset + (long long)entry->column, entry->source.len);
}

static void note_last_words(Ingest *ingest, const Entry *entry)
{
    if (!ingest->budget || !str_is(entry->agent, "main"))
        return;
    if (entry->kind == ENTRY_TEXT)
        ingest->last_words = arena_copy(ingest->arena, entry->text);
    else if (entry->kind == ENTRY_PROMPT || entry->kind == ENTRY_CALL ||
             entry->kind == ENTRY_RESULT)
        ingest->last_words = STR("");
    if (entry->kind == ENTRY_CONTEXT && str_is(entry->type, CONTEXT_FAILURE))
        ingest->failure = arena_copy(ingest->arena, entry->text);
    else if (entry->kind == ENTRY_PROMPT || entry->kind == ENTRY_TEXT || entry->kind == ENTRY_CALL)
        ingest->failure = STR("");
}

bool entry_record(Pass *pass, Entry *entry, bool settled)
{
    note_last_words(pass->ingest, entry);
    if (entry->time_ms)
        pass->time_ms = entry->time_ms;
    bool chained = !entry->agent.len;
    if ((entry->kind == ENTRY_BOOKKEEPING && !chained) || fork_covers(pass, entry))
        return true;
    if (!entry->id.len)
        entry->id = made_id(pass, entry);
    if (chained)
        agent_attribute(pass, entry);
    if (!record_by_kind(pass, entry, settled))
        return false;
    /* The next entry of a chain finds its agent through this one, so each needs a record. */
    if (chained && entry->part == 0 &&
        !entry_find(pass->session, pass->arena, entry->id, 0, NULL)) {
        Draft match = entry_draft(pass, entry, KIND_DETAIL, "match");
        pass_append(pass, &match);
    }
    return true;
}
