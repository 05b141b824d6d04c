#include "cli/views/summary.h"

#include "base/system/file.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "cli/views/spending.h"
#include "ledger/reader.h"

enum { TITLE_LIMIT = 160, NAME_LIMIT = 1024, BRANCHES_LIMIT = 4096, MOST_FINDINGS = 1000 };

typedef struct {
    Arena *arena;
    Arena scratch;
    Summary *summary;
    Map agents;
    UsageTally usage;
} Pass;

static void keep_first(Pass *pass, Str *field, Json value)
{
    if (field->len == 0 && json_exists(value))
        *field = arena_copy(pass->arena, utf8_take(json_string(&pass->scratch, value), NAME_LIMIT));
}

static void add_branch(Pass *pass, Str branch)
{
    Summary *summary = pass->summary;
    if (branch.len == 0 || str_eq(branch, summary_branch(summary)))
        return;
    Str earlier = summary->branches.len < BRANCHES_LIMIT ? summary->branches : STR("");
    branch = utf8_take(branch, NAME_LIMIT);
    summary->branches = arena_format(pass->arena, "%.*s%s%.*s", STR_ARG(earlier),
                                     earlier.len ? "\n" : "", STR_ARG(branch));
}

static void take_session(Pass *pass, const Record *record)
{
    Summary *summary = pass->summary;
    Str *fields[] = {&summary->model,    &summary->user, &summary->machine,   &summary->project,
                     &summary->worktree, &summary->cwd,  &summary->repository};
    Json values[COUNT_OF(fields) + 1];
    json_pick(record_body(record), "model user machine project worktree cwd repository branch",
              values);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        keep_first(pass, fields[i], values[i]);
    add_branch(pass, json_string(&pass->scratch, values[COUNT_OF(fields)]));
    if (str_in(record->event, "start end"))
        summary->numbers.closed = str_is(record->event, "end");
}

/* Many sessions open with a bare command of the host's, such as "/clear". */
static bool says_something(Str prompt)
{
    return prompt.len && (prompt.ptr[0] != '/' || str_has_char(prompt, ' '));
}

static void take_title(Pass *pass, const Record *record)
{
    Str *title = &pass->summary->title;
    if (says_something(*title) || !json_is(record_head(record, "origin"), "human"))
        return;
    Str text = str_trim(json_get_string(&pass->scratch, record_body(record), "text"));
    if (title->len == 0 || says_something(text)) {
        *title = arena_copy(pass->arena, utf8_take(text, TITLE_LIMIT));
        pass->summary->numbers.title_seq = record->seq;
    }
}

static void take_activity(Pass *pass, const Record *record, int64_t time_ms)
{
    Summary *summary = pass->summary;
    SummaryNumbers *numbers = &summary->numbers;
    if (time_ms > 0 && (numbers->started_ms == 0 || time_ms < numbers->started_ms))
        numbers->started_ms = time_ms;
    if (time_ms > numbers->ended_ms)
        numbers->ended_ms = time_ms;
    if (summary->host.len == 0 && record->host.len)
        summary->host = arena_copy(pass->arena, record->host);
    if (record->agent.len && !str_is(record->agent, "unknown"))
        map_put(&pass->agents, record->agent);
}

static void take_concern(Pass *pass, const Record *record, int64_t time_ms)
{
    SummaryNumbers *numbers = &pass->summary->numbers;
    int64_t before = summary_concerns(pass->summary);
    if (record_is(record, KIND_VERDICT))
        numbers->findings += summary_findings_in(record);
    else if (record_is(record, KIND_DISMISSAL))
        numbers->dismissed++;
    else if (record_is(record, KIND_FLAG) || str_is(record->decision, "flag"))
        numbers->flagged++;
    else if (str_is(record->decision, "review"))
        numbers->held++;
    else if (str_is(record->decision, "deny"))
        numbers->denied++;
    if (outcome_is(record->outcome, OUTCOME_OBSERVED | OUTCOME_UNGATED)) {
        numbers->denials_unenforced += str_is(record->decision, "deny");
        numbers->holds_unenforced += str_is(record->decision, "review");
    }
    if (summary_concerns(pass->summary) > before && time_ms > numbers->last_concern_ms)
        numbers->last_concern_ms = time_ms;
}

