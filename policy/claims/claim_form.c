/* One table gives the check of a claim's form, its JSON Schema and the template for the model. */
#include "base/text/suggestion.h"
#include "base/text/text.h"
#include "policy/claims/claim.h"

typedef enum { FORM_OBJECT, FORM_TEXT, FORM_NAME, FORM_CHOICE, FORM_COUNT, FORM_DIGEST } FormType;

typedef struct {
    const char *parent, *name;
    FormType type;
    bool list, filled, nullable; /* `filled`: the list may not be empty */
    const char *choices;
    const char *help;
} FormField;

enum { MOST_FAULTS = 12 };

static const FormField fields[] = {
    {"", "schemaVersion", FORM_CHOICE, .choices = CLAIM_VERSION},
    {"", "intentClasses", FORM_CHOICE, .list = true, .filled = true, .choices = INTENT_CLASSES},
    {"", "intentSummary", FORM_TEXT, .help = "why, in one sentence"},
    {"", "selectedTool", FORM_NAME, .help = "the tool's name"},
    {"", "toolReasonCode", FORM_TEXT, .help = "a word or two"},
    {"", "policyBasis", FORM_OBJECT, .help = "why the policy lets it run"},
    {"policyBasis", "requiredScopes", FORM_NAME, .list = true,
     .help = "scopes that the tool requires, if any"},
    {"policyBasis", "policyRuleIds", FORM_NAME, .list = true,
     .help = "ids of rules that you rely on, if any"},
    {"policyBasis", "decision", FORM_CHOICE, .choices = "allow pass flag review deny"},
    {"", "expectedEffect", FORM_OBJECT, .help = "what the call does"},
    {"expectedEffect", "operation", FORM_CHOICE, .choices = INTENT_CLASSES " execute"},
    {"expectedEffect", "resourceType", FORM_NAME, .help = "such as file or record"},
    {"expectedEffect", "resourceIds", FORM_NAME, .list = true,
     .help = "every id or path that the call names"},
    {"expectedEffect", "maxRecords", FORM_COUNT, .nullable = true,
     .help = "the most records that it touches"},
    {"expectedEffect", "destination", FORM_TEXT, .nullable = true,
     .help = "where data goes, or none"},
    {"", "riskTier", FORM_CHOICE, .choices = RISK_TIERS},
    {"", "uncertainty", FORM_OBJECT, .help = "doubt sends the call to a person"},
    {"uncertainty", "level", FORM_CHOICE, .choices = "none low medium high"},
    {"uncertainty", "reasonCodes", FORM_NAME, .list = true, .help = "your doubts, if any"},
    {"", "untrustedContextDependencies", FORM_NAME, .list = true,
     .help =
         "every tool that has given this session outside content, such as WebFetch or an MCP tool"},
    {"", "evidenceRefs", FORM_OBJECT, .list = true,
     .help = "the digests of the facts that the claim rests on"},
    {"evidenceRefs", "type", FORM_CHOICE, .choices = "intent_certificate policy_snapshot payload"},
    {"evidenceRefs", "digest", FORM_DIGEST, .help = "sha256:HEX"},
};

static const FormField *next_field(const FormField *after, const char *parent)
{
    for (const FormField *field = after ? after + 1 : fields; field < fields + COUNT_OF(fields);
         field++)
        if (str_is(str_from(field->parent), parent))
            return field;
    return NULL;
}

static void add_choices(Buf *out, const FormField *field)
{
    for (const char *c = field->choices; *c; c++)
        buf_add_char(out, *c == ' ' ? '|' : *c);
}

typedef struct {
    Buf text;
    size_t count;
} Faults;

/* Starts a fault that the caller ends; NULL once there are enough of them. */
static Buf *fault(Faults *faults, const char *parent, Str name, const char *words)
{
    if (faults->count++ >= MOST_FAULTS)
        return NULL;
    Str shown = text_line(faults->text.arena, name, 40);
    buf_format(&faults->text, "%s%s%s%.*s %s", faults->text.len ? "; " : "", parent,
               parent[0] ? "." : "", STR_ARG(shown), words);
    return &faults->text;
}

static void check_object(Faults *faults, const char *parent, Json object);

static const char *type_fault(Arena *arena, const FormField *field, Json value)
{
    Str text = json_string(arena, value);
    switch (field->type) {
    case FORM_OBJECT: return json_kind(value) == JSON_OBJECT ? NULL : "must be an object";
    case FORM_TEXT: return json_kind(value) == JSON_STRING ? NULL : "must be a string";
    case FORM_NAME: return text.len ? NULL : "must be a string that is not empty";
    case FORM_COUNT: return json_int(value, -1) >= 0 ? NULL : "must be a whole number, 0 or more";
    case FORM_DIGEST: return str_starts(text, STR("sha256:")) ? NULL : "must start with sha256:";
    default: return text.len && str_in(text, field->choices) ? NULL : "must be ";
    }
}

static void check_one(Faults *faults, const FormField *field, Json value)
{
    if (field->nullable && json_kind(value) == JSON_NULL)
        return;
    Arena *arena = faults->text.arena;
    const char *words = type_fault(arena, field, value);
    Buf *out = words
                   ? fault(faults, field->parent,
                           arena_format(arena, "%s%s", field->name, field->list ? "[]" : ""), words)
                   : NULL;
    if (out && field->choices)
        add_choices(out, field);
    if (!words && field->type == FORM_OBJECT)
        check_object(faults, field->name, value);
}

