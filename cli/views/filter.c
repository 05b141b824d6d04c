#include "cli/views/filter.h"

#include <fnmatch.h>
#include <stdio.h>

#include "base/text/text.h"
#include "ledger/excerpt.h"

enum { NAME_LIMIT = 256, MATCH_LEAD = 40 };

/* "deny,review" is the same as giving the option twice. */
static StrList listed_values(const Invocation *invocation, const char *name)
{
    StrList given = option_values(invocation, name), values = {0};
    for (size_t i = 0; i < given.count; i++) {
        Str rest = given.items[i], value = rest;
        do {
            str_next(&rest, ',', &value);
            str_list_add(invocation->arena, &values, arena_copy(invocation->arena, value));
        } while (rest.len);
    }
    return values;
}

static StrList searched_texts(const Invocation *invocation)
{
    StrList given = option_values(invocation, "grep"), texts = {0};
    for (size_t i = 0; i < given.count; i++)
        if (given.items[i].len)
            str_list_add(invocation->arena, &texts,
                         arena_lowercase(invocation->arena, given.items[i]));
    return texts;
}

bool filter_read(const Invocation *invocation, const Selection *selection, Filter *filter,
                 Error *error)
{
    *filter = (Filter){.agents = listed_values(invocation, "agent"),
                       .tools = listed_values(invocation, "tool"),
                       .decisions = listed_values(invocation, "decision"),
                       .rules = listed_values(invocation, "rule"),
                       .kinds = listed_values(invocation, "kind"),
                       .texts = searched_texts(invocation),
                       .since_ms = selection->since_ms,
                       .until_ms = selection->until_ms};
    for (size_t i = 0; i < filter->decisions.count; i++)
        if (!str_in(filter->decisions.items[i], "pass flag review deny"))
            return fail(error, "--decision takes pass, flag, review or deny, not '%s'",
                        filter->decisions.items[i].ptr);
    return true;
}

bool filter_is_set(const Filter *filter)
{
    return filter->agents.count || filter->tools.count || filter->decisions.count ||
           filter->rules.count || filter->kinds.count || filter->texts.count;
}

static bool fits_pattern(Str name, Str pattern)
{
    char text[NAME_LIMIT];
    snprintf(text, sizeof text, "%.*s", STR_ARG(name));
    return name.len && fnmatch(pattern.ptr, text, FNM_CASEFOLD) == 0;
}

static bool fits_rule(Str rule, Str pattern)
{
    Str rest = rule;
    return (str_eat(&rest, pattern) && str_starts(rest, STR("."))) || fits_pattern(rule, pattern);
}

static bool fits_any(const StrList *wanted, Str value, bool (*fits)(Str, Str))
{
    for (size_t i = 0; i < wanted->count; i++)
        if (fits(value, wanted->items[i]))
            return true;
    return wanted->count == 0;
}

bool filter_takes_rule(const Filter *filter, Str rule)
{
    return fits_any(&filter->rules, rule, fits_rule);
}

static bool takes_any_rule(const Filter *filter, Json rules)
{
    for (JsonCursor at = json_each(rules); json_next(&at);)
        if (filter_takes_rule(filter, json_raw_string(at.value)))
            return true;
    return filter->rules.count == 0;
}

bool filter_takes(const Filter *filter, const Traces *traces)
{
    return traces->time_ms >= filter->since_ms && traces->time_ms < filter->until_ms &&
           fits_any(&filter->agents, traces->agent, str_starts) &&
           fits_any(&filter->tools, traces->tool, fits_pattern) &&
           fits_any(&filter->decisions, traces->decision, str_eq) &&
           takes_any_rule(filter, traces->rules);
}

/* The end of the last line, from the start of a word if one is near. */
static Str lead_of(Str before)
{
    Str line = str_skip(before, str_find_last_char(before, '\n') + 1);
    if (line.len <= MATCH_LEAD)
        return line;
    line = str_skip(line, utf8_take(line, line.len - MATCH_LEAD).len);
    return str_skip(line, str_find_char(line, ' ') + 1);
}

/* The line in which --grep finds a text, from a little before it; empty if there is none. */
static Str find_text(const Filter *filter, const Record *record, Arena *scratch)
{
    Str text = excerpt_text(scratch, record), plain = arena_lowercase(scratch, text);
    for (size_t i = 0; i < filter->texts.count; i++) {
        size_t at = str_find(plain, filter->texts.items[i]);
        if (at == STR_NOT_FOUND)
            continue;
        Str after = str_skip(text, at + filter->texts.items[i].len);
        after = str_take(after, str_find_char(after, '\n'));
        return str_between(lead_of(str_take(text, at)).ptr, after.ptr + after.len);
    }
    return STR("");
}

bool filter_takes_record(const Filter *filter, const Record *record, Arena *scratch, Str *match)
{
    int64_t time_ms = record_time_ms(record);
    Traces traces = {time_ms > 0 ? time_ms : 0, record->agent, record->tool, record->decision,
                     record->rules};
    if (!filter_takes(filter, &traces) || !fits_any(&filter->kinds, record->kind, str_eq))
        return false;
    return filter->texts.count == 0 || (*match = find_text(filter, record, scratch)).len > 0;
}

bool filter_may_take(const Filter *filter, const Summary *session)
{
    bool wants_concerns = filter->decisions.count && !str_list_has(&filter->decisions, STR("pass"));
    return !wants_concerns || summary_concerns(session) > 0;
}
