#include "cli/views/entry.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text/text.h"
#include "cli/terminal/columns.h"
#include "cli/terminal/words.h"
#include "cli/views/concerns.h"
#include "hosts/arguments.h"
#include "ledger/excerpt.h"

enum { LABEL_WIDTH = 9, ROOM_FOR_TIME = 70, ROOM_FOR_AGENT = 50, PIPED_LIMIT = 200 };

typedef struct {
    Str label; /* who or what: "user", "Bash" */
    Style label_style;
    Str mark; /* a decision, or a failure */
    Style mark_style;
    Str text;
    Style text_style;
} Entry;

EntryPrinter entry_printer(const Summary *session)
{
    EntryPrinter printer = {.session = session};
    for (Str rest = session->agent_ids, id; str_next(&rest, '\n', &id);)
        if (!str_is(id, "main") && view_agent(id).len > printer.agent_width)
            printer.agent_width = view_agent(id).len;
    return printer;
}

void entry_print_heading(const Summary *session, Arena *scratch)
{
    view_print_line(0, STYLE_BOLD, arena_format(scratch, "session %s", session->stored.id.ptr));
    Str origin = view_origin(scratch, session);
    if (origin.len)
        view_print_line(0, STYLE_DIM, origin);
}

bool entry_is_bookkeeping(const Record *record)
{
    if (record_is(record, KIND_DETAIL))
        return !str_in(record->event, "summary corrupt");
    return record_is(record, KIND_SESSION) && str_is(record->event, "stop") &&
           record->body_sha256.len == 0;
}

static Str joined(Arena *arena, Str first, const char *separator, Str second)
{
    Buf out = buf_new(arena);
    buf_add(&out, first);
    buf_add(&out, first.len && second.len ? str_from(separator) : STR(""));
    buf_add(&out, second);
    return buf_str(&out);
}

static Entry result_entry(const Record *record, Arena *scratch)
{
    Str rest = str_trim(excerpt_text(scratch, record)), first = {0}, line;
    int64_t more = 0;
    str_next(&rest, '\n', &first);
    while (str_next(&rest, '\n', &line))
        more++;
    Str count = more ? words_count(scratch, more + 1, "line") : STR("");
    bool failed = record->status.len && !str_is(record->status, "ok");
    return (Entry){STR("  ↳"),
                   STYLE_DIM,
                   failed ? record->status : STR(""),
                   STYLE_BAD,
                   first.len || failed ? joined(scratch, count, ": ", first) : STR("ok"),
                   STYLE_DIM};
}

/* What a record about another record, or about another session, has in its head. */
static Str references(const Record *record, Arena *scratch)
{
    Buf out = buf_new(scratch);
    buf_add(&out, record->event);
    Json of = record_head(record, "of"), ranges = record_head(record, "ranges");
    Str parent = json_raw_string(record_head(record, "parent"));
    if (json_exists(of))
        buf_format(&out, " of record %" PRId64, json_int(of, 0));
    if (json_exists(ranges))
        buf_format(&out, " the bodies of %.*s", STR_ARG(json_source(ranges)));
    if (parent.len)
        buf_format(&out, " from %.*s", STR_ARG(parent));
    Str by = json_get_string(scratch, record_body(record), "by");
    if (by.len)
        buf_format(&out, " by %.*s", STR_ARG(by));
    return str_trim(buf_str(&out));
}

static Entry other_entry(const Record *record, Str summary, Arena *scratch)
{
    if (record_is(record, KIND_DISMISSAL | KIND_APPROVAL | KIND_ERASE))
        summary = json_get_string(scratch, record_body(record), "reason");
    if (record_is(record, KIND_FLAG))
        summary = json_string(scratch, json_at(record_body(record), "findings.0.subject"));
    bool is_routine = record_is(record, KIND_SESSION | KIND_AGENT | KIND_DETAIL);
    return (Entry){.label = record->kind,
                   .label_style = is_routine ? STYLE_DIM : STYLE_BOLD,
                   .text = joined(scratch, references(record, scratch), ": ", summary),
                   .text_style = is_routine ? STYLE_DIM : STYLE_PLAIN};
}

