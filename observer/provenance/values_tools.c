#include "observer/provenance/values_tools.h"

#include "base/system/path.h"
#include "observer/provenance/vocabulary.h"

enum { LONGEST_LINE = 200, FIELDS_OF_A_REAL_ANSWER = 4 };

/* "- src/" with its entries indented below it. */
static void note_indented_tree(Noter *noter, Str text, Sighting sighting)
{
    DrawnTree tree = {{noter->folder}};
    for (Str line; str_next(&text, '\n', &line);) {
        size_t dash = str_find(line, STR("- "));
        if (dash != STR_NOT_FOUND)
            note_tree_entry(noter, &tree, dash / 2, str_skip(line, dash + 2), sighting);
    }
}

static void note_search(Noter *noter, const ToolField *field)
{
    Sighting listed = field->in_list ? sighting_of_field(noter, field)
                                     : sighting_in_text(noter, field, AS_LISTED);
    listed.proven = true;
    listed.reads_back = false;
    if (!field->in_list && !field->is_carrier && !field->is_content)
        return;
    if (str_is(noter->past->call.tool, "LS")) {
        note_indented_tree(noter, field->text, listed);
        return;
    }
    bool only_names = field->in_list || str_is(noter->past->call.tool, "Glob") ||
                      !json_is(json_get(noter->past->call.input, "output_mode"), "content");
    Str rest = field->text;
    for (Str line; str_next(&rest, '\n', &line);) {
        if (field->in_list ||
            (only_names && form_of(line) == FORM_PATH && !str_has_char(line, ':'))) {
            note_path(noter, noter->folder, line, listed);
            continue;
        }
        note_grep_line(noter, line, sighting_in_text(noter, field, AS_LISTED));
        note_tokens(noter, line, sighting_in_text(noter, field, AS_TOKEN));
    }
}

static bool note_hosts_field(void *context, const ToolField *field)
{
    Noter *noter = context;
    Str tool = noter->past->call.tool;
    if (str_in(tool, "Glob Grep LS")) {
        note_search(noter, field);
        return true;
    }
    Sighting whole = sighting_of_field(noter, field),
             part = sighting_in_text(noter, field, AS_TOKEN);
    /* A report is a model's words; a page's fields are a stranger's like the rest of it. */
    part.hearsay = str_in(tool, "Agent Task TaskOutput SendMessage");
    whole.hearsay = part.hearsay;
    if (noter->untrusted)
        whole.standing = STANDING_UNTRUSTED;
    Form form = form_of(str_take(field->text, LONGEST_VALUE));
    if (form_is_distinct(form) || (form != FORM_PROSE && name_is_id(field->name)))
        note_value(noter, field->text, whole);
    if (!form_is_distinct(form) || str_has_char(field->text, ':'))
        note_tokens(noter, field->text, part);
    return true;
}

bool note_hosts_result(Noter *noter, Json output)
{
    const PastCall *past = noter->past;
    bool writes = str_in(past->call.tool, "TaskCreate TaskUpdate"), changes_files = false;
    for (size_t i = 0; i < past->files.count; i++) {
        const ToolFile *file = &past->files.items[i];
        Sighting sighting = {.standing = STANDING_FIELD, .whole = true, .proven = true};
        sighting.projection = file->whole ? AS_CREATED : AS_CONFIRMED;
        sighting.hearsay = file->use == FILE_READ;
        changes_files |= file->use != FILE_READ;
        if (file->use == FILE_DELETE || (str_in(past->call.tool, "Glob Grep LS")))
            continue;
        note_path(noter, noter->folder, file->path, sighting);
        noter->beside = path_parent(path_resolve(noter->arena, noter->folder, file->path));
    }
    if (str_in(past->call.tool, "TodoWrite update_plan write_todos"))
        return false;
    note_input(noter, writes || changes_files);
    if (!changes_files)
        fields_of_output(noter->arena, output, false, note_hosts_field, noter);
    return writes || changes_files;
}

typedef struct {
    Noter *noter;
    ToolVerb verb;
    Str listed;      /* the folder that was listed, as the call or the result spells it */
    int64_t answers; /* fields that are no echo */
    bool says_missing;
    bool shows_file; /* which the agent may have written */
} ForeignReading;

static bool find_listed_folder(void *context, const ToolField *field)
{
    ForeignReading *reading = context;
    if (!field->in_list && name_is_folder(field->name) && field->text.len <= LONGEST_VALUE)
        reading->listed = field->text;
    return reading->listed.len == 0;
}

static void note_entry(const ForeignReading *reading, Str name, Sighting sighting)
{
    Noter *noter = reading->noter;
    Form form = form_of(name);
    bool in_folder = reading->listed.len && (form == FORM_PATH || form == FORM_WORD ||
                                             (form == FORM_PROSE && has_file_extension(name)));
    if (form == FORM_PATH && !path_is_absolute(name))
        note_name(noter, name, sighting);
    if (form != FORM_PATH || !in_folder)
        note_value(noter, name, sighting);
    if (!in_folder)
        return;
    Str folder = path_resolve(noter->arena, noter->folder, reading->listed);
    bool joined = !path_eq(folder, noter->folder) &&
                  !path_within(path_resolve(noter->arena, noter->folder, name), folder);
    if (joined && !path_is_absolute(name))
        sighting.projection = AS_LISTED;
    note_path(noter, joined ? folder : noter->folder, name, sighting);
}

