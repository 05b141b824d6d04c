#include <stdio.h>

#include "base/json/json_tree.h"
#include "cli/verb.h"
#include "policy/schema/value.h"
#include "shell/traits.h"

static void put_key(Buf *out, const Key *key);

static void put_section(Buf *out, Str path)
{
    StrList required = {0};
    json_put_text(out, "type", "object");
    json_open_object(out, "properties");
    for (KeyCursor at = keys_in(path); key_next(&at);) {
        json_open_object(out, key_name(at.key).ptr);
        put_key(out, at.key);
        json_close_object(out);
        if (at.key->required)
            str_list_add(out->arena, &required, key_name(at.key));
    }
    json_close_object(out);
    if (required.count)
        json_put_list(out, "required", &required);
    json_put_bool(out, "additionalProperties", false);
}

static void put_choices(Buf *out, const Key *key)
{
    json_open_array(out, "enum");
    for (Str rest = str_from(key->choices), choice; str_next(&rest, ' ', &choice);)
        json_put_str(out, NULL, choice);
    json_close_array(out);
}

static void put_scalar(Buf *out, const Key *key)
{
    switch (key->type) {
    case KEY_ANY: break;
    case KEY_BOOL: json_put_text(out, "type", "boolean"); break;
    case KEY_CHOICE: put_choices(out, key); break;
    case KEY_SIZE: json_put_raw(out, "type", JSON_LITERAL("[\"string\",\"integer\"]")); break;
    case KEY_DOLLARS:
    case KEY_TEXT: json_put_raw(out, "type", JSON_LITERAL("[\"string\",\"number\"]")); break;
    case KEY_INTEGER:
        json_put_text(out, "type", "integer");
        json_put_int(out, "minimum", key->least);
        if (key->most)
            json_put_int(out, "maximum", key->most);
        break;
    default: json_put_text(out, "type", "string");
    }
    if (key->type == KEY_DURATION)
        json_put_text(out, "pattern", "^([0-9]+ ?[A-Za-z]+ ?)+$");
    if (key->type == KEY_DATE)
        json_put_text(out, "pattern", "^[0-9]{4}-[0-9]{2}-[0-9]{2}");
}

static void put_one(Buf *out, const Key *key)
{
    KeyCursor first = keys_in(str_from(key->path));
    if (key->type != KEY_SECTION) {
        put_scalar(out, key);
    } else if (key->shorthand && key_next(&first)) {
        json_open_array(out, "anyOf");
        json_open_object(out, NULL);
        put_section(out, str_from(key->path));
        json_close_object(out);
        json_open_object(out, NULL);
        put_key(out, first.key);
        json_close_object(out);
        json_close_array(out);
    } else {
        put_section(out, str_from(key->path));
    }
}

static void put_one_as(Buf *out, const char *name, const Key *key)
{
    json_open_object(out, name);
    put_one(out, key);
    json_close_object(out);
}

static void put_key(Buf *out, const Key *key)
{
    json_put_text(out, "description", key->help);
    if (key->type == KEY_BOOL || key->type == KEY_INTEGER)
        json_put_raw(out, "default", value_fallback(out->arena, key));
    else
        json_put_some(out, "default", str_from(key->fallback));
    if (key->shape == SHAPE_ONE && !key_names_tools(key)) {
        put_one(out, key);
    } else if (key->shape == SHAPE_MAP) {
        json_put_text(out, "type", "object");
        put_one_as(out, "additionalProperties", key);
    } else {
        json_open_array(out, "anyOf");
        json_open_object(out, NULL);
        json_put_text(out, "type", "array");
        put_one_as(out, "items", key);
        json_close_object(out);
        put_one_as(out, NULL, key);
        json_close_array(out);
    }
}

static void print_reference(Arena *arena, Str path, KeyScope scope)
{
    static const char *const types[] = {"section", "boolean", "integer", "duration",
                                        "size",    "date",    "dollars", "pattern",
                                        "",        "text",    "anything"};
    static const char *const shapes[] = {"", "list: ", "map: "};
    static const char *const scopes[] = {"any", "managed, user", "managed"};
    for (KeyCursor at = keys_in(path); key_next(&at);) {
        const Key *key = at.key;
        KeyScope own = key->scope > scope ? key->scope : scope;
        Buf help = buf_new(arena);
        for (const char *c = key->help; *c; c++)
            buf_add(&help, *c == '|' ? STR("\\|") : (Str){c, 1});
        printf("| `%s` | %s%s | %s | %s | %s |\n", key->path, shapes[key->shape],
               key->type != KEY_CHOICE                       ? types[key->type]
               : str_is(str_from(key->choices), TRAIT_NAMES) ? "traits"
                                                             : key->choices,
               key->required ? "required" : key->fallback, scopes[own], buf_str(&help).ptr);
        print_reference(arena, str_from(key->path), own);
    }
}

#define TRAIT_AS_ROW(id, name, meaning) "| `" name "` | " meaning " |\n"

static int run(Invocation *invocation)
{
    if (option_given(invocation, "markdown")) {
        puts("| key | value | default | files | meaning |\n|---|---|---|---|---|");
        print_reference(invocation->arena, STR(""), SCOPE_ANY);
        puts("\n| trait of a command | meaning |\n|---|---|\n" COMMAND_TRAITS(TRAIT_AS_ROW));
        fputs("| trait of a path | meaning |\n|---|---|\n" PATH_TRAITS(TRAIT_AS_ROW), stdout);
        return EXIT_FINE;
    }
    Buf out = buf_new(invocation->arena);
    json_open_object(&out, NULL);
    json_put_text(&out, "$schema", "http://json-schema.org/draft-07/schema#");
    json_put_text(&out, "title", "hooktally policy");
    put_section(&out, STR(""));
    json_close_object(&out);
    Str text = option_given(invocation, "json")
                   ? buf_str(&out)
                   : json_indented(invocation->arena, json_written(&out));
    printf("%.*s\n", STR_ARG(text));
    return EXIT_FINE;
}

const Verb verb_policy_schema = {
    .name = "policy schema",
    .group = GROUP_GATE,
    .summary = "print the JSON Schema of policy files",
    .description = "Editors use it to complete and check keys. It is made from the tables that the "
                   "loader uses, so it lists every key of this release.",
    .options = (const Option[]){OPTION_JSON,
                                {"markdown", NULL, "print the keys and the traits as tables", 0},
                                {0}},
    .examples =
        (const Example[]){{"hooktally policy schema > hooktally.schema.json", "for an editor"},
                          {"hooktally policy schema --markdown", "read every key"},
                          {0}},
    .run = run,
};
