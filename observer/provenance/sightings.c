#include "observer/provenance/sightings.h"

#include "base/system/path.h"
#include "observer/provenance/field_paths.h"
#include "observer/provenance/vocabulary.h"

enum { LONGEST_SAID = 4096, PROJECTION_SHIFT = 3, LOCATOR_SHIFT = 8 };

static int64_t packed(Noter *noter, Sighting sighting)
{
    int64_t locator = sighting.field.len ? field_path_note(noter->session, &noter->patterns,
                                                           noter->result->offset, sighting.field)
                                         : 0;
    return sighting.standing | sighting.whole << 2 | sighting.projection << PROJECTION_SHIFT |
           locator << LOCATOR_SHIFT;
}

Sighting sighting_of(Fact fact)
{
    return (Sighting){.standing = (Standing)(fact.number & 3),
                      .whole = fact.number & 4,
                      .projection = (Projection)(fact.number >> PROJECTION_SHIFT & 15)};
}

Str sighting_field(Session *session, Arena *arena, Fact fact)
{
    int64_t locator = fact.number >> LOCATOR_SHIFT;
    return locator ? field_path_find(session, arena, fact.offset, locator) : STR("input");
}

Str projection_name(Projection projection)
{
    static const char names[16][10] = {"",       "token", "line",    "listed",   "parent",
                                       "prefix", "host",  "created", "confirmed"};
    return str_from(names[projection]);
}

Sighting sighting_in_text(const Noter *noter, const ToolField *field, Projection projection)
{
    return (Sighting){.standing = noter->untrusted ? STANDING_UNTRUSTED : STANDING_TEXT,
                      .projection = projection,
                      .field = field->path,
                      .reads_back = true};
}

Sighting sighting_of_field(const Noter *noter, const ToolField *field)
{
    bool strangers = noter->untrusted && field->is_content;
    return (Sighting){.standing = strangers ? STANDING_UNTRUSTED : STANDING_FIELD,
                      .whole = true,
                      .field = field->path,
                      .reads_back = field->is_content};
}

/* `spelling` is how the agent would have written it. True if the index changed. */
static bool note_key(Noter *noter, Str key, Str spelling, Sighting sighting)
{
    if (key.len == 0 || noter->noted.entries.count >= MOST_VALUES_A_RESULT ||
        (!sighting.proven && (map_find(&noter->echoes, key) || map_find(&noter->echoes, spelling))))
        return false;
    MapEntry *noted = map_put(&noter->noted, key);
    if (noted->number >= sighting.standing)
        return false;
    Fact fact;
    if (session_fact(noter->session, SEEN, key, &fact) &&
        (sighting.hearsay || sighting_of(fact).standing >= sighting.standing)) {
        noted->number = sighting_of(fact).standing;
        return false;
    }
    if (sighting.reads_back &&
        (noter->lost_writing || session_fact(noter->session, WRITTEN, spelling, NULL)))
        return false;
    noted->number = sighting.standing;
    session_note(noter->session, SEEN, key, (Fact){noter->result->offset, packed(noter, sighting)});
    return true;
}

static Sighting projected(Sighting sighting, Projection projection)
{
    sighting.projection = projection;
    sighting.whole = false;
    if (sighting.standing == STANDING_FIELD)
        sighting.standing = STANDING_TEXT;
    return sighting;
}

void note_path(Noter *noter, Str folder, Str path, Sighting sighting)
{
    if (path.len == 0 || path.len > LONGEST_VALUE)
        return;
    Str key = form_path_key(noter->arena, folder, noter->past->world.user_home, path);
    Str spelling =
        sighting.proven && !sighting.reads_back ? path : form_key(noter->arena, path, FORM_PATH);
    bool news = note_key(noter, key, spelling, sighting);
    sighting = projected(sighting, AS_PARENT);
    sighting.proven = true;
    sighting.reads_back = false;
    while (news && key.len > 1) {
        key = path_parent(key);
        news = note_key(noter, key, key, sighting);
    }
}

static void note_form(Noter *noter, Str value, Form form, Sighting sighting)
{
    if (value.len > LONGEST_VALUE)
        return;
    if (form == FORM_PATH) {
        bool beside =
            noter->beside.len && (str_starts(value, STR("./")) || str_starts(value, STR("../")));
        note_path(noter, beside ? noter->beside : noter->folder, value, sighting);
        return;
    }
    if (!form_is_distinct(form) && !sighting.proven &&
        text_mentions(buf_str(&noter->said), value, false))
        return;
    Str key = form_key(noter->arena, value, form);
    if (!note_key(noter, key, key, sighting))
        return;
    if (form == FORM_URL)
        note_key(noter, url_key_host(key), key, projected(sighting, AS_HOST));
    if (form == FORM_HEX && key.len > COMMIT_PREFIX)
        note_key(noter, str_take(key, COMMIT_PREFIX), key, projected(sighting, AS_PREFIX));
}

