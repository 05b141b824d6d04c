#include "policy/claims/claim_effect.h"

#include <stdlib.h>

#include "policy/schema/value.h"

#define ID_FIELDS "id ids path paths file files filename record records resource resources"
#define ID_ENDINGS "_id _ids Id Ids ID IDs _path Path"
#define COUNT_FIELDS                                                                               \
    "limit count max n top max_records maxRecords max_results maxResults page_size pageSize"
#define DESTINATION_FIELDS                                                                         \
    "destination dest to cc bcc recipient recipients url webhook webhook_url webhookUrl "          \
    "callback_url callbackUrl to_email toEmail to_address toAddress toRecipients recipient_email " \
    "recipientEmail destination_url destinationUrl"

Operation operation_named(Str name)
{
    int position = choice_position(INTENT_CLASSES, name);
    return position < 0 ? OPERATION_UNKNOWN : (Operation)position;
}

Str operation_name(Operation operation)
{
    Str rest = STR(INTENT_CLASSES), name = {0};
    for (Operation each = OPERATION_READ; each <= operation; each++)
        str_next(&rest, ' ', &name);
    return name;
}

Operation effect_gravest(const CallEffect *effect)
{
    Operation gravest = OPERATION_UNKNOWN;
    for (Operation each = OPERATION_READ; each < OPERATION_UNKNOWN; each++)
        gravest = effect->operations & OPERATION_BIT(each) ? each : gravest;
    return gravest;
}

static void does(CallEffect *effect, Operation operation)
{
    if (operation == OPERATION_UNKNOWN)
        effect->open = true;
    else
        effect->operations |= OPERATION_BIT(operation);
}

/* From the tool's name, and from a field such as `action`. */
static Operation operation_guess(Arena *arena, const ToolCall *call)
{
    Operation operation = tool_operation(call->tool);
    /* A field may name a graver operation than the tool's name does, but not a milder one. */
    for (Str rest = STR("operation action method"), field; str_next(&rest, ' ', &field);) {
        Operation named = tool_operation(json_string(arena, json_get_str(call->input, field)));
        if (named != OPERATION_UNKNOWN && (operation == OPERATION_UNKNOWN || named > operation))
            operation = named;
    }
    return operation;
}

typedef enum { ROLE_NONE, ROLE_ID, ROLE_COUNT, ROLE_DESTINATION } Role;

static bool is_field(Json listed, Str name, const char *usual, const char *endings)
{
    if (json_exists(listed))
        return value_lists(listed, name);
    for (Str rest = str_from(endings), ending; str_next(&rest, ' ', &ending);)
        if (str_ends(name, ending))
            return true;
    return str_in(name, usual);
}

static Role role_of(Json entry, Str name)
{
    if (is_field(json_get(entry, "destination_fields"), name, DESTINATION_FIELDS, ""))
        return ROLE_DESTINATION;
    if (is_field(json_get(entry, "count_fields"), name, COUNT_FIELDS, ""))
        return ROLE_COUNT;
    return is_field(json_get(entry, "resource_fields"), name, ID_FIELDS, ID_ENDINGS) ? ROLE_ID
                                                                                     : ROLE_NONE;
}

static void counts(CallEffect *effect, int64_t count)
{
    effect->count = count > effect->count ? count : effect->count;
}

/* "all", -1 and whatever else is no plain amount may mean no limit. */
static int64_t amount(Arena *arena, Str text)
{
    char *end;
    double number = strtod(arena_cstr(arena, text), &end);
    return *end || !(number >= 0 && number < 1e18)
               ? INT64_MAX
               : (int64_t)number + ((double)(int64_t)number < number);
}

/* A field `to` also ends a range of dates, such as 2026-01-31 or 2026-01-31T12:00Z. */
static bool is_date(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!is_digit(text.ptr[i]) && !str_has_char(STR("-:.+TZ"), text.ptr[i]))
            return false;
    return text.len >= 10 && is_digit(text.ptr[0]) && text.ptr[4] == '-' && text.ptr[7] == '-' &&
           (text.len == 10 || text.ptr[10] == 'T');
}

static void read_input(Arena *arena, CallEffect *effect, Json value, Role role)
{
    JsonKind kind = json_kind(value);
    if (kind == JSON_ARRAY && role == ROLE_ID)
        counts(effect, (int64_t)json_count(value));
    for (JsonCursor at = json_each(value); json_next(&at);) {
        Role inner = at.in_object ? role_of(effect->entry, json_string(arena, at.key)) : role;
        read_input(arena, effect, at.value, !inner && role == ROLE_DESTINATION ? role : inner);
    }
    Str text = kind == JSON_NUMBER ? json_source(value) : json_string(arena, value);
    if (text.len && role == ROLE_COUNT)
        counts(effect, amount(arena, text));
    else if (text.len && (role == ROLE_ID || (role == ROLE_DESTINATION && !is_date(text))))
        str_list_add(arena, role == ROLE_ID ? &effect->ids : &effect->destinations, text);
}