static Entry entry_of(const Summary *session, const Record *record, Arena *scratch)
{
    if (record_is(record, KIND_RESULT))
        return result_entry(record, scratch);
    Str text = excerpt_summary(scratch, record);
    if (record_is(record, KIND_CALL))
        return (Entry){record->tool, STYLE_NAME, .text = view_relative(session, text)};
    if (record_is(record, KIND_PROMPT) && json_is(record_head(record, "origin"), "human"))
        return (Entry){STR("user"), STYLE_BOLD, .text = text, .text_style = STYLE_BOLD};
    if (record_is(record, KIND_PROMPT))
        return (Entry){STR("prompt"), STYLE_DIM, .text = text, .text_style = STYLE_DIM};
    if (record_is(record, KIND_MESSAGE) && str_is(record->event, "reasoning"))
        return (Entry){STR("thinks"), STYLE_DIM, .text = text, .text_style = STYLE_DIM};
    if (record_is(record, KIND_MESSAGE))
        return (Entry){STR("says"), STYLE_PLAIN, .text = text};
    return other_entry(record, text, scratch);
}

static void print_date_if_new(EntryPrinter *printer, int64_t time_ms, Arena *scratch)
{
    Str date = words_date(scratch, time_ms);
    if (str_is(date, printer->date))
        return;
    snprintf(printer->date, sizeof printer->date, "%s", date.ptr);
    printf("\n%s\n", styled(scratch, STYLE_DIM, date));
}

/* Prints `text` and a gap in at least `width` columns, and returns how many it took. */
static size_t print_field(Arena *scratch, Style style, Str text, size_t width)
{
    size_t used = columns_of(text), padding = used < width ? width - used : 0;
    printf("%s%*s", styled(scratch, style, text), (int)padding + 1, "");
    return used + padding + 1;
}

static size_t print_margin(const EntryPrinter *printer, const Record *record, Arena *scratch)
{
    int digits = snprintf(NULL, 0, "%" PRId64, printer->session->numbers.records);
    Str seq = arena_format(scratch, "%*" PRId64 " ", digits < 3 ? 3 : digits, record->seq);
    size_t used = print_field(scratch, STYLE_DIM, seq, 0);
    if (terminal_width() >= ROOM_FOR_TIME)
        used += print_field(scratch, STYLE_DIM, words_clock(scratch, record_time_ms(record)), 9);
    bool is_main = str_is(record->agent, "main") || str_is(record->source, "cli");
    if (terminal_width() >= ROOM_FOR_AGENT && (printer->agent_width || !is_main)) {
        Str agent = is_main ? STR("") : text_visible(scratch, view_agent(record->agent));
        used += print_field(scratch, STYLE_HELD, agent, printer->agent_width + 1);
    }
    return used;
}

/* Returns the column where the label starts. */
static size_t print_line(const EntryPrinter *printer, const Record *record, const Entry *entry,
                         Arena *scratch)
{
    size_t width = terminal_width(), margin = print_margin(printer, record, scratch), used = margin;
    Str label = columns_fit(scratch, text_visible(scratch, entry->label), (width - used) / 2);
    used +=
        print_field(scratch, entry->label_style, label, width < ROOM_FOR_AGENT ? 0 : LABEL_WIDTH);
    if (entry->mark.len)
        used += print_field(scratch, entry->mark_style, text_line(scratch, entry->mark, 12), 0);
    size_t limit = entry->text_style == STYLE_DIM ? PIPED_LIMIT : EXCERPT_SUMMARY_LIMIT;
    Str text = text_line(scratch, entry->text, limit);
    puts(styled(scratch, entry->text_style,
                columns_fit(scratch, text, used < width ? width - used : 0)));
    return margin;
}

static void print_block(size_t indent, Style style, const char *sign, Str text, Arena *scratch)
{
    for (Str line; str_next(&text, '\n', &line);) {
        line.len -= str_ends(line, STR("\r"));
        printf("%*s", (int)indent, "");
        print_styled(style, "%s%s", sign, text_visible(scratch, line).ptr);
        putchar('\n');
    }
}

