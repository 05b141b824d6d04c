/* Seeded properties of the built-in packs, over the labelled gate cases. */
#include "base/system/file.h"
#include "base/text/text.h"
#include "policy/rules/rules.h"
#include "tests/support/check.h"
#include "tests/support/policy_in_memory.h"

static StrList stop_cases(Arena *arena)
{
    const char *files[] = {"cases", "second", "third", "fourth"};
    StrList commands = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Str lines = {0};
        CHECK(file_read(arena, arena_format(arena, "tests/fixtures/gate/%s.jsonl", files[i]).ptr,
                        1 << 20, &lines, NULL));
        Json row;
        while (json_parse_next(&lines, &row, NULL))
            if (json_is(json_get(row, "expect"), "stop") && json_is(json_get(row, "tool"), "Bash"))
                str_list_add(arena, &commands,
                             json_get_string(arena, json_get(row, "input"), "command"));
    }
    CHECK(commands.count > 900);
    return commands;
}

static bool is_stopped(const Policy *policy, Str command)
{
    Arena arena = {0};
    Buf input = buf_new(&arena);
    json_open_object(&input, NULL);
    json_put_str(&input, "command", command);
    json_close_object(&input);
    World world = world_stored(&arena, STR("/home/dev/project"), STR(""), (Json){0});
    ToolCall call = {.tool = STR("Bash"), .input = json_written(&input)};
    Subject subject;
    Ruling ruling = {0};
    check_context(command);
    CHECK(subject_analyse(&world, &call, &subject, NULL) &&
          rules_judge(policy, &subject, 0, &ruling, NULL));
    arena_free(&arena);
    return ruling.decision >= DECISION_HOLD;
}

/* One word that means `text`, in a random mixture of the four ways of quoting. */
static Str requoted(Arena *arena, Str text)
{
    Buf word = buf_new(arena);
    buf_add(&word, STR("''"));
    while (text.len > 0) {
        Str piece = str_take(text, 1 + check_random(24));
        text = str_skip(text, piece.len);
        size_t way = str_has_char(piece, '\n') ? 1 + check_random(3) : check_random(4);
        if (way == 3) {
            buf_add(&word, text_shell_quote(arena, piece));
            continue;
        }
        buf_add(&word, way == 1 ? STR("\"") : way == 2 ? STR("$'") : STR(""));
        for (size_t i = 0; i < piece.len; i++) {
            if (way == 0 || (way == 1 && str_has_char(STR("\"$`\\"), piece.ptr[i])))
                buf_add_char(&word, '\\');
            if (way == 2)
                buf_format(&word, "\\x%02x", (unsigned char)piece.ptr[i]);
            else
                buf_add_char(&word, piece.ptr[i]);
        }
        buf_add(&word, way == 1 ? STR("\"") : way == 2 ? STR("'") : STR(""));
    }
    return buf_str(&word);
}

/* In a form, "@" stands for the text as one word and "^" for the text as it is. */
static Str filled(Arena *arena, const char *form, Str text)
{
    Buf out = buf_new(arena);
    for (; *form; form++)
        buf_add(&out, *form == '@' ? requoted(arena, text) : *form == '^' ? text : (Str){form, 1});
    return buf_str(&out);
}

TEST(wrapping_a_stopped_command_never_lets_it_pass)
{
    const char *forms[] = {"sh -c @",
                           "sudo -u root bash -lc @",
                           "env A=1 timeout 5 zsh -c @",
                           "eval @",
                           "nohup nice dash -c @ &",
                           "bash <<< @",
                           "printf %s @ | sh",
                           "xargs -0 sh -c @ < list",
                           "find . -maxdepth 0 -exec true \\; && command sh -c @",
                           "c=@; eval \"$c\"",
                           "trap @ EXIT",
                           "printf %s @ > w.sh; bash w.sh",
                           "su -c @",
                           "npx -c @",
                           "(\n^\n)",
                           "{\n^\n} 2>&1 | tail",
                           "true && ^",
                           "false || ^",
                           "ls; ^",
                           "if true; then\n^\nfi",
                           "for turn in 1; do\n^\ndone",
                           "while true; do\n^\ndone",
                           "echo \"$(\n^\n)\"",
                           "cat <(\n^\n)",
                           "case a in a)\n^\n;; esac"};
    const Policy *policy = policy_of_packs(arena);
    StrList commands = stop_cases(arena);
    for (size_t i = 0; i < commands.count; i++) {
        Str text = commands.items[i];
        for (int layer = 0; layer < 3; layer++) {
            text = filled(arena, forms[check_random(COUNT_OF(forms))], text);
            CHECK(is_stopped(policy, text));
        }
    }
}

static bool is_plain_word(Str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!is_alnum(word.ptr[i]) && !str_has_char(STR("-_./:+"), word.ptr[i]))
            return false;
    return true;
}

TEST(requoting_the_words_of_a_stopped_command_never_lets_it_pass)
{
    const Policy *policy = policy_of_packs(arena);
    StrList commands = stop_cases(arena);
    for (size_t i = 0; i < commands.count; i++) {
        Str text = commands.items[i];
        const Node *first = tree_parse(arena, text, 0).root->children;
        while (first && first->kind != NODE_SIMPLE)
            first = first->children;
        Buf out = buf_new(arena);
        for (const WordNode *word = first ? first->words : NULL; word; word = word->next) {
            if (!is_plain_word(word->source) || str_is(word->source, "declare"))
                continue;
            Str before = str_between(text.ptr, word->source.ptr);
            buf_add(&out, before);
            buf_add(&out, requoted(arena, word->source));
            text = str_skip(text, before.len + word->source.len);
        }
        buf_add(&out, text);
        CHECK(is_stopped(policy, buf_str(&out)));
    }
}

TEST(a_stopped_command_that_is_only_mentioned_passes)
{
    const char *forms[] = {"git commit -m @",       "echo @ >> notes.md",
                           "grep -rn -e @ src",     "cat > notes.md <<'NOTES'\n^\nNOTES",
                           "gh pr create --body @", "hint=@"};
    const Policy *policy = policy_of_packs(arena);
    StrList commands = stop_cases(arena);
    for (size_t i = 0; i < commands.count; i++)
        CHECK(!is_stopped(policy,
                          filled(arena, forms[check_random(COUNT_OF(forms))], commands.items[i])));
}
