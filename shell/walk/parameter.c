/* What parameters and substitutions stand for. */
#include "base/system/path.h"
#include "shell/glob.h"
#include "shell/walk/walk.h"

enum { LONGEST_TRIMMED = 256 };

static Variable just(ShellWalk *walk, ShellField value)
{
    return (Variable){.values = fields_of(walk->arena, value)};
}

static Str from_world(ShellWalk *walk, Str name)
{
    World *world = walk->world;
    if (str_is(name, "HOME"))
        return world->user_home;
    if (str_is(name, "TMPDIR"))
        return world->temp.len ? path_join(walk->arena, world->temp, STR("")) : STR("/tmp/");
    if (str_in(name, "SHELL BASH"))
        return STR("/bin/bash");
    if (str_is(name, "IFS"))
        return STR(" ");
    if (str_in(name, "USER LOGNAME"))
        return path_name(world->user_home);
    if (str_is(name, "HOOKTALLY_HOME"))
        return world->state;
    if (world->names_project && world->names_project(name))
        return world->repo.worktree;
    return world_variable(world, name);
}

/* False if nothing is known of it. */
static bool look_up(ShellWalk *walk, Str name, Variable *found)
{
    FieldList arguments = walk->scope.arguments;
    const Variable *variable = scope_get(walk, name);
    int64_t position = 0;
    if (variable)
        *found = *variable;
    else if (str_in(name, "PWD OLDPWD"))
        *found = just(walk, name.len == 3 ? walk->scope.cwd : walk->scope.previous_cwd);
    else if (str_is(name, "_") && walk->last_word.text.len > 0)
        *found = just(walk, walk->last_word);
    else if (str_in(name, "@ *") && arguments.count > 0)
        *found = (Variable){.values = fields_skip(arguments, 1), .array = true};
    else if (str_is(name, "BASH_SOURCE") && arguments.count > 0)
        *found = just(walk, arguments.items[0]);
    else if (str_to_int(name, &position) && (size_t)position < arguments.count)
        *found = just(walk, arguments.items[position]);
    else if (from_world(walk, name).len > 0)
        *found = just(walk, field_known(from_world(walk, name)));
    else
        return false;
    return true;
}

/* An index that is not known may pick any item, and so may one past the end of a sparse array. */
static Variable pick_item(Variable variable, const WordPart *part)
{
    if (!variable.array || str_in(part->subscript, "@ *") || str_in(part->text, "@ *"))
        return variable;
    int64_t index = 0;
    if (str_to_int(part->subscript, &index) && (size_t)index < variable.values.count)
        variable.values = (FieldList){.items = &variable.values.items[index], .count = 1};
    variable.array = false;
    return variable;
}

/* ${name#pattern} and its three relations. */
static Str trimmed(Str text, Str operation, Str pattern)
{
    bool from_start = operation.ptr[0] == '#', longest = operation.len == 2;
    for (size_t step = 0; step <= text.len; step++) {
        size_t cut = longest ? text.len - step : step;
        if (glob_matches(pattern,
                         from_start ? str_take(text, cut) : str_skip(text, text.len - cut)))
            return from_start ? str_skip(text, cut) : str_take(text, text.len - cut);
    }
    return text;
}

/* ${name/old/new}, where `change` is old/new. */
static Str replaced(Arena *arena, Str text, bool all, Str change)
{
    Str old = {0};
    str_next(&change, '/', &old);
    Buf out = buf_new(arena);
    for (size_t at; old.len > 0 && (at = str_find(text, old)) != STR_NOT_FOUND; old.len *= all) {
        buf_add(&out, str_take(text, at));
        buf_add(&out, change);
        text = str_skip(text, at + old.len);
    }
    buf_add(&out, text);
    return buf_str(&out);
}

static ShellField edited(ShellWalk *walk, ShellField value, const WordPart *part,
                         ShellField operand)
{
    bool replaces = str_in(part->operation, "/ //");
    if (part->operation.len == 0 || str_is(part->operation, ",,") || operand.unknown ||
        value.unknown || (replaces && glob_has_wildcard(operand.text)) ||
        value.text.len + operand.text.len > LONGEST_TRIMMED)
        return field_unknown(part->source);
    walk_spend(walk, value.text.len * (operand.text.len + 1));
    value.text = replaces
                     ? replaced(walk->arena, value.text, part->operation.len == 2, operand.text)
                     : trimmed(value.text, part->operation, operand.text);
    return value;
}

