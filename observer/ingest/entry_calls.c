/* A transcript's calls and results: joining those that hooks recorded, and recording the rest. */
#include <sys/stat.h>

#include "hosts/result.h"
#include "observer/calls/calls.h"
#include "observer/calls/credentials.h"
#include "observer/calls/past_call.h"
#include "observer/calls/reconcile.h"
#include "observer/ingest/ingest_pass.h"
#include "observer/provenance/tags.h"
#include "observer/provenance/values.h"

enum { LONGEST_SPILL_READ = 16 << 20 };

Str ledger_call_id(Pass *pass, Str host_id)
{
    Str id = record_name(pass->arena, host_id);
    Record match;
    if (pass->hooked && transcript_ids_are_its_own(pass->file->transcript.host) &&
        session_fact_record(pass->session, pass->arena, FACT_MATCH, id, &match))
        return match.call;
    return id;
}

static Draft flag_draft(const Pass *pass, const Entry *entry)
{
    Draft flag = pass_draft(pass, KIND_FLAG, NULL);
    flag.agent = entry->agent;
    json_put_text(&flag.head, "basis", entry->basis);
    return flag;
}

static bool join_hook_call(Pass *pass, const Entry *entry)
{
    Record call;
    if (!pass->hooked || !transcript_ids_are_its_own(pass->file->transcript.host) ||
        !awaited_first(pass->session, pass->arena, AWAITED_CALL, entry->agent,
                       call_input_digest(pass->arena, pass->ingest->home, &entry->call), &call))
        return false;
    Draft match = entry_draft(pass, entry, KIND_DETAIL, "match");
    match.tool = call.tool;
    match.call = call.call;
    json_put_str(&match.head, "host_call", record_name(pass->arena, entry->call.id));
    json_put_int(&match.head, "of", call.seq);
    pass_append(pass, &match);
    pass->file->watched = true;
    return true;
}

/* History from before the hooks were installed is no evasion. */
static bool hooks_were_on(Pass *pass, const Entry *entry)
{
    Fact since;
    return pass->hooked && session_fact(pass->session, FACT_HOOKED, STR(""), &since) &&
           (since.number || pass->file->watched || entry->time_ms >= since.offset);
}

static World world_of(Pass *pass, const Entry *entry)
{
    Str started_in = pass->file->transcript.cwd;
    Record opening;
    if (!started_in.len && session_record_at(pass->session, pass->arena, 0, &opening))
        started_in = json_get_string(pass->arena, record_body(&opening), "cwd");
    Str cwd = entry->cwd.len ? entry->cwd : started_in;
    World world = world_stored(pass->arena, cwd.len ? cwd : STR("/unknown"), started_in, (Json){0});
    world.state = pass->ingest->home->path;
    calls_inform_world(pass->session, &world);
    return world;
}

static void record_ungated(Pass *pass, const Entry *entry)
{
    const IngestJudge *judge = &pass->ingest->judge;
    World world = world_of(pass, entry);
    Effects effects = {0};
    struct AnalysedCall *past = judge->analyse(&world, &entry->call, entry->agent, &effects);
    ArgumentTags tags = tags_make(pass->session, &world, &entry->call, &effects);
    Draft call = entry_draft(pass, entry, KIND_CALL, NULL);
    Buf grounds = buf_new(pass->arena);
    judge->describe(judge->policy, past, &tags, pass->time_ms, &call.head, &grounds);
    pass->decided = true;
    json_put_str(&call.head, "outcome", outcome_name(OUTCOME_UNGATED));
    if (entry->ran == RAN_NO)
        json_put_bool(&call.head, "ran", false);
    if (entry->hookless)
        json_put_bool(&call.head, "hookless", true);
    if (hooks_were_on(pass, entry))
        json_put_bool(&call.head, "hooked", true);
    call_describe(&call, &entry->call,
                  call_input_digest(pass->arena, pass->ingest->home, &entry->call), &world,
                  &effects);
    if (grounds.len) {
        buf_add_char(&call.body, ',');
        buf_add(&call.body, buf_str(&grounds));
    }
    tags_describe(&call, &tags);
    pass_append(pass, &call);
}

bool entry_record_call(Pass *pass, const Entry *entry, bool settled)
{
    Record call;
    if (entry->from_script && hooks_were_on(pass, entry)) /* they recorded what really ran */
        return true;
    Entry known = *entry;
    known.call.id = ledger_call_id(pass, entry->call.id);
    bool recorded = calls_find(pass->session, pass->arena, known.call.id, &call);
    if (!recorded && str_eq(known.call.id, record_name(pass->arena, entry->call.id)) &&
        join_hook_call(pass, entry)) {
        known.call.id = ledger_call_id(pass, entry->call.id);
        recorded = calls_find(pass->session, pass->arena, known.call.id, &call);
    }
    if (!recorded) {
        if (settled)
            record_ungated(pass, &known);
        return settled;
    }
    Draft flag = flag_draft(pass, entry);
    pass->file->watched |= str_is(call.source, "hook");
    if (reconcile_input(pass->session, &call, &entry->call, &flag))
        pass_append(pass, &flag);
    return true;
}

