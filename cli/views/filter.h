/* Which records a verb is asked about. An option given twice means either; different options must
 * all hold. */
#ifndef CLI_VIEWS_FILTER_H
#define CLI_VIEWS_FILTER_H

#include "cli/views/select.h"

/* clang-format off */
#define OPTIONS_RECORD                                                                             \
    {"agent", "ID", "by this agent: main, or the start of a sub-agent's id", 0},                   \
    {"tool", "NAME", "of this tool; * stands for anything, as in 'mcp__*'", 0},                    \
    {"decision", "DECISION", "pass, flag, review or deny", 0},                                     \
    {"rule", "ID", "matched by this rule, or by a family of them such as git", 0}
/* clang-format on */

typedef struct {
    StrList agents, tools, decisions, rules, kinds;
    StrList texts; /* --grep, in lower case */
    int64_t since_ms, until_ms;
} Filter;

/* What a filter looks at, so that it serves a record and a reviewer's finding alike. */
typedef struct {
    int64_t time_ms;
    Str agent, tool, decision;
    Json rules;
} Traces;

bool filter_read(const Invocation *invocation, const Selection *selection, Filter *filter,
                 Error *error);
/* Whether anything but time is asked for. */
bool filter_is_set(const Filter *filter);
bool filter_takes_rule(const Filter *filter, Str rule);
bool filter_takes(const Filter *filter, const Traces *traces);
/* Under --grep, sets *match to the line that holds the text, from a little before it. */
bool filter_takes_record(const Filter *filter, const Record *record, Arena *scratch, Str *match);
/* False if the counts alone show that no record of the session matches. */
bool filter_may_take(const Filter *filter, const Summary *session);

#endif
