/* Variables and the working folder. */
#include "shell/walk/walk.h"

enum { MOST_VALUES = 8, MOST_SHOWN = 32, LONGEST_FOLDER = 1024 };

ShellScope scope_save(const ShellWalk *walk)
{
    ShellScope saved = walk->scope;
    saved.changes = walk->changes.count;
    return saved;
}

void scope_restore(ShellWalk *walk, ShellScope saved)
{
    while (walk->scope.traps != saved.traps && walk_descend(walk)) {
        const Trap *trap = walk->scope.traps;
        walk->scope.traps = trap->next;
        walk_text(walk, trap->text, stream_unknown(0));
        walk->depth--;
    }
    while (walk->changes.count > saved.changes) {
        Rebinding change = walk->changes.items[--walk->changes.count];
        map_put(&walk->variables, change.name)->value = change.before;
    }
    walk->scope = saved;
}

void scope_start_shell(ShellWalk *walk)
{
    walk->scope.shell++;
    walk->scope.uncertain = false;
    walk->scope.arguments = (FieldList){0};
}

/* After `declare -n name=other`, `name` means `other`. */
static Str true_name(ShellWalk *walk, Str name)
{
    const MapEntry *entry = map_find(&walk->variables, name);
    const Variable *variable = entry ? entry->value : NULL;
    return variable && variable->refers_to.len ? variable->refers_to : name;
}

Variable *scope_get(ShellWalk *walk, Str name)
{
    const MapEntry *entry = map_find(&walk->variables, true_name(walk, name));
    Variable *variable = entry ? entry->value : NULL;
    if (!variable || variable->shell < walk->scope.machine)
        return NULL;
    return variable->exported || variable->shell == walk->scope.shell ? variable : NULL;
}

void scope_put(ShellWalk *walk, Str name, Variable *variable)
{
    MapEntry *entry = map_put(&walk->variables, name);
    *LIST_PUSH(walk->arena, &walk->changes) = (Rebinding){name, entry->value};
    entry->value = variable;
}

/* Whether the variable can make a harmless program run, or write, something else. */
static bool steers_programs(Str name)
{
    return is_upper(name.ptr[0]) ? !str_in(name, "LANG LC_ALL TZ NO_COLOR TERM COLUMNS")
                                 : str_in(name, "path cdpath");
}

Variable *scope_set(ShellWalk *walk, Str name, FieldList values)
{
    name = true_name(walk, name);
    walk->effects->open |= name.len > 0 && steers_programs(name);
    const Variable *before = scope_get(walk, name);
    Variable *variable = ARENA_NEW(walk->arena, Variable);
    *variable = (Variable){.values = values,
                           .exported = before ? before->exported : str_in(name, "HOME TMPDIR"),
                           .shell = walk->scope.shell};
    scope_put(walk, name, variable);
    return variable;
}

static StrList with_item(ShellWalk *walk, StrList list, Str item)
{
    StrList longer = {0};
    for (size_t i = list.count < MOST_SHOWN ? 0 : 1; i < list.count; i++)
        str_list_add(walk->arena, &longer, list.items[i]);
    str_list_add(walk->arena, &longer, item);
    walk_spend(walk, longer.count);
    return longer;
}

void scope_export(ShellWalk *walk, ShellField assignment)
{
    Str name = str_take(assignment.text, str_find_char(assignment.text, '='));
    ShellField value = field_skip(assignment, name.len + 1);
    scope_set(walk, name, fields_of(walk->arena, value))->exported = true;
    walk->scope.environment = with_item(walk, walk->scope.environment, assignment.text);
}

void scope_unset(ShellWalk *walk, Str name)
{
    scope_put(walk, name, NULL);
    walk->scope.unset = with_item(walk, walk->scope.unset, name);
}

static FieldList copy_of_values(ShellWalk *walk, const Variable *variable)
{
    FieldList items = {0};
    for (size_t i = 0; variable && i < variable->values.count && walk_spend(walk, 1); i++)
        fields_add(walk->arena, &items, variable->values.items[i]);
    return items;
}