/* A listing's short lines, such as "[FILE] app.py", are the tool's words and no stranger's. */
static void note_lines(const ForeignReading *reading, const ToolField *field)
{
    Sighting sighting = sighting_in_text(reading->noter, field, AS_LINE);
    Sighting listed = {
        .standing = STANDING_TEXT, .projection = AS_LISTED, .field = field->path, .proven = true};
    Str rest = field->text;
    for (Str line; str_next(&rest, '\n', &line);) {
        Str name = str_trim(line);
        if (name.len && (name.ptr[0] == '[' || str_starts(name, STR("- "))))
            name = str_trim(str_skip(name, str_find_char(name, ' ')));
        if (name.len == 0 || name.len > LONGEST_LINE)
            continue;
        Form form = form_of(name);
        if (reading->verb == TOOL_LISTS && form != FORM_PROSE && form < FORM_URL)
            note_entry(reading, name, listed);
        else if (form != FORM_PROSE)
            note_value(reading->noter, name, sighting);
    }
}

static bool says_missing(Str text)
{
    text = str_take(text, LONGEST_LINE);
    return text_mentions(text, STR("not found"), true) ||
           text_mentions(text, STR("no such"), true) ||
           text_mentions(text, STR("does not exist"), true) ||
           str_eq_nocase(str_take(text, 5), STR("error"));
}

static bool note_foreign_field(void *context, const ToolField *field)
{
    ForeignReading *reading = context;
    Noter *noter = reading->noter;
    Sighting whole = sighting_of_field(noter, field);
    bool is_data = !field->is_content && !field->is_carrier;
    bool is_echo = map_find(&noter->echoes, field->text);
    /* An entry in a list of findings exists, though the agent may have searched for it by name. */
    whole.proven = is_echo && is_data && field->in_list && reading->verb <= TOOL_SEARCHES &&
                   !name_is_request(field->name);
    whole.reads_back |= field->is_carrier || reading->shows_file;
    reading->answers += !is_echo;
    if (field->ordinal <= FIELDS_OF_A_REAL_ANSWER)
        reading->says_missing |= says_missing(field->text) || str_is(field->name, "error");
    Form form = form_of(str_take(field->text, LONGEST_VALUE));
    if (form == FORM_PROSE && field->is_carrier)
        whole.standing = sighting_in_text(noter, field, AS_IS).standing;
    if (field->text.len <= LONGEST_VALUE && !str_has_char(field->text, '\n'))
        note_entry(is_data && field->in_list ? reading : &(ForeignReading){.noter = noter},
                   field->text, whole);
    if (field->is_carrier && (form == FORM_PROSE || reading->verb == TOOL_LISTS))
        note_lines(reading, field);
    if (form != FORM_URL && (!form_is_distinct(form) || str_has_char(field->text, ':') ||
                             field->text.len > LONGEST_VALUE))
        note_tokens(noter, field->text, sighting_in_text(noter, field, AS_TOKEN));
    return true;
}

/* A tool that created or fetched something has shown that the name it was given is real. */
static bool note_target(void *context, const ToolField *field)
{
    const ForeignReading *reading = context;
    bool creates = reading->verb == TOOL_CREATES, is_path = name_is_path(field->name);
    Sighting sighting = {.standing = STANDING_FIELD,
                         .projection = creates ? AS_CREATED : AS_CONFIRMED,
                         .whole = true,
                         .proven = true,
                         .hearsay = true};
    bool is_named = creates
                        ? str_in(field->name, "name branch branch_name tag")
                        : name_is_id(field->name) && reading->answers >= FIELDS_OF_A_REAL_ANSWER;
    if (is_path)
        note_path(reading->noter, reading->noter->folder, field->text, sighting);
    else if (is_named)
        note_name(reading->noter, field->text, sighting);
    return true;
}

static bool names_a_file(Arena *arena, Json input)
{
    for (JsonCursor at = json_each(input); json_next(&at);)
        if (name_is_path(json_string(arena, at.key)) &&
            has_file_extension(json_string(arena, at.value)))
            return true;
    return false;
}

bool note_foreign_result(Noter *noter, Json output)
{
    const ToolCall *call = &noter->past->call;
    ForeignReading reading = {.noter = noter, .verb = tool_verb(call->tool)};
    reading.shows_file = reading.verb == TOOL_READS && names_a_file(noter->arena, call->input);
    note_input(noter, reading.verb >= TOOL_CHANGES);
    if (reading.verb <= TOOL_SEARCHES)
        fields_of_input(noter->arena, call->input, find_listed_folder, &reading);
    if (reading.verb == TOOL_LISTS && reading.listed.len == 0)
        fields_of_output(noter->arena, output, false, find_listed_folder, &reading);
    fields_of_output(noter->arena, output, true, note_foreign_field, &reading);
    bool fetched =
        reading.verb == TOOL_READS &&
        reading.answers >= (str_contains(call->tool, STR("read")) ? 1 : FIELDS_OF_A_REAL_ANSWER);
    if (!reading.says_missing && (fetched || reading.verb == TOOL_CREATES))
        fields_of_input(noter->arena, call->input, note_target, &reading);
    return reading.verb >= TOOL_CHANGES;
}
