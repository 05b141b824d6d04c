/* The library calls and members that build strings and paths. */
#include "base/system/path.h"
#include "shell/languages/code.h"

static CodeValue environment_value(Code *code, Str name)
{
    WordPart part = {.kind = PART_PARAMETER,
                     .text = name,
                     .source = arena_format(code->run->arena, "$%.*s", STR_ARG(name))};
    Variable variable = expand_part(code->run->walk, &part);
    return variable.values.count > 0 ? value_of(variable.values.items[0]) : value_lost(name);
}

CodeValue code_with_home(Code *code, CodeValue path)
{
    if (str_starts(path.text.text, STR("~")))
        path.text = field_concat(code->run->arena, environment_value(code, STR("HOME")).text,
                                 field_skip(path.text, 1));
    return path;
}

static CodeValue script_argument(Code *code, Str list, Str index)
{
    int64_t position = 0;
    if (!str_to_int(index, &position))
        return value_lost(index);
    size_t at = (size_t)position + str_in(list, "ARGV $ARGV");
    return at < code->arguments.count ? value_of(code->arguments.items[at]) : value_lost(index);
}

CodeValue code_member(Code *code, CodeValue receiver, CodeValue key)
{
    Str name = key.followed ? key.text.text : key.name;
    if (str_in(receiver.name, "environ env ENV $ENV $_ENV $_SERVER") && !str_is(name, "get"))
        return environment_value(code, name);
    if (str_in(receiver.name, "argv $argv ARGV $ARGV"))
        return script_argument(code, receiver.name, name);
    if (str_is(name, "environ") || (str_is(name, "env") && str_is(receiver.name, "process"))) {
        CodeValue environment = value_lost(name);
        environment.text.taint = TAINT_SECRET;
        return environment;
    }
    if (str_is(name, "parent") && receiver.followed)
        return code_under(code, receiver, value_of(field_known(STR(".."))));
    if (receiver.followed && str_is(code->language, "ruby"))
        return code_call(code, &(Call){.receiver = receiver, .name = name});
    if (str_is(receiver.name, "Dir") && str_is(name, "home"))
        return environment_value(code, STR("HOME"));
    CodeValue member = value_lost(name);
    member.text.taint = str_in(name, "text content") ? receiver.text.taint : 0;
    return member;
}

/* Python starts again at an absolute name. */
CodeValue code_under(Code *code, CodeValue folder, CodeValue name)
{
    if (str_is(code->language, "python") && path_is_absolute(name.text.text))
        return name;
    return (CodeValue){.text = field_under(code->run->arena, folder.text, name.text),
                       .followed = folder.followed && name.followed};
}

static CodeValue joined(Code *code, const Call *call)
{
    CodeValue path = call->receiver.followed ? call->receiver : call_argument(call, 0);
    for (size_t i = !call->receiver.followed; i < call->arguments.count; i++) {
        CodeValue part = call->arguments.items[i];
        if (!walk_spend(code->run->walk, (path.text.text.len + part.text.text.len) / 8))
            break;
        path = code_under(code, path, part);
    }
    path.name = STR("");
    return path;
}

/* Python's separator.join(list), and the others' list.join(separator). */
static CodeValue joined_items(Code *code, const Call *call)
{
    bool list_first = call->receiver.items.count > 0;
    CodeValue list = list_first ? call->receiver : call_argument(call, 0);
    Str separator = (list_first ? call_argument(call, 0) : call->receiver).text.text;
    size_t length = 0;
    for (size_t i = 0; i < list.items.count; i++)
        length += 1 + (list.items.items[i].text.len + separator.len) / 8;
    if (length == 0 || !walk_spend(code->run->walk, length))
        return value_lost(call->name);
    return (CodeValue){.text = field_join(code->run->arena, list.items, separator),
                       .followed = list.followed};
}

static CodeValue matching(Code *code, const Call *call)
{
    CodeValue found = call->arguments.count > 0 ? joined(code, call) : call->receiver;
    if (str_in(call->name, "iterdir"))
        found.text = field_under(code->run->arena, found.text, field_known(STR("*")));
    found.text.glob = true;
    return str_is(code->language, "perl") ? code_with_home(code, found) : found;
}

CodeValue code_format(Code *code, CodeValue text, Str marker, CodeValue values)
{
    FieldList items =
        values.items.count > 0 ? values.items : (FieldList){.items = &values.text, .count = 1};
    CodeValue result = {.text = field_known(STR("")), .followed = values.followed};
    Buf out = buf_new(code->run->arena);
    for (size_t at; items.count > 0 && (at = str_find(text.text.text, marker)) != STR_NOT_FOUND;
         items = fields_skip(items, 1)) {
        if (!walk_spend(code->run->walk, items.items[0].text.len))
            break;
        field_append(&result.text, &out, field_take(text.text, at));
        field_append(&result.text, &out, items.items[0]);
        text.text = field_skip(text.text, at + marker.len);
    }
    field_append(&result.text, &out, text.text);
    return result;
}

CodeValue code_result_of(Code *code, const Call *call)
{
    Str name = call->name;
    CodeValue subject = call->receiver.followed ? call->receiver : call_argument(call, 0);
    if (str_in(name, "require __import__ import import_module")) {
        str_eat(&subject.text.text, STR("node:"));
        return value_lost(str_is(subject.text.text, "fs/promises") ? STR("fs") : subject.text.text);
    }
    if (str_in(name, "Path PosixPath Pathname joinpath resolve") ||
        (str_is(name, "join") && !call->receiver.followed))
        return joined(code, call);
    if (str_is(name, "join"))
        return joined_items(code, call);
    if (str_is(name, "dirname") && subject.followed)
        return code_under(code, subject, value_of(field_known(STR(".."))));
    if (str_is(name, "format") && call->receiver.followed &&
        walk_spend(code->run->walk, subject.text.text.len / 8))
        return code_format(code, subject, STR("{}"), call_argument(call, 0));
    if (str_in(name, "expanduser expand_path"))
        return code_with_home(code, subject);
    if (str_in(name, "str abspath realpath normpath absolute toString"))
        return subject;
    if (str_in(name, "glob iglob rglob iterdir"))
        return matching(code, call);
    if (str_is(name, "walk"))
        return (CodeValue){.text = subject.text, .name = name, .followed = subject.followed};
    if (str_is(name, "new") && call_is_of(call, "Pathname"))
        return subject;
    if (str_in(name, "home homedir"))
        return environment_value(code, STR("HOME"));
    if (str_in(name, "getcwd cwd pwd"))
        return value_of(code->run->walk->scope.cwd);
    if (str_in(name, "mkdtemp mkdtempSync mktmpdir tmpdir gettempdir"))
        return value_of(field_known(STR("/tmp/tmp.XXXXXX")));
    if (str_is(name, "getenv") ||
        (call_is_of(call, "environ ENV env") && str_in(name, "get fetch")))
        return environment_value(code, call_argument(call, 0).text.text);
    if (str_is(name, "split") && subject.followed &&
        walk_spend(code->run->walk, subject.text.text.len))
        subject.items = field_split(code->run->arena, subject.text, STR(" "));
    return str_is(name, "split") ? subject : value_lost(name);
}
