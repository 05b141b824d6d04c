#include "observer/provenance/sources.h"

#include <stdio.h>

#include "observer/calls/calls.h"
#include "observer/provenance/vocabulary.h"
#include "observer/trail.h"

enum { MOST_WORK = 64 << 20 };

Search search_open(Session *session, Arena *arena)
{
    return (Search){
        .arena = arena, .lineage = lineage_open(session, arena), .records = map_new(arena)};
}

void search_close(Search *search)
{
    lineage_close(&search->lineage);
}

/* Once the work has run out, what is not found is unknown. */
static bool may_work(Search *search)
{
    search->lineage.complete &= search->work < MOST_WORK;
    return search->work < MOST_WORK;
}

static const Record *record_of(Search *search, size_t member, int64_t offset)
{
    int64_t place[] = {(int64_t)member, offset};
    MapEntry *entry = map_put(&search->records, (Str){(const char *)place, sizeof place});
    if (entry->number++ == 0 && may_work(search)) {
        Record *record = ARENA_NEW(search->arena, Record);
        if (ancestor_record(&search->lineage.members[member], search->arena, offset, record))
            entry->value = record;
        search->work += (int64_t)record->line.len;
    }
    return entry->value;
}

ValueSource search_index(Search *search, const char *purpose, Str key)
{
    ValueSource best = {0};
    for (size_t member = 0; member < search->lineage.count; member++) {
        Fact fact;
        if (!session_fact(search->lineage.members[member].session, purpose, key, &fact))
            continue;
        Record *head = ARENA_NEW(search->arena, Record);
        ValueSource source = {head, member, fact, sighting_of(fact)};
        if ((!best.record || source.sighting.standing > best.sighting.standing) &&
            ancestor_head(&search->lineage.members[member], search->arena, fact.offset, head))
            best = source;
    }
    return best;
}

ValueSource search_prefix(Search *search, const char *purpose, Str key)
{
    ValueSource source = search_index(search, purpose, str_take(key, COMMIT_PREFIX));
    const Record *whole =
        source.record ? record_of(search, source.member, source.fact.offset) : NULL;
    /* A full id made up from a short one has the right start and nothing more. */
    if (!whole || !str_contains(whole->body, key))
        return (ValueSource){0};
    source.sighting.projection = AS_PREFIX;
    source.sighting.whole = false;
    return source;
}

typedef struct {
    TextQuery query;
    Arena *arena;
    Str field; /* where it was found */
} Mention;

/* A bare number in a sentence is more often a date or an amount than an id. */
static bool names_number(Str text, Str number)
{
    static const char leads[][8] = {"#", "'", "\"", "`", "id ", "id: ", "number "};
    for (size_t i = 0; i < COUNT_OF(leads); i++) {
        char spelled[32];
        int length =
            snprintf(spelled, sizeof spelled, "%s%.*s", leads[i], STR_ARG(str_take(number, 20)));
        if (text_mentions(text, (Str){spelled, (size_t)length}, true))
            return true;
    }
    return false;
}

static bool find_mention(void *context, const ToolField *field)
{
    Mention *mention = context;
    const TextQuery *query = &mention->query;
    bool is_free = field->is_carrier || field->is_content,
         is_spaced = str_has_char(field->text, ' ');
    /* A number that only equals some count or size is no mention of it. */
    bool counts = query->in_prose ? is_free && is_spaced
                                  : is_free || is_spaced || !is_digit(query->value.ptr[0]);
    if (counts && query->in_prose && form_of(query->value) == FORM_NUMBER)
        counts = names_number(field->text, query->value);
    /* A manifest names its packages in keys. */
    if ((counts && text_mentions(field->text, query->value, query->any_case)) ||
        (query->any_case && !is_free && str_eq_nocase(field->name, query->value)))
        mention->field = arena_copy(mention->arena, field->path);
    return mention->field.len == 0;
}

/* A quick look at the stored bytes, in which a line feed or a quote is an escape. */
static bool may_mention(const Record *record, Mention mention)
{
    Str plain = mention.query.value;
    for (size_t i = 0; i < plain.len; i++)
        if (plain.ptr[i] == '"' || plain.ptr[i] == '\\' || plain.ptr[i] < ' ')
            plain.len = i;
    return mention.query.any_case || str_contains(record->body, plain);
}

static bool input_mentions(Search *search, const Record *record, Mention mention)
{
    fields_of_input(search->arena, json_get(record_body(record), "input"), find_mention, &mention);
    return mention.field.len > 0;
}

static bool is_echo(Search *search, size_t member, const Record *result, Mention mention)
{
    Record call;
    if (!calls_find(search->lineage.members[member].session, search->arena, result->call, &call))
        call = *result;
    return !call.body.len || input_mentions(search, &call, mention);
}

/* Goes one record further back. What the agent wrote there explains any later sight of it. */
static void look_in(Search *search, size_t member, const Record *record, Mention mention,
                    ValueSource *found)
{
    if (record_is(record, KIND_CALL)) {
        /* A stranger's naming of a destination counts even so. */
        bool stands = mention.query.far && found->sighting.standing == STANDING_UNTRUSTED;
        if (!stands && input_mentions(search, record, mention))
            *found = (ValueSource){0};
        return;
    }
    bool is_prompt = record_is(record, KIND_PROMPT);
    Mention shown = mention;
    fields_of_output(search->arena, json_get(record_body(record), is_prompt ? "text" : "output"),
                     !is_prompt && !tool_is_hosts_own(record->tool), find_mention, &shown);
    if (shown.field.len == 0 || (!is_prompt && is_echo(search, member, record, mention)))
        return;
    bool untrusted = json_is_true(record_head(record, "untrusted"));
    Sighting sighting = {.standing = untrusted ? STANDING_UNTRUSTED : STANDING_TEXT,
                         .projection = AS_TOKEN,
                         .field = shown.field};
    if (sighting.standing >= found->sighting.standing)
        *found = (ValueSource){record, member, .sighting = sighting};
}

ValueSource search_text(Search *search, const char *trail, TextQuery query)
{
    int64_t records = query.far ? 1024 : 64, bytes = query.far ? 4 << 20 : 128 << 10;
    Mention mention = {.query = query, .arena = search->arena};
    ValueSource found = {0};
    for (size_t member = 0; member < search->lineage.count; member++) {
        Session *session = search->lineage.members[member].session;
        Fact fact;
        for (int64_t at = trail_length(session, trail);
             at-- > 0 && records-- > 0 && may_work(search);) {
            if (!trail_at(session, trail, at, &fact) || fact.number > bytes)
                continue;
            bytes -= fact.number;
            search->work += fact.number;
            const Record *record = record_of(search, member, fact.offset);
            if (record && may_mention(record, mention))
                look_in(search, member, record, mention, &found);
        }
    }
    return found;
}

Str search_field_path(Search *search, ValueSource source)
{
    if (source.sighting.field.len)
        return source.sighting.field;
    return sighting_field(search->lineage.members[source.member].session, search->arena,
                          source.fact);
}

bool search_lost_untrusted(Search *search)
{
    return search_index(search, LOST, STR("untrusted")).record != NULL;
}
