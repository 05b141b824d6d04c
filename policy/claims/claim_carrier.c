/* The three ways in which a claim arrives. */
#include <stdlib.h>

#include "base/json/json_member.h"
#include "policy/claims/claim.h"

/* Only one line is a comment to the shell, so only one line is a claim. */
static bool take_comment(Str *command, Str *claim)
{
    Str rest = *command, line = {0};
    while (str_next(&rest, '\n', &line) && str_trim(line).len == 0)
        continue;
    line = str_trim(line);
    if (!str_eat(&line, STR("#")) || str_has_char(line, '\0'))
        return false;
    line = str_trim(line);
    if (!str_eat_nocase(&line, STR("claim:")))
        return false;
    *claim = str_trim(line);
    *command = rest;
    return true;
}

CarriedClaim claim_detach(Arena *arena, ToolCall *call)
{
    Json given = json_get(call->input, "_claim");
    if (json_exists(given)) {
        call->input = json_with(arena, call->input, "_claim", (Json){0});
        /* Models often send an undeclared object as a string. */
        return (CarriedClaim){"input", json_kind(given) == JSON_STRING ? json_string(arena, given)
                                                                       : json_source(given)};
    }
    Str command = json_get_string(arena, call->input, "command"), claim, whole;
    if (!tool_command(arena, call, &whole, NULL) || !take_comment(&command, &claim))
        return (CarriedClaim){0};
    Buf text = buf_new(arena);
    json_put_str(&text, NULL, command);
    call->input = json_with(arena, call->input, "command", json_written(&text));
    return (CarriedClaim){"comment", claim};
}

static bool is_claim_verb(const Command *command)
{
    return str_is(command->program, "hooktally") && command->words.count > 1 &&
           str_is(command->words.items[1].text, "claim");
}

Str claim_stated(const Subject *subject)
{
    for (size_t i = 0; i < subject->effects.commands.count; i++) {
        const Command *command = &subject->effects.commands.items[i];
        if (!is_claim_verb(command))
            continue;
        if (command->words.count > 2 && !str_is(command->words.items[2].text, "-"))
            return command->words.items[2].text;
        /* On standard input, from a here-document or an echo. */
        Str rest = str_skip(subject->command, str_find_char(subject->command, '{'));
        Json claim;
        return json_parse_next(&rest, &claim, NULL) ? json_source(claim) : STR("");
    }
    return STR("");
}

/* Lists and pipes of simple commands, in which nothing can give a name another meaning. */
static bool is_plain(const Node *node)
{
    if (node->kind == NODE_SIMPLE)
        return node->words && !node->assignments;
    if (node->kind != NODE_LIST && node->kind != NODE_PIPELINE)
        return false;
    for (const Node *child = node->children; child; child = child->next)
        if (!is_plain(child))
            return false;
    return true;
}

/* Not some other program of that name, such as ./hooktally. */
static bool is_ours(World *world, Str program)
{
    return str_is(program, "hooktally") ||
           (str_starts(program, STR("/")) && str_eat(&program, world_gate_folder(world)) &&
            str_is(program, "/hooktally"));
}

/* Agents start most commands with a `cd`, and often pipe JSON from an `echo`. */
static bool only_leads_up(const Command *command)
{
    for (size_t i = 0; i < command->words.count; i++)
        if (!command->words.items[i].literal)
            return false;
    return str_in(command->words.items[0].text, "cd echo");
}

bool claim_is_only_stated(const Subject *subject)
{
    const Effects *effects = &subject->effects;
    Arena *arena = subject->world->arena;
    if (effects->commands.count == 0 || effects->unparsed.len)
        return false;
    const Command *last = &effects->commands.items[effects->commands.count - 1];
    if (!is_claim_verb(last) || !is_ours(subject->world, last->words.items[0].text))
        return false;
    for (const Command *command = effects->commands.items; command < last; command++)
        if (!only_leads_up(command))
            return false;
    for (size_t i = 0; i < effects->paths.count; i++)
        if (effects->paths.items[i].access != ACCESS_READ)
            return false;
    return is_plain(tree_parse(arena, subject->command, 0).root);
}

typedef struct {
    Str key;
    Json value;
} Member;

static int compare_members(const void *a, const void *b)
{
    return str_compare(((const Member *)a)->key, ((const Member *)b)->key);
}

static void put_sorted(Buf *out, Json value)
{
    JsonKind kind = json_kind(value);
    if (kind == JSON_STRING) {
        json_put_str(out, NULL, json_string(out->arena, value));
        return;
    }
    if (kind != JSON_OBJECT && kind != JSON_ARRAY) {
        json_put_raw(out, NULL, value);
        return;
    }
    LIST(Member) members = {0};
    for (JsonCursor at = json_each(value); json_next(&at);)
        *LIST_PUSH(out->arena, &members) = (Member){json_string(out->arena, at.key), at.value};
    if (kind == JSON_OBJECT && members.count > 1)
        qsort(members.items, members.count, sizeof(Member), compare_members);
    (kind == JSON_OBJECT ? json_open_object : json_open_array)(out, NULL);
    for (size_t i = 0; i < members.count; i++) {
        if (kind == JSON_OBJECT)
            json_put_key(out, members.items[i].key);
        put_sorted(out, members.items[i].value);
    }
    (kind == JSON_OBJECT ? json_close_object : json_close_array)(out);
}

DigestHex claim_payload_digest(Arena *arena, Json input)
{
    Buf out = buf_new(arena);
    put_sorted(&out, input);
    return sha256_hex(buf_str(&out));
}