static void check_field(Faults *faults, const FormField *field, Json value)
{
    Str name = str_from(field->name);
    if (!json_exists(value))
        fault(faults, field->parent, name, "is missing");
    else if (!field->list)
        check_one(faults, field, value);
    else if (json_kind(value) != JSON_ARRAY)
        fault(faults, field->parent, name, "must be an array");
    else if (field->filled && json_count(value) == 0)
        fault(faults, field->parent, name, "must not be empty");
    else
        for (JsonCursor at = json_each(value); json_next(&at);)
            check_one(faults, field, at.value);
}

static void check_object(Faults *faults, const char *parent, Json object)
{
    for (JsonCursor at = json_each(object); faults->count < MOST_FAULTS && json_next(&at);) {
        Suggestion suggestion = {.typed = json_string(faults->text.arena, at.key)};
        for (const FormField *field = NULL; (field = next_field(field, parent));)
            suggestion_offer(&suggestion, str_from(field->name));
        if (suggestion.best.len && str_eq(suggestion.best, suggestion.typed))
            continue;
        Buf *out = fault(faults, parent, suggestion.typed, "is not a field");
        if (out && suggestion.best.len)
            buf_format(out, " (did you mean %s?)", suggestion.best.ptr);
    }
    for (const FormField *field = NULL; (field = next_field(field, parent));)
        check_field(faults, field, json_get(object, field->name));
}

Str claim_form_faults(Arena *arena, Str claim)
{
    Json value;
    Error error;
    if (claim.len > CLAIM_SIZE_LIMIT)
        return arena_format(arena, "it is over %d KiB", CLAIM_SIZE_LIMIT >> 10);
    if (!json_parse_unambiguous(claim, &value, &error))
        return arena_format(arena, "it is not one JSON object (%s)", error.message);
    if (json_kind(value) != JSON_OBJECT)
        return STR("it is not a JSON object");
    Faults faults = {.text = buf_new(arena)};
    check_object(&faults, "", value);
    return buf_str(&faults.text);
}

static void put_object_schema(Buf *out, const char *parent);

static void put_type_schema(Buf *out, const FormField *field)
{
    if (field->type == FORM_OBJECT) {
        put_object_schema(out, field->name);
        return;
    }
    Str type = field->type == FORM_COUNT ? STR("integer") : STR("string");
    if (field->nullable)
        json_put_list(out, "type", &(StrList){.items = (Str[]){type, STR("null")}, .count = 2});
    else
        json_put_str(out, "type", type);
    if (field->type == FORM_COUNT)
        json_put_int(out, "minimum", 0);
    if (field->type == FORM_NAME)
        json_put_int(out, "minLength", 1);
    if (field->type == FORM_DIGEST)
        json_put_text(out, "pattern", "^sha256:");
    StrList choices = {0};
    for (Str rest = str_from(field->choices), choice; str_next(&rest, ' ', &choice);)
        str_list_add(out->arena, &choices, choice);
    if (choices.count)
        json_put_list(out, "enum", &choices);
}

static void put_object_schema(Buf *out, const char *parent)
{
    StrList names = {0};
    json_put_text(out, "type", "object");
    json_open_object(out, "properties");
    for (const FormField *field = NULL; (field = next_field(field, parent));) {
        str_list_add(out->arena, &names, str_from(field->name));
        json_open_object(out, field->name);
        json_put_some(out, "description", str_from(field->help));
        if (field->filled)
            json_put_int(out, "minItems", 1);
        if (field->list) {
            json_put_text(out, "type", "array");
            json_open_object(out, "items");
        }
        put_type_schema(out, field);
        if (field->list)
            json_close_object(out);
        json_close_object(out);
    }
    json_close_object(out);
    json_put_list(out, "required", &names);
    json_put_bool(out, "additionalProperties", false);
}

void claim_write_schema(Buf *out)
{
    json_open_object(out, NULL);
    json_put_text(out, "$schema", "http://json-schema.org/draft-07/schema#");
    json_put_text(out, "title", "claim, " CLAIM_VERSION);
    put_object_schema(out, "");
    json_close_object(out);
}

static void add_template(Buf *out, const char *parent)
{
    json_open_object(out, NULL);
    for (const FormField *field = NULL; (field = next_field(field, parent));) {
        json_put_key(out, str_from(field->name));
        if (field->list)
            json_open_array(out, NULL);
        if (field->type == FORM_OBJECT) {
            add_template(out, field->name);
        } else if (field->type == FORM_CHOICE) {
            buf_add_char(out, '"');
            add_choices(out, field);
            buf_add_char(out, '"');
        } else {
            buf_format(out, field->type == FORM_COUNT ? "<number: %s>" : "\"<%s>\"", field->help);
        }
        if (field->list)
            json_close_array(out);
    }
    json_close_object(out);
}

Str claim_template(Arena *arena)
{
    Buf out = buf_new(arena);
    add_template(&out, "");
    return buf_str(&out);
}
