#include "shell/walk/field.h"

ShellField field_skip(ShellField field, size_t count)
{
    field.text = str_skip(field.text, count);
    field.sure = field.sure > count ? field.sure - count : 0;
    return field;
}

ShellField field_take(ShellField field, size_t count)
{
    field.text = str_take(field.text, count);
    field.unknown = field.unknown && field.sure < field.text.len;
    return field;
}

void field_append(ShellField *field, Buf *text, ShellField more)
{
    if (more.unknown && !field->unknown)
        field->sure = text->len + more.sure;
    field->unknown |= more.unknown;
    field->glob |= more.glob;
    field->taint |= more.taint;
    buf_add(text, more.text);
    field->text = buf_str(text);
}

ShellField field_concat(Arena *arena, ShellField first, ShellField second)
{
    return field_join(arena, (FieldList){.items = (ShellField[]){first, second}, .count = 2},
                      STR(""));
}

ShellField field_under(Arena *arena, ShellField folder, ShellField name)
{
    Str slash = str_ends(folder.text, STR("/")) ? STR("") : STR("/");
    return field_join(arena, (FieldList){.items = (ShellField[]){folder, name}, .count = 2}, slash);
}

ShellField field_join(Arena *arena, FieldList fields, Str separator)
{
    ShellField joined = field_known(STR(""));
    Buf text = buf_new(arena);
    for (size_t i = 0; i < fields.count; i++) {
        if (i > 0)
            buf_add(&text, separator);
        field_append(&joined, &text, fields.items[i]);
    }
    return joined;
}

FieldList field_split(Arena *arena, ShellField field, Str separators)
{
    FieldList pieces = {0};
    size_t start = 0, known = field.unknown ? field.sure : field.text.len;
    for (size_t i = 0; i < known; i++) {
        if (!str_has_char(separators, field.text.ptr[i]))
            continue;
        if (i > start)
            fields_add(arena, &pieces, field_take(field_skip(field, start), i - start));
        start = i + 1;
    }
    if (start < field.text.len)
        fields_add(arena, &pieces, field_skip(field, start));
    return pieces;
}

void fields_add(Arena *arena, FieldList *list, ShellField field)
{
    *LIST_PUSH(arena, list) = field;
}

FieldList fields_skip(FieldList list, size_t count)
{
    if (count >= list.count)
        return (FieldList){0};
    return (FieldList){.items = list.items + count, .count = list.count - count};
}

FieldList fields_of(Arena *arena, ShellField only)
{
    return fields_prepend(arena, only, (FieldList){0});
}

FieldList fields_prepend(Arena *arena, ShellField first, FieldList rest)
{
    FieldList list = {0};
    fields_add(arena, &list, first);
    for (size_t i = 0; i < rest.count; i++)
        fields_add(arena, &list, rest.items[i]);
    return list;
}
