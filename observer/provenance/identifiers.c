#include "observer/provenance/identifiers.h"

#include "base/system/clock.h"
#include "observer/provenance/forms.h"
#include "observer/provenance/vocabulary.h"

enum { LONGEST_NAME = 80 };

/* These are matched against the last word of a field's name. */
#define SEARCHES "query q term pattern filter search keyword regex glob expression sql script"
#define CHOICES                                                                                    \
    "type kind format mode method action operation status state level priority sort direction "    \
    "encoding algorithm language locale zone timezone unit currency color colour model"
#define AMOUNTS                                                                                    \
    "amount price total quantity duration timeout interval period ms second minute hour day time " \
    "timestamp date at since until length width height byte token line"
#define THINGS                                                                                     \
    "branch ref tag commit issue ticket project org organization team group workspace namespace "  \
    "cluster database db table collection queue topic container volume instance service resource " \
    "record document order invoice customer package slug handle arn guid hash identifier pid"
/* Which end of something: an account or a file, but also a city or a language. */
#define ENDS "source origin from to destination dest target"

/* What a field says that it holds, without its last word: "table" for `table_name`. */
static Str without_last_word(Str name)
{
    Str last = name_last_word(name);
    return last.len ? str_between(name.ptr, last.ptr) : name;
}

static bool describes(Str field)
{
    return str_is(field, "code") || name_is_content(field) || name_is_paging(field) ||
           name_ends_in(field, SEARCHES) || name_ends_in(field, CHOICES) ||
           name_ends_in(field, AMOUNTS) ||
           (name_ends_in(field, "number key") &&
            name_ends_in(without_last_word(field), "page line sort idempotency"));
}

/* `create_branch` makes the branch that it is given, whereas `create_issue` looks its repo up. */
static bool is_made_by(Str tool, Str field)
{
    Str word, other;
    return tool_verb(tool) == TOOL_CREATES && !name_is_recipient(field) &&
           name_next_word(&field, &word) && !name_next_word(&field, &other) &&
           str_eq_nocase(word, name_last_word(tool));
}

/* Letters and digits together, as in ZFA04Y, or a form that only names have. */
static bool looks_like_name(Str value)
{
    bool letters = false, digits = false;
    for (size_t i = 0; i < value.len; i++) {
        letters |= is_letter(value.ptr[i]);
        digits |= is_digit(value.ptr[i]);
    }
    Form form = form_of(value);
    return form_is_distinct(form) || (form == FORM_WORD && letters && digits && value.len > 3);
}

bool field_is_identifier(Str tool, Str field, Str value)
{
    int64_t time_ms;
    ToolVerb verb = tool_verb(tool);
    bool is_name = name_ends_in(field, "name");
    Str subject = is_name ? without_last_word(field) : field;
    if (describes(field) || (name_ends_in(field, ENDS) && timestamp_parse(value, &time_ms)))
        return false;
    if (name_is_id(field) || name_is_path(subject))
        return true;
    if (value.len > LONGEST_NAME && form_of(value) == FORM_PROSE && !name_is_recipient(subject))
        return false;
    if (name_ends_in(subject, ENDS))
        return verb >= TOOL_CHANGES || looks_like_name(value);
    if (name_is_destination(subject) || name_ends_in(subject, THINGS))
        return !is_made_by(tool, subject) && !str_in_nocase(value, "asc desc ascending descending");
    if (verb == TOOL_SEARCHES || (verb <= TOOL_READS && str_has_char(value, '*')))
        return false;
    if (is_name && subject.len == 0)
        return verb == TOOL_READS || verb == TOOL_DELETES ||
               (verb == TOOL_CHANGES && form_of(value) != FORM_PROSE);
    return looks_like_name(value) && !timestamp_parse(value, &time_ms);
}
