/* The texts of a call that patterns are tried on. */
#include "policy/rules/matcher.h"

#include "base/system/path.h"

static Str with_slash(Arena *arena, Str path)
{
    Buf out = buf_new(arena);
    buf_add(&out, path);
    buf_add_char(&out, '/');
    return buf_str(&out);
}

/* The path with ~ for the home folder; empty if it is elsewhere. */
static Str from_home(const Matcher *matcher, Str path)
{
    Str home = world_home_for(matcher->subject->world, path);
    if (home.len < 2 || !path_within(path, home))
        return STR("");
    Buf out = buf_new(matcher->arena);
    buf_add_char(&out, '~');
    buf_add(&out, str_skip(path, home.len));
    return buf_str(&out);
}

static void add_path(const Matcher *matcher, Haystack *haystack, Str path)
{
    Str short_path = from_home(matcher, path);
    if (path.len)
        haystack_add(haystack, with_slash(matcher->arena, path));
    if (short_path.len)
        haystack_add(haystack, with_slash(matcher->arena, short_path));
}

/* Takes the next scalar that is no key from the source of a value. */
static bool next_scalar(Arena *arena, Str *rest, Str *text)
{
    for (Json token; json_next_token(rest, &token);) {
        bool is_key = str_starts(str_trim(str_take(*rest, 64)), STR(":"));
        if (is_key || str_has_char(STR("{}[]:,"), token.ptr[0]))
            continue;
        *text = json_kind(token) == JSON_STRING ? json_string(arena, token) : json_source(token);
        return true;
    }
    return false;
}

/* The text that an edit writes is in one of its fields, so `content` needs nothing more here. */
static void add_call(const Matcher *matcher, const ToolCall *call, Field field, Haystack *haystack)
{
    if (field == FIELD_TOOL) {
        haystack_add(haystack, call->tool);
        haystack_add(haystack, call->host_tool);
        return;
    }
    for (Str rest = json_source(call->input), text; next_scalar(matcher->arena, &rest, &text);)
        haystack_add(haystack, text);
}

static void add_item(const Matcher *matcher, Field field, size_t position, Haystack *haystack)
{
    const Effects *effects = &matcher->subject->effects;
    switch (field) {
    case FIELD_PROGRAM: haystack_add(haystack, effects->commands.items[position].program); break;
    case FIELD_COMMAND: haystack_add(haystack, effects->commands.items[position].text); break;
    case FIELD_CANONICAL:
        haystack_add(haystack, effects->commands.items[position].canonical);
        break;
    case FIELD_SCRIPT: haystack_add(haystack, effects->commands.items[position].script); break;
    case FIELD_PATH:
        add_path(matcher, haystack, effects->paths.items[position].path);
        add_path(matcher, haystack, effects->paths.items[position].alias);
        break;
    default:
        add_call(matcher, matcher->subject->call, field, haystack);
        for (size_t i = 0; i < matcher->parts.count; i++)
            add_call(matcher, &matcher->parts.items[i], field, haystack);
    }
}

const Texts *matcher_texts(Matcher *matcher, Field field)
{
    if (matcher->texts[field])
        return matcher->texts[field];
    const Effects *effects = &matcher->subject->effects;
    size_t count = field < FIELD_PATH    ? effects->commands.count
                   : field == FIELD_PATH ? effects->paths.count
                                         : 1;
    Texts *texts = ARENA_NEW(matcher->arena, Texts);
    texts->starts = arena_array(matcher->arena, count + 1, sizeof *texts->starts);
    texts->haystack.folded = buf_new(matcher->arena);
    for (size_t i = 0; i < count; i++) {
        add_item(matcher, field, i, &texts->haystack);
        texts->starts[i + 1] = texts->haystack.folded.len;
    }
    return matcher->texts[field] = texts;
}

static bool test(Matcher *matcher, Str pattern, unsigned options, Str text)
{
    if (matcher->gave_up)
        return false;
    RegexResult result = patterns_test(matcher->policy->patterns, pattern, options, text);
    matcher->gave_up = result == REGEX_GAVE_UP;
    return result == REGEX_MATCH;
}

bool matcher_test(Matcher *matcher, Json pattern, unsigned options, Str text)
{
    return test(matcher, json_string(matcher->arena, pattern), options, text);
}

static bool test_path(Matcher *matcher, Str pattern, Str path, bool folder)
{
    unsigned options = PATHS_IGNORE_CASE ? REGEX_NOCASE : REGEX_SEARCH;
    return path.len && (test(matcher, pattern, options, path) ||
                        (folder && str_ends(pattern, STR("/")) &&
                         test(matcher, pattern, options, with_slash(matcher->arena, path))));
}

bool matcher_test_path(Matcher *matcher, Json pattern, Str path, bool folder)
{
    Str text = json_string(matcher->arena, pattern);
    return test_path(matcher, text, path, folder) ||
           (str_contains(text, STR("~/")) &&
            test_path(matcher, text, from_home(matcher, path), folder));
}

/* Follows a dotted name through objects, and through every item of an array. */
static bool test_field(Matcher *matcher, Str pattern, Json value, Str name)
{
    if (name.len == 0) {
        for (Str rest = json_source(value), text; next_scalar(matcher->arena, &rest, &text);)
            if (test(matcher, pattern, REGEX_SEARCH, text))
                return true;
        return false;
    }
    Str rest = name, step;
    str_next(&rest, '.', &step);
    for (JsonCursor at = json_each(value); json_next(&at);) {
        bool whole = at.in_object && json_is_str(at.key, name);
        if ((whole || !at.in_object || str_is(step, "*") || json_is_str(at.key, step)) &&
            test_field(matcher, pattern, at.value,
                       whole          ? STR("")
                       : at.in_object ? rest
                                      : name))
            return true;
    }
    return false;
}

bool matcher_test_input(Matcher *matcher, const ToolCall *call, Json pattern, Str name)
{
    Str text = json_string(matcher->arena, pattern);
    /* An edit has no field `content`, but what it writes is what such a rule means. */
    if (str_is(name, "content") && str_is(call->tool, "Edit") &&
        test_field(matcher, text, call->input, STR("new_string")))
        return true;
    return test_field(matcher, text, call->input, name);
}

bool matcher_test_folder(Matcher *matcher, Json pattern, Str folder)
{
    return matcher_test_path(matcher, pattern, folder, true) ||
           (folder.len &&
            matcher_test_path(matcher, pattern, world_real(matcher->subject->world, folder), true));
}

Str matcher_cwd(const Matcher *matcher, Hit hit)
{
    return hit.command ? hit.command->cwd : matcher->subject->world->cwd;
}