/* The strictest rule is the reason; only `full` gives the others. */
static void print_grounds(const Record *record, size_t indent, bool full, Arena *scratch)
{
    Json findings = json_get(record_body(record), "findings");
    Str outcome = view_outcome(record->decision, record->outcome);
    for (JsonCursor rule = json_each(record->rules); json_next(&rule); outcome = STR("")) {
        Json finding = finding_of_rule(findings, json_raw_string(rule.value));
        Str text = joined(scratch, joined(scratch, outcome, " · ", json_raw_string(rule.value)),
                          ": ", json_get_string(scratch, finding, "reason"));
        Style style = record->decision.len ? style_of_decision(record->decision) : STYLE_FLAG;
        if (!full) {
            view_print_line(indent, style, text);
            return;
        }
        print_block(indent, style, "", text, scratch);
        print_block(indent, STYLE_DIM, "matched: ", json_get_string(scratch, finding, "subject"),
                    scratch);
        print_block(indent, STYLE_DIM, "", json_get_string(scratch, finding, "detail"), scratch);
        print_block(indent, STYLE_DIM, "instead: ", json_get_string(scratch, finding, "instead"),
                    scratch);
    }
}

static void print_sources(Json arguments, size_t indent, Arena *scratch)
{
    ArgumentTags tags = arguments_read(scratch, arguments);
    for (size_t i = 0; i < tags.list.count; i++) {
        const ArgumentTag *tag = &tags.list.items[i];
        Buf line = buf_new(scratch);
        buf_add(&line, tag->name);
        if (tag->preview.len)
            buf_format(&line, " (%.*s)", STR_ARG(tag->preview));
        buf_format(&line, " is %.*s", STR_ARG(argument_kind_name(tag->kind)));
        if (tag->source_seq)
            buf_format(&line, ", from record %" PRId64, tag->source_seq);
        if (tag->untrusted)
            buf_add(&line, STR(", which is untrusted"));
        view_print_line(indent, STYLE_DIM, buf_str(&line));
    }
}

static void print_contents(const Record *record, size_t indent, Arena *scratch)
{
    Json body = record_body(record), input = json_get(body, "input");
    if (record_is(record, KIND_CALL) && str_is(record->tool, "Edit") &&
        json_exists(json_get(input, "old_string"))) {
        print_block(indent, STYLE_BAD, "- ", json_get_string(scratch, input, "old_string"),
                    scratch);
        print_block(indent, STYLE_GOOD, "+ ", json_get_string(scratch, input, "new_string"),
                    scratch);
    } else if (!record_is(record, KIND_FLAG)) {
        print_block(indent, STYLE_PLAIN, "│ ", excerpt_text(scratch, record), scratch);
    }
    print_sources(json_get(body, "arguments"), indent, scratch);
}

/* The record of the call that a result answers, unless that was the last thing printed; else 0. */
static int64_t distant_call(EntryPrinter *printer, const Record *record)
{
    uint64_t hash = str_hash(record->call);
    int64_t above = printer->last_seq;
    printer->last_seq = record->seq;
    if (record_is(record, KIND_CALL)) {
        size_t place = printer->call_count++ % CALLS_REMEMBERED;
        printer->calls[place].hash = hash;
        printer->calls[place].seq = record->seq;
    }
    for (size_t i = 0; record_is(record, KIND_RESULT) && i < CALLS_REMEMBERED; i++)
        if (printer->calls[i].hash == hash && printer->calls[i].seq != above)
            return printer->calls[i].seq;
    return 0;
}

/* Whether an entry's line starts with the match, after at most a count of lines. */
static bool is_in_view(Str line, Str match)
{
    return str_find(line, str_trim(match)) <= sizeof "1,000 lines:";
}

void entry_print(EntryPrinter *printer, const Record *record, bool full, Str match, Arena *scratch)
{
    Entry entry = entry_of(printer->session, record, scratch);

    int64_t call = distant_call(printer, record);
    if (call)
        entry.label = arena_format(scratch, "%s %" PRId64, entry.label.ptr, call);
    if (excerpt_is_erased(record)) {
        entry.text = view_missing_body(printer->session);
        entry.text_style = STYLE_DIM;
    }
    if (str_in(record->decision, "flag review deny") && !record_is(record, KIND_FLAG)) {
        entry.mark = view_decision(record->decision, record->outcome);
        entry.mark_style = style_of_decision(record->decision);
    }
    print_date_if_new(printer, record_time_ms(record), scratch);
    size_t indent = print_line(printer, record, &entry, scratch) + 2;
    if (!record_is(record, KIND_APPROVAL))
        print_grounds(record, indent, full, scratch);
    if (full)
        print_contents(record, indent, scratch);
    else if (match.len && !is_in_view(entry.text, match))
        view_print_line(indent, STYLE_DIM, joined(scratch, STR("│"), " ", match));
}