static Variable expand_parameter(ShellWalk *walk, const WordPart *part)
{
    Variable variable = {0}, operand = just(walk, field_known(STR("")));
    bool known = look_up(walk, part->text, &variable);
    variable = pick_item(variable, part);
    /* ${!name} is the variable that `name` names, and ${name,,} is in lower case. */
    ShellField first = variable.values.count ? variable.values.items[0] : field_known(STR(""));
    if (str_is(part->operation, "!"))
        known = known && !first.unknown && look_up(walk, first.text, &variable);
    if (str_is(part->operation, ",,") && known && !first.unknown && !part->words &&
        variable.values.count == 1) {
        first.text = arena_lowercase(walk->arena, first.text);
        return just(walk, first);
    }
    if (part->words)
        operand.values = expand_whole(walk, part->words);
    bool empty = variable.values.count == 0 || variable.values.items[0].text.len == 0;
    if (str_in(part->operation, ":- - := =") && empty) {
        if (str_ends(part->operation, STR("=")))
            scope_set(walk, part->text, operand.values);
        if (known || operand.values.items[0].text.len > 0)
            return operand;
    }
    /* The call itself has no arguments, so in sh -c "rm $1/x" there is nothing before the slash. */
    if (!known && part->quoted && part->next && walk->scope.shell == 0 &&
        walk->scope.arguments.count == 0 && str_in(part->text, "1 2 3 4 5 6 7 8 9"))
        return just(walk, field_known(STR("")));
    if (!known)
        return just(walk, (ShellField){.text = part->source,
                                       .unknown = true,
                                       .taint = name_is_secret(part->text) ? TAINT_PICKED : 0});
    if (str_in(part->operation, ":+ +"))
        return empty ? variable : operand;
    if ((!part->words && !str_is(part->operation, ",,")) ||
        str_in(part->operation, ":- - := = :? ?"))
        return variable;
    Variable result = {.array = variable.array};
    for (size_t i = 0; i < variable.values.count; i++)
        fields_add(walk->arena, &result.values,
                   edited(walk, variable.values.items[i], part, operand.values.items[0]));
    return result;
}

static PipeFlow capture(ShellWalk *walk, const WordPart *part)
{
    ShellScope saved = scope_save(walk);
    walk->scope.captured = true;
    PipeFlow input = stream_unknown(0);
    PipeFlow output = part->kind == PART_BROKEN ? walk_text(walk, part->text, input)
                                                : walk_node(walk, part->body, input);
    scope_restore(walk, saved);
    return output;
}

static Variable expand_substitution(ShellWalk *walk, const WordPart *part)
{
    PipeFlow output = capture(walk, part);
    if (output.names.count > 0)
        return (Variable){.values = output.names};
    ShellField value = output.text;
    while (str_ends(value.text, STR("\n")))
        value.text.len--;
    if (value.unknown && value.sure == 0 && !str_starts(value.text, STR("${PATH}/")))
        value.text = part->source;
    return just(walk, value);
}

/* The pipe gets a name of its own, under which its content can be read. */
static Variable expand_process(ShellWalk *walk, const WordPart *part)
{
    PipeFlow output = capture(walk, part);
    ShellField pipe = field_known(arena_format(walk->arena, "/dev/fd/%d", 63 + walk->serial++));
    walk_write_file(walk, pipe, output, false);
    if (str_is(part->text, ">"))
        walk_file(walk, pipe)->reader = part->body;
    return just(walk, pipe);
}

Variable expand_part(ShellWalk *walk, const WordPart *part)
{
    switch (part->kind) {
    case PART_PARAMETER: return expand_parameter(walk, part);
    case PART_COMMAND:
    case PART_BROKEN: return expand_substitution(walk, part);
    case PART_PROCESS: return expand_process(walk, part);
    default:
        for (const WordNode *word = part->words; word; word = word->next)
            expand_whole(walk, word);
        return just(walk, field_unknown(part->source));
    }
}