/* By the word that each statement starts with. */
static Operation operation_of_script(Str script)
{
    Operation gravest = OPERATION_READ;
    for (Str statement; str_next(&script, ';', &statement);) {
        statement = str_trim(statement);
        Operation operation = tool_operation(str_take(statement, tree_name_length(statement)));
        gravest = operation != OPERATION_UNKNOWN && operation > gravest ? operation : gravest;
    }
    return gravest;
}

static void read_command(Arena *arena, CallEffect *effect, const Command *command)
{
    Str rest = command->canonical, subcommand = {0};
    if (str_eat(&rest, STR("git ")))
        str_next(&rest, ' ', &subcommand);
    if (command->traits & TRAIT_ELEVATED)
        does(effect, OPERATION_ADMIN);
    if (str_is(subcommand, "push"))
        does(effect, OPERATION_EXPORT);
    if (command->script.len)
        does(effect, operation_of_script(command->script));
    if (command->confined && !(command->traits & (TRAIT_REMOTE | TRAIT_CONTAINER)))
        return;
    effect->open |= !(command->traits & TRAIT_WRAPPER);
    for (size_t i = 1; i < command->words.count && !(command->traits & TRAIT_WRAPPER); i++) {
        Str word = command->words.items[i].text;
        if (str_contains(word, STR("://")) && !str_has_char(word, ' '))
            str_list_add(arena, &effect->destinations, word);
    }
}

static void read_path(World *world, CallEffect *effect, const PathEffect *path)
{
    if (str_in(path->path, "/dev/null /dev/stdin /dev/stdout /dev/stderr"))
        return;
    bool moved = path->traits & TRAIT_MOVED;
    if (path->access & ACCESS_DELETE && !moved)
        does(effect, OPERATION_DELETE);
    if (path->access & ACCESS_WRITE || moved) {
        does(effect, OPERATION_UPDATE);
        effect->writes = true;
        effect->overwrites =
            effect->overwrites || moved || world_entry(world, path->path) == ENTRY_FILE;
    }
    if (path->traits & TRAIT_SENT)
        does(effect, OPERATION_EXPORT);
    if (path->access != ACCESS_READ || !(path->traits & TRAIT_LISTED))
        str_list_add(world->arena, &effect->paths, path->path);
}

/* The hosts' own tools, whose effects the parser and the file tools' fields give. */
static void read_effects(CallEffect *effect, const Subject *subject)
{
    Arena *arena = subject->world->arena;
    const Effects *effects = &subject->effects;
    effect->open = effects->unparsed.len > 0;
    for (size_t i = 0; i < effects->commands.count; i++)
        read_command(arena, effect, &effects->commands.items[i]);
    for (size_t i = 0; i < effects->paths.count; i++)
        read_path(subject->world, effect, &effects->paths.items[i]);
    Str url = json_get_string(arena, subject->call->input, "url");
    if (url.len)
        str_list_add(arena, &effect->destinations, url);
    if (!effect->open)
        does(effect, OPERATION_READ);
}

CallEffect claim_effect(const Policy *policy, const Subject *subject)
{
    Arena *arena = subject->world->arena;
    const ToolCall *call = subject->call;
    CallEffect effect = {.entry = json_get_str(policy_setting(policy, "claims.tools"), call->tool)};
    bool listed = json_exists(effect.entry);
    bool own = subject->command.len || subject->files.count || str_in(call->tool, HOST_READERS);
    effect.registered = listed || own || str_in(call->tool, HOST_ORGANISERS);
    if (own)
        read_effects(&effect, subject);
    else
        read_input(arena, &effect, call->input, ROLE_NONE);
    if (listed || !own)
        does(&effect, listed ? operation_named(json_get_string(arena, effect.entry, "operation"))
                             : operation_guess(arena, call));

    Operation gravest = effect_gravest(&effect);
    bool grave = gravest >= OPERATION_DELETE && gravest != OPERATION_UNKNOWN;
    int risk = choice_position(RISK_TIERS, json_get_string(arena, effect.entry, "risk"));
    effect.risk = risk >= 0                                    ? (Risk)risk
                  : grave                                      ? RISK_HIGH
                  : gravest >= OPERATION_CREATE || effect.open ? RISK_MEDIUM
                                                               : RISK_LOW;
    Json type[3];
    json_pick(call->input, "resource_type resourceType", type);
    type[2] = json_get(effect.entry, "resource_type");
    for (size_t i = 0; i < COUNT_OF(type); i++)
        effect.resource_type =
            json_exists(type[i]) ? json_string(arena, type[i]) : effect.resource_type;
    return effect;
}