static void take_record(Pass *pass, const Record *record)
{
    SummaryNumbers *numbers = &pass->summary->numbers;
    int64_t time_ms = record_time_ms(record);
    if (numbers->records++ == 0 || !str_is(record->source, "cli"))
        take_activity(pass, record, time_ms);
    if (numbers->records == 1)
        numbers->is_review = json_exists(record_head(record, "subject"));
    take_concern(pass, record, time_ms);
    turn_take(&numbers->turn, record);
    tally_take(&pass->usage, record);
    numbers->calls_emptied += record_is(record, KIND_CALL) && record->body.len == 0;
    numbers->calls_watched +=
        record_is(record, KIND_CALL) && str_contains(record->head, STR("\"keep\":"));
    if (record_is(record, KIND_CALL))
        numbers->calls++;
    else if (record_is(record, KIND_SESSION))
        take_session(pass, record);
    else if (record_is(record, KIND_PROMPT))
        take_title(pass, record);
    numbers->last_offset = record->offset;
    numbers->next_offset = record->next;
    numbers->last_hash = str_hash(record->hash);
    arena_reset(&pass->scratch);
}

static void keep_agents(Pass *pass)
{
    Buf ids = buf_new(&pass->scratch);
    for (size_t i = 0; i < pass->agents.entries.count; i++)
        buf_format(&ids, "%.*s\n", STR_ARG(pass->agents.entries.items[i].key));
    pass->summary->agent_ids = arena_copy(pass->arena, buf_str(&ids));
    pass->summary->numbers.agents = (int64_t)pass->agents.entries.count;
}

bool summary_read(Arena *arena, Summary *summary, Error *error)
{
    const StoredSession *stored = &summary->stored;
    int64_t start = summary->numbers.records ? summary->numbers.next_offset : stored->start;
    RecordReader reader;
    if (!reader_open(&reader, stored->path.ptr, start, stored->end, error))
        return false;
    Arena memory = {0};
    Pass pass = {.arena = arena,
                 .summary = summary,
                 .agents = map_new(&memory),
                 .usage = tally_unpack(&memory, summary->usage)};
    for (Str rest = summary->agent_ids, id; str_next(&rest, '\n', &id);)
        map_put(&pass.agents, id);
    for (Record record; reader_next(&reader, &record);)
        take_record(&pass, &record);
    summary->numbers.unreadable += reader.unreadable;
    keep_agents(&pass);
    summary->usage = tally_pack(arena, &pass.usage);
    reader_close(&reader);
    arena_free(&pass.scratch);
    arena_free(&memory);
    return true;
}

bool summary_can_resume(const Summary *summary)
{
    const SummaryNumbers *numbers = &summary->numbers;
    int fd = numbers->unreadable ? -1 : file_open_regular(summary->stored.path.ptr, NULL, NULL);
    if (fd < 0)
        return false;
    Arena scratch = {0};
    Record last;
    bool same = record_read_at(&scratch, fd, numbers->last_offset, &last) &&
                last.next == numbers->next_offset && str_hash(last.hash) == numbers->last_hash;
    arena_free(&scratch);
    fd_close(&fd);
    return same;
}

Str summary_key(Arena *arena, const Summary *summary)
{
    return arena_format(arena, "%s\n%s", summary->stored.path.ptr, summary->stored.id.ptr);
}

Str summary_project(const Summary *summary)
{
    return summary->project.len ? summary->project : summary->cwd;
}

Str summary_folder(const Summary *summary)
{
    return summary->worktree.len ? summary->worktree : summary->cwd;
}

Str summary_branch(const Summary *summary)
{
    size_t line = str_find_last_char(summary->branches, '\n');
    return line == STR_NOT_FOUND ? summary->branches : str_skip(summary->branches, line + 1);
}

Ending summary_ending(const Summary *summary)
{
    static Arena lasting;
    static Str machine;
    if (!machine.ptr)
        machine = machine_name(&lasting);
    const SummaryNumbers *numbers = &summary->numbers;
    bool ran_here =
        !archive_is_bundle(summary->stored.archive) && str_eq(summary->machine, machine);
    return turn_ending(&numbers->turn, numbers->closed, ran_here, numbers->ended_ms);
}

int64_t summary_findings_in(const Record *verdict)
{
    int64_t count = json_int(record_head(verdict, "findings"), 0);
    return count < 0 ? 0 : count > MOST_FINDINGS ? MOST_FINDINGS : count;
}

int64_t summary_concerns(const Summary *summary)
{
    const SummaryNumbers *numbers = &summary->numbers;
    return numbers->denied + numbers->held + numbers->flagged + numbers->findings;
}
