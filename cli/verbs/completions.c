/* Shell completions from the verbs' tables. */
#include <stdio.h>

#include "base/text/buf.h"
#include "cli/verb.h"

static bool is_listed(const Verb *verb)
{
    return verb->group != GROUP_HIDDEN;
}

static Str first_word(const Verb *verb)
{
    Str name = str_from(verb->name);
    return str_take(name, str_find_char(name, ' '));
}

static Str second_word(const Verb *verb)
{
    return str_skip(str_from(verb->name), first_word(verb).len + 1);
}

static bool starts_family(const Verb *const *verb)
{
    for (const Verb *const *earlier = all_verbs; earlier != verb; earlier++)
        if (is_listed(*earlier) && str_eq(first_word(*earlier), first_word(*verb)))
            return false;
    return is_listed(*verb);
}

/* The words that may come after `first`, or the verbs' first words if it is empty. */
static Str next_words(Arena *arena, Str first)
{
    Buf words = buf_new(arena);
    for (const Verb *const *verb = all_verbs; *verb; verb++) {
        Str word = first.len ? second_word(*verb) : first_word(*verb);
        bool follows =
            first.len ? is_listed(*verb) && str_eq(first_word(*verb), first) : starts_family(verb);
        if (follows && word.len)
            buf_format(&words, "%s%.*s", words.len ? " " : "", STR_ARG(word));
    }
    return buf_str(&words);
}

/* "low|high" as "low high"; empty for a value such as "FILE". */
static Str choices(Arena *arena, const char *value)
{
    Buf words = buf_new(arena);
    for (const char *at = value; at && *at; at++) {
        if (!is_lower(*at) && !is_digit(*at) && *at != '|' && *at != '-')
            return STR("");
        buf_add_char(&words, (char)(*at == '|' ? ' ' : *at));
    }
    return buf_str(&words);
}

/* The body that bash and zsh share: from $line and $previous, it sets $offer. */
static void print_cases(Arena *arena)
{
    printf("    case \"$line \" in\n    ' ') offer='%s --help --version' ;;\n",
           next_words(arena, STR("")).ptr);
    for (const Verb *const *verb = all_verbs; *verb; verb++) {
        Str first = first_word(*verb), subverbs = next_words(arena, first);
        if (starts_family(verb) && subverbs.len)
            printf("    '%.*s ') offer='%s' ;;\n", STR_ARG(first), subverbs.ptr);
    }
    for (const Verb *const *verb = all_verbs; *verb; verb++) {
        if (!is_listed(*verb))
            continue;
        Buf flags = buf_new(arena);
        printf("    '%s '*)\n        case $previous in\n", (*verb)->name);
        for (const Option *option = (*verb)->options; option && option->name; option++) {
            buf_format(&flags, "--%s ", option->name);
            if (option->value)
                printf("        --%s) offer='%s' ;;\n", option->name,
                       choices(arena, option->value).ptr);
        }
        printf("        *) [[ $word != -* ]] || offer='%s--help' ;;\n        esac\n        ;;\n",
               buf_str(&flags).ptr);
    }
    puts("    esac");
}

static void print_bash(Arena *arena)
{
    puts("_hooktally() {\n"
         "    local line=${COMP_WORDS[*]:1:COMP_CWORD-1} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} offer=");
    print_cases(arena);
    puts("    COMPREPLY=($(compgen -W \"$offer\" -- \"$word\"))\n"
         "}\ncomplete -o default -F _hooktally hooktally");
}

static void print_zsh(Arena *arena)
{
    puts("#compdef hooktally\n_hooktally() {\n"
         "    local line=\"${words[2,CURRENT-1]}\" previous=${words[CURRENT-1]}\n"
         "    local word=${words[CURRENT]} offer=");
    print_cases(arena);
    puts("    if [[ -n $offer ]]; then compadd -- ${=offer}; else _files; fi\n}\n"
         "if [[ $funcstack[1] == _hooktally ]]; then _hooktally; else compdef _hooktally "
         "hooktally; fi");
}

static const char *fish_quote(Arena *arena, const char *text)
{
    Buf out = buf_new(arena);
    buf_add_char(&out, '\'');
    for (; *text; text++)
        buf_format(&out, "%s%c", *text == '\'' || *text == '\\' ? "\\" : "", *text);
    buf_add_char(&out, '\'');
    return buf_str(&out).ptr;
}

static void print_fish_verb(Arena *arena, const Verb *verb)
{
    Str first = first_word(verb), second = second_word(verb);
    if (second.len)
        printf("complete -c hooktally -f -n '__hooktally_after \"%.*s\\$\"' -a %.*s -d %s\n",
               STR_ARG(first), STR_ARG(second), fish_quote(arena, verb->summary));
    for (const Option *option = verb->options; option && option->name; option++) {
        printf("complete -c hooktally -n '__hooktally_after \"%s\\b\"' -l %s", verb->name,
               option->name);
        if (option->letter)
            printf(" -s %c", option->letter);
        Str offered = choices(arena, option->value);
        if (offered.len)
            printf(" -x -a '%s'", offered.ptr);
        printf("%s -d %s\n", option->value ? " -r" : "", fish_quote(arena, option->help));
    }
}

static void print_fish(Arena *arena)
{
    puts("function __hooktally_after\n"
         "    string match -qr -- \"^\\S+ $argv[1]\" (string join ' ' -- (commandline -opc))\nend");
    for (const Verb *const *verb = all_verbs; *verb; verb++) {
        if (starts_family(verb))
            printf("complete -c hooktally -f -n __fish_use_subcommand -a %.*s -d %s\n",
                   STR_ARG(first_word(*verb)),
                   fish_quote(arena, second_word(*verb).len ? "" : (*verb)->summary));
        if (is_listed(*verb))
            print_fish_verb(arena, *verb);
    }
}

static int run(Invocation *invocation)
{
    Str shell = invocation->operands.count ? invocation->operands.items[0] : STR("");
    if (str_is(shell, "bash"))
        print_bash(invocation->arena);
    else if (str_is(shell, "zsh"))
        print_zsh(invocation->arena);
    else if (str_is(shell, "fish"))
        print_fish(invocation->arena);
    else
        return trouble_saying("name a shell: bash, zsh or fish");
    return EXIT_FINE;
}

const Verb verb_completions = {
    .name = "completions",
    .group = GROUP_SETUP,
    .operands = "SHELL",
    .summary = "print completions for bash, zsh or fish",
    .description = "`make install` and the packages put these in place. Use this verb when "
                   "hooktally runs from anywhere else.",
    .examples =
        (const Example[]){{"source <(hooktally completions bash)", "in bash; zsh is the same"},
                          {"hooktally completions fish | source", "in fish"},
                          {0}},
    .run = run,
};
