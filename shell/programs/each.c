/* Programs that run a command for the items of a list: xargs and parallel. */
#include "shell/programs/run.h"

enum { MOST_ITEMS_APART = 64 };

FieldList run_fill_in(const Run *run, FieldList words, Str marker, ShellField item)
{
    FieldList filled = {0};
    for (size_t i = 0; i < words.count; i++) {
        ShellField rest = words.items[i], word = field_known(STR(""));
        Buf text = buf_new(run->arena);
        for (size_t at; (at = str_find(rest.text, marker)) != STR_NOT_FOUND &&
                        walk_spend(run->walk, item.text.len + 1);
             rest = field_skip(rest, at + marker.len)) {
            field_append(&word, &text, field_take(rest, at));
            field_append(&word, &text, item);
        }
        field_append(&word, &text, rest);
        fields_add(run->arena, &filled, rest.text.len == words.items[i].text.len ? rest : word);
    }
    return filled;
}

static FieldList input_items(const Run *run, bool whole_lines)
{
    const RunOption *file = run_option(run, "--arg-file");
    PipeFlow input = file ? walk_read_file(run->walk, file->value) : run->input;
    if (input.names.count > 0)
        return input.names;
    FieldList items = {0};
    if (walk_spend(run->walk, input.text.text.len))
        items = field_split(run->arena, input.text, whole_lines ? STR("\n\0") : STR(" \t\n\0"));
    if (items.count == 0) {
        items = fields_of(run->arena, field_unknown(STR(UNKNOWN_INPUT)));
        items.items[0].taint = input.text.taint;
    }
    return items;
}

/* parallel hands an item to its command as one word. */
static ShellField quoted(const Run *run, ShellField item)
{
    if (item.unknown || item.glob || !str_has_char(item.text, ' '))
        return item;
    FieldList inside =
        run_fill_in(run, fields_of(run->arena, item), STR("'"), field_known(STR("'\\''")));
    Str text = field_join(run->arena, inside, STR("")).text;
    return field_known(arena_format(run->arena, "'%.*s'", STR_ARG(text)));
}

static void run_for_items(Run *run, FieldList words, Str marker, FieldList items)
{
    bool joins = row_has(run->row, MARK_JOINS);
    for (size_t i = 0; i < items.count && i <= MOST_ITEMS_APART; i++) {
        ShellField item = i < MOST_ITEMS_APART ? items.items[i] : field_unknown(STR(UNKNOWN_INPUT));
        FieldList filled =
            run_fill_in(run, words, marker, joins && words.count > 1 ? quoted(run, item) : item);
        if (joins)
            run_in_shell(run, field_join(run->arena, filled, STR(" ")), (FieldList){0},
                         (PipeFlow){0});
        else
            run_nested(run, filled, (PipeFlow){0});
    }
}

void run_each(Run *run)
{
    if (run_rehearses(run))
        return;
    const RunOption *replace = run_option(run, "-I -J --replace");
    Str marker = replace && replace->value.text.len ? replace->value.text : STR("{}");
    bool parallel = row_has(run->row, MARK_JOINS), marked = false;
    FieldList words = {0}, items = {0};
    for (size_t i = 0; i < run->operands.count && items.count == 0; i++) {
        if (parallel && str_is(run->operands.items[i].text, ":::"))
            items = fields_skip(run->operands, i + 1);
        else
            fields_add(run->arena, &words, run->operands.items[i]);
        marked |= str_contains(run->operands.items[i].text, marker);
    }
    if (items.count == 0)
        items = input_items(run, parallel || replace || run_option(run, "--null --delimiter"));
    if (parallel && !marked)
        fields_add(run->arena, &words, field_known(marker));
    ShellScope saved = scope_save(run->walk);
    if (parallel || replace) {
        run_for_items(run, words, marker, items);
    } else if (words.count > 0) {
        for (size_t i = 0; i < items.count; i++)
            fields_add(run->arena, &words, items.items[i]);
        run->output = run_nested(run, words, (PipeFlow){0});
    }
    scope_restore(run->walk, saved);
}
