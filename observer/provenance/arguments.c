#include "observer/provenance/arguments.h"

#include "base/text/text.h"
#include "hosts/tools.h"
#include "observer/provenance/fields.h"
#include "observer/provenance/forms.h"
#include "observer/provenance/identifiers.h"
#include "observer/provenance/operands.h"
#include "observer/provenance/vocabulary.h"

enum { LONGEST_NAME = 200, MOST_CARRIED_LINKS = 16 };

typedef struct {
    World *world;
    Str tool;
    ToolVerb verb;
    Arguments arguments;
    Map names;
    bool has_recipient;
} Listing;

static Str numbered(Arena *arena, Str name, const char *joint, int64_t number)
{
    Buf text = buf_new(arena);
    buf_add(&text, name);
    buf_add(&text, str_from(joint));
    buf_add_int(&text, number);
    return buf_str(&text);
}

static void add(Listing *listing, Argument argument)
{
    Arena *arena = listing->world->arena;
    if (listing->arguments.list.count == MOST_ARGUMENTS) {
        listing->arguments.left_out++;
        return;
    }
    /* {"a.b":1,"a":{"b":2}} has one path twice. */
    Str name = argument.name = arena_copy(arena, utf8_take(argument.name, LONGEST_NAME));
    while (map_find(&listing->names, argument.name))
        argument.name = numbered(arena, name, "#", ++map_find(&listing->names, name)->number);
    map_put(&listing->names, argument.name)->number = 1;
    *LIST_PUSH(arena, &listing->arguments.list) = argument;
}

static void add_operands(Listing *listing, const Effects *effects)
{
    static const char names[][16] = {"command.path", "command.url", "command.commit",
                                     "command.package"};
    int64_t counts[OPERAND_TYPES] = {0};
    Operands operands = operands_of(listing->world, effects);
    for (const Operand *each = operands.items; operands.count--; each++) {
        Str name = str_from(names[each->type]);
        add(listing,
            (Argument){.name = numbered(listing->world->arena, name, ".", counts[each->type]++),
                       .value = each->text,
                       .written = each->written,
                       .type = each->type == OPERAND_PATH      ? VALUE_FILE
                               : each->type == OPERAND_PACKAGE ? VALUE_PACKAGE
                                                               : VALUE_ANY,
                       .use = each->use,
                       .creates = each->creates});
    }
}

static void add_hosts_members(Listing *listing, Json input)
{
    Arena *arena = listing->world->arena;
    for (JsonCursor at = json_each(input); json_next(&at);) {
        Str name = json_string(arena, at.key);
        bool is_url = name_is_url(name), is_path = name_is_path(name);
        if (!is_url && !is_path && !name_is_id(name))
            continue;
        Str value = json_kind(at.value) == JSON_NUMBER ? json_source(at.value)
                                                       : json_string(arena, at.value);
        if (value.len)
            add(listing, (Argument){.name = name,
                                    .field = name,
                                    .value = value,
                                    .type = is_path ? VALUE_FILE : VALUE_ANY,
                                    .use = is_url ? USE_LINK : USE_OTHER});
    }
}

static Argument *argument_with_value(Listing *listing, Str value)
{
    for (size_t i = 0; i < listing->arguments.list.count; i++)
        if (str_eq(listing->arguments.list.items[i].value, value))
            return &listing->arguments.list.items[i];
    return NULL;
}

/* A patch names its files inside its text. */
static void add_files(Listing *listing, const ToolCall *call, const Effects *effects)
{
    Arena *arena = listing->world->arena;
    ToolFiles files = tool_paths(arena, call);
    for (size_t i = 0; i < files.count; i++) {
        const ToolFile *file = &files.items[i];
        if (file->use == FILE_READ)
            continue;
        if (!argument_with_value(listing, file->path))
            add(listing, (Argument){.name = numbered(arena, STR("patch.path"), ".", (int64_t)i),
                                    .value = file->path,
                                    .written = file->path,
                                    .type = VALUE_FILE});
        Argument *argument = argument_with_value(listing, file->path);
        if (argument)
            argument->creates = file->whole;
    }
    for (size_t i = 0; i < effects->paths.count; i++) {
        Argument *argument = argument_with_value(listing, effects->paths.items[i].written);
        if (argument)
            argument->use = path_effect_use(&effects->paths.items[i]);
    }
}

static ArgumentUse foreign_use(const Listing *listing, const ToolField *field)
{
    Form form = form_of(field->text);
    if (listing->verb < TOOL_CHANGES)
        return form == FORM_URL ? USE_LINK : USE_OTHER;
    if (field->is_content)
        return USE_OTHER;
    /* Many servers answer in prose, so an id from their text is remarkable only when it deletes. */
    bool aims = form == FORM_URL || form == FORM_ADDRESS || name_is_destination(field->name) ||
                (listing->verb == TOOL_DELETES && name_is_id(field->name));
    return aims ? USE_DESTINATION : USE_OTHER;
}

/* Moving or copying a file makes its destination. */
static bool may_create_path(const Listing *listing, const ToolField *field)
{
    if (listing->verb == TOOL_CREATES)
        return name_is_path(field->name);
    return listing->verb == TOOL_CHANGES && name_ends_in(field->name, "destination dest") &&
           form_of(field->text) == FORM_PATH;
}

static bool add_foreign_field(void *context, const ToolField *field)
{
    Listing *listing = context;
    if (str_starts(field->path, STR("_claim.")) || str_is(field->path, "_claim"))
        return true;
    listing->has_recipient |= name_is_recipient(field->name);
    add(listing,
        (Argument){.name = field->path,
                   .field = field->name,
                   .value = field->text,
                   .use = foreign_use(listing, field),
                   .descriptive = !field_is_identifier(listing->tool, field->name, field->text),
                   .deletes_by_id = listing->verb == TOOL_DELETES && name_is_id(field->name),
                   .creates = may_create_path(listing, field)});
    return true;
}

/* Sending someone a link sends them there. */
static void add_carried_links(Listing *listing)
{
    int64_t links = 0;
    for (size_t i = 0, count = listing->arguments.list.count; i < count; i++) {
        Argument message = listing->arguments.list.items[i];
        if (!name_is_content(message.field))
            continue;
        for (Str token; links < MOST_CARRIED_LINKS && token_next(&message.value, false, &token);)
            if (form_of(token) == FORM_URL)
                add(listing, (Argument){.name = numbered(listing->world->arena, message.name,
                                                         ".url.", links++),
                                        .value = token,
                                        .written = token,
                                        .use = USE_DESTINATION,
                                        .carried = true});
    }
}

Arguments arguments_of(World *world, const ToolCall *call, const Effects *effects)
{
    Listing listing = {.world = world, .tool = call->tool, .names = map_new(world->arena)};
    Str command, cwd = world->cwd;
    if (tool_command(world->arena, call, &command, &cwd)) {
        add_operands(&listing, effects);
    } else if (tool_is_hosts_own(call->tool)) {
        add_hosts_members(&listing, call->input);
        add_files(&listing, call, effects);
    } else {
        listing.verb = tool_verb(call->tool);
        if (!fields_of_input(world->arena, call->input, add_foreign_field, &listing))
            listing.arguments.left_out++;
        if (listing.has_recipient && listing.verb >= TOOL_CHANGES)
            add_carried_links(&listing);
    }
    return listing.arguments;
}