void note_value(Noter *noter, Str value, Sighting sighting)
{
    note_form(noter, value, form_of(str_take(value, LONGEST_VALUE)), sighting);
}

void note_name(Noter *noter, Str name, Sighting sighting)
{
    if (name.len > LONGEST_VALUE)
        return;
    Str key = form_key(noter->arena, name, form_of(name));
    note_key(noter, key, key, sighting);
}

static bool is_worth_noting(const Noter *noter, Str token, Form form)
{
    if (form != FORM_PATH)
        return form_is_distinct(form);
    return !noter->choosy || str_has_char(token, '/') || has_file_extension(token);
}

void note_tokens(Noter *noter, Str text, Sighting sighting)
{
    for (Str token; token_next(&text, false, &token);) {
        Form form = form_of(token);
        if (!is_worth_noting(noter, token, form))
            continue;
        /* The two sides of a diff. */
        if (form == FORM_PATH && !str_eat(&token, STR("a/")))
            str_eat(&token, STR("b/"));
        note_form(noter, token, form, sighting);
    }
}

void note_tree_entry(Noter *noter, DrawnTree *tree, size_t level, Str name, Sighting sighting)
{
    if (level + 1 >= COUNT_OF(tree->folders) || !tree->folders[level].len ||
        name.len > LONGEST_VALUE)
        return;
    sighting.projection = AS_LISTED;
    sighting.proven = true;
    sighting.reads_back = false;
    note_path(noter, tree->folders[level], name, sighting);
    tree->folders[level + 1] = path_resolve(noter->arena, tree->folders[level], name);
}

void note_grep_line(Noter *noter, Str line, Sighting sighting)
{
    size_t colon = str_find_char(str_take(line, LONGEST_VALUE), ':');
    if (colon == STR_NOT_FOUND || form_of(str_take(line, colon)) != FORM_PATH)
        return;
    sighting.projection = AS_LISTED;
    sighting.proven = true;
    sighting.reads_back = false;
    note_path(noter, noter->folder, str_take(line, colon), sighting);
}

typedef struct {
    Noter *noter;
    bool written;
} InputNoting;

static void note_echo(const InputNoting *noting, Str value, Form form)
{
    Noter *noter = noting->noter;
    if (value.len > LONGEST_VALUE)
        return;
    Str key = form_key(noter->arena, value, form);
    MapEntry *echo = map_put(&noter->echoes, key);
    if (echo->number++)
        return;
    if (noting->written)
        session_note(noter->session, WRITTEN, key, (Fact){noter->result->offset, 0});
    if (form == FORM_URL && !noting->written)
        session_note(noter->session, VISITED, key, (Fact){noter->result->offset, 0});
    if (form == FORM_PATH && !noting->written)
        map_put(&noter->echoes,
                form_path_key(noter->arena, noter->folder, noter->past->world.user_home, value));
}

static bool note_inner_field(void *context, const ToolField *field)
{
    note_echo(context, field->text, form_of(str_take(field->text, LONGEST_VALUE)));
    return true;
}

static bool note_input_field(void *context, const ToolField *field)
{
    const InputNoting *noting = context;
    Noter *noter = noting->noter;
    if (name_is_paging(field->name) || str_is(field->name, "old_string"))
        return true;
    if (noter->said.len < LONGEST_SAID) {
        buf_add(&noter->said, str_take(field->text, LONGEST_SAID));
        buf_add_char(&noter->said, '\n');
    }
    note_echo(noting, field->text, form_of(str_take(field->text, LONGEST_VALUE)));
    /* JSON that the agent writes comes back as fields, even its plain words and numbers. */
    Json inner;
    if (noting->written && str_has_char(STR("{["), field->text.ptr[0]) &&
        json_parse(field->text, &inner, NULL))
        fields_of_input(noter->arena, inner, note_inner_field, context);
    Str rest = field->text;
    for (Str token; token_next(&rest, false, &token);) {
        Form form = form_of(token);
        if (is_worth_noting(noter, token, form))
            note_echo(noting, token, form);
    }
    return true;
}

void note_input(Noter *noter, bool written)
{
    InputNoting noting = {noter, written};
    fields_of_input(noter->arena, noter->past->call.input, note_input_field, &noting);
}