static void put_fate(const Entry *entry, Buf *head)
{
    if (entry->ran == RAN_NO)
        json_put_bool(head, "ran", false);
    if (entry->authority)
        json_put_text(head, "authority", entry->authority);
}

static void flag_credentials(Pass *pass, const Entry *entry, const ToolCall *call,
                             const Record *result, Json output)
{
    const IngestJudge *judge = &pass->ingest->judge;
    StrList shown = credentials_shown(pass->session, pass->arena, result, output);
    if (!shown.count)
        return;
    World world = world_of(pass, entry);
    if (!judge->applies(judge->policy, &world, call, RULE_CREDENTIAL_SHOWN, STR(""),
                        record_time_ms(result)))
        return;
    Draft flag = flag_draft(pass, entry);
    credentials_describe_shown(pass->session, &flag, result, &shown);
    pass_append(pass, &flag);
}

static void record_result(Pass *pass, const Entry *entry, const ToolCall *call)
{
    const IngestJudge *judge = &pass->ingest->judge;
    ToolResult result =
        tool_result_from(pass->arena, pass->file->transcript.host, call, entry->response);
    if (entry->status != RESULT_OK)
        result.status = entry->status;
    result.status_untold = false;
    result.output = result_without_huge_texts(pass->arena, result.output);
    if (entry->link.agent.len)
        result.spawned_agent = entry->link.agent;
    Draft draft = entry_draft(pass, entry, KIND_RESULT, NULL);
    result_describe(&draft, call, &result);
    put_fate(entry, &draft.head);
    if (entry->ran != RAN_NO && (judge->distrusts(judge->policy, pass->arena, call) ||
                                 values_reads_download(pass->session, pass->arena, call->id)))
        values_mark_untrusted(&draft);
    Record stored = pass_append(pass, &draft);
    flag_credentials(pass, entry, call, &stored, result.output);
}

/* Hooks are told neither who let a call run nor, on some hosts, that it failed. */
static void add_to_result(Pass *pass, const Entry *entry, const Record *result)
{
    bool failed_unseen = entry->status != RESULT_OK && str_is(result->status, "ok");
    if (!str_is(result->source, "hook") || !(entry->authority || failed_unseen) ||
        session_fact(pass->session, FACT_OUTCOME, result->call, NULL))
        return;
    Draft detail = entry_draft(pass, entry, KIND_DETAIL, "result");
    detail.tool = result->tool;
    detail.call = result->call;
    json_put_str(&detail.head, "status",
                 failed_unseen ? result_status_name(entry->status) : result->status);
    put_fate(entry, &detail.head);
    pass_append(pass, &detail);
}

/* The host deletes side files along with the transcript. A link is not followed. */
static void record_spill(Pass *pass, const Entry *entry, const ToolCall *call)
{
    Str path = transcript_spill_path(pass->arena, &pass->file->transcript, entry->spill), text;
    struct stat status;
    if (session_fact(pass->session, FACT_SPILL, call->id, NULL) || lstat(path.ptr, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return;
    Draft spill = pass_draft(pass, KIND_DETAIL, "spill");
    spill.agent = entry->agent;
    spill.tool = call->tool;
    spill.call = call->id;
    json_put_text(&spill.head, "basis", entry->basis);
    json_put_str(&spill.body, "file", path);
    json_put_int(&spill.body, "bytes", status.st_size);
    if (file_read(pass->arena, path.ptr, LONGEST_SPILL_READ, &text, NULL)) {
        json_put_text(&spill.body, "sha256", sha256_hex(text).text);
        json_put_str(&spill.body, "text", text);
    }
    pass_append(pass, &spill);
}

static void reconcile(Pass *pass, const Entry *entry, const Record *call, bool hook_reported)
{
    Draft flag = flag_draft(pass, entry);
    if (entry->ran == RAN_YES && reconcile_run(pass->session, call, &flag))
        pass_append(pass, &flag);
    flag = flag_draft(pass, entry);
    if (entry->rewritten && !hook_reported && reconcile_rewrite(pass->session, call, &flag))
        pass_append(pass, &flag);
}

void entry_record_result(Pass *pass, const Entry *entry)
{
    Str id = ledger_call_id(pass, entry->call.id);
    Record asked, result;
    bool has_call = calls_find(pass->session, pass->arena, id, &asked);
    bool has_result = calls_find_result(pass->session, pass->arena, id, &result);
    ToolCall call = {
        .id = id, .tool = has_call ? asked.tool : STR(""), .input = JSON_LITERAL("{}")};
    if (entry->link.agent.len)
        agent_record_link(pass, entry->link, entry->agent);
    if (has_result) {
        add_to_result(pass, entry, &result);
    } else {
        if (has_call)
            call = past_tool_call(pass->arena, &asked);
        record_result(pass, entry, &call);
    }
    if (entry->spill.len)
        record_spill(pass, entry, &call);
    if (has_call && pass->hooked)
        reconcile(pass, entry, &asked, has_result && str_is(result.source, "hook"));
}