/* Keys, as in ([key]=value), are dropped: a key picks any item. */
static void assign_array(ShellWalk *walk, Str name, const WordNode *words, const Variable *before)
{
    FieldList items = copy_of_values(walk, before);
    for (; words; words = words->next) {
        if (!str_starts(words->source, STR("[")) || !str_contains(words->source, STR("]="))) {
            expand_word(walk, words, &items);
            continue;
        }
        ShellField item = expand_whole(walk, words).items[0];
        item = field_skip(item, str_find(item.text, STR("]=")) + 2);
        if (str_starts(item.text, STR("~/")))
            item = field_concat(walk->arena, scope_home(walk), field_skip(item, 1));
        fields_add(walk->arena, &items, item);
    }
    scope_set(walk, name, items)->array = true;
}

/* name[index]=value. Any index but that of an item adds one. */
static void assign_item(ShellWalk *walk, Str name, Str index, ShellField value)
{
    FieldList items = copy_of_values(walk, scope_get(walk, name));
    int64_t position = 0;
    if (str_to_int(index, &position) && (size_t)position < items.count)
        items.items[position] = value;
    else
        fields_add(walk->arena, &items, value);
    scope_set(walk, name, items)->array = true;
}

/* A branch that may not run leaves the earlier values possible. */
static void keep_earlier_values(ShellWalk *walk, FieldList *values, const Variable *before)
{
    for (size_t i = 0; i < before->values.count && values->count < MOST_VALUES; i++) {
        ShellField earlier = before->values.items[i];
        if (earlier.text.len > 0 && !str_eq(earlier.text, values->items[0].text))
            fields_add(walk->arena, values, earlier);
    }
}

void scope_assign(ShellWalk *walk, const WordNode *assignment, bool exported)
{
    Str name = str_take(assignment->source, tree_name_length(assignment->source));
    Str rest = str_skip(assignment->source, name.len);
    bool appends = str_starts(rest, STR("+="));
    const Variable *before = scope_get(walk, name);
    const WordPart *second = assignment->parts->next;
    if (second && second->kind == PART_ARRAY) {
        assign_array(walk, name, second->words, appends ? before : NULL);
        return;
    }
    FieldList values = expand_whole(walk, assignment);
    Str shown = values.items[0].text;
    for (size_t i = 0; i < values.count; i++) {
        ShellField *value = &values.items[i];
        *value = field_skip(*value, str_find_char(value->text, '=') + 1);
        if (appends && before && before->values.count > 0 &&
            walk_spend(walk, before->values.items[0].text.len))
            *value = field_concat(walk->arena, before->values.items[0], *value);
    }
    if (str_eat(&rest, STR("["))) {
        assign_item(walk, name, str_take(rest, str_find_char(rest, ']')), values.items[0]);
        return;
    }
    if (before && walk->scope.uncertain && !exported)
        keep_earlier_values(walk, &values, before);
    Variable *variable = scope_set(walk, name, values);
    variable->exported |= exported;
    /* A name in capitals may have been exported before this call. */
    if (variable->exported || is_upper(name.ptr[0]))
        walk->scope.environment = with_item(walk, walk->scope.environment, shown);
}

ShellField scope_home(ShellWalk *walk)
{
    const Variable *moved = scope_get(walk, STR("HOME"));
    if (moved && moved->values.count > 0)
        return moved->values.items[0];
    Str home = walk->world->user_home;
    return home.len ? field_known(home) : field_unknown(STR("~"));
}

void scope_change_folder(ShellWalk *walk, ShellField folder)
{
    walk->scope.previous_cwd = walk->scope.cwd;
    walk->scope.cwd = walk_absolute(walk, folder);
    walk->scope.cwd.word = 0;
    if (walk->scope.cwd.text.len > LONGEST_FOLDER)
        walk->scope.cwd = field_unknown(STR("$PWD"));
}
