/* Secrets that a command is handed on its standard input, by `echo` or a here-string. */
#include "base/system/path.h"
#include "ledger/redact/secret_values.h"

/* What such a program reads may be a command, whatever options follow it. */
#define RUNS_ITS_INPUT                                                                             \
    "sh bash zsh dash ksh fish xargs parallel eval source ssh su python python3 node perl ruby"

static bool next_word(Str *rest, Str *word)
{
    *rest = secrets_skip_blanks(*rest);
    return str_next(rest, ' ', word);
}

static bool is_stdin_option(Str word)
{
    Str ending = STR("-stdin");
    if (!str_starts(word, STR("--")))
        return false;
    return str_in(word, "--with-token --with-api-key --passphrase-fd --passphrase-fd=0") ||
           (str_ends(word, ending) &&
            secret_name_kind(str_take(word, word.len - ending.len)) >= NAME_OF_TOKEN);
}

/* sudo reads a password with -S, which may stand among its other options. */
static bool sudo_asks(Str options)
{
    for (Str word; next_word(&options, &word) && str_starts(word, STR("-"));)
        if (str_is(word, "--stdin") || (str_has_char(word, 'S') && !str_starts(word, STR("--"))))
            return true;
    return false;
}

typedef enum { READS_OTHER, READS_SECRET, READS_LOGIN /* name:password */ } Reading;

static Reading what_it_reads(Str command)
{
    Str before = {0};
    for (Str word; next_word(&command, &word) && !str_starts(word, STR("#")); before = word) {
        Str program = path_name(word);
        if (str_in(program, RUNS_ITS_INPUT))
            break;
        if (str_is(program, "chpasswd"))
            return READS_LOGIN;
        if (is_stdin_option(word) || (str_is(program, "sudo") && sudo_asks(command)) ||
            (str_is(before, "passwd") && str_is(word, "--stdin")) ||
            (str_is(before, "secret") && str_in(word, "set put create")))
            return READS_SECRET;
    }
    return READS_OTHER;
}

static bool ends_command(char c)
{
    return c == '\n' || c == ';' || c == '|' || c == '&' || c == '(' || c == ')' || c == '`';
}

static Str first_command(Str text)
{
    size_t end = 0;
    while (end < text.len && end < COMMAND_REACH && !ends_command(text.ptr[end]))
        end++;
    return str_take(text, end);
}

static Str last_command(Str text)
{
    size_t start = text.len;
    while (start > 0 && text.len - start < COMMAND_REACH && !ends_command(text.ptr[start - 1]))
        start--;
    return str_skip(text, start);
}

/* Takes one word from *rest, and gives it without its quotes. */
static Str take_argument(Str *rest)
{
    Str text = secrets_skip_blanks(*rest), quote = str_take(text, secrets_quote_length(text));
    text = str_skip(text, quote.len);
    Str near = str_take(text, COMMAND_REACH);
    Str argument = quote.len ? str_take(near, str_find(near, quote))
                             : secrets_run(near, TOKEN_PUNCTUATION ",$");
    *rest = str_skip(text, argument.len + quote.len);
    return argument;
}

static void note_read(SecretSearch *search, Str value, Str command)
{
    Reading reading = what_it_reads(command);
    if (reading == READS_LOGIN)
        value = str_skip(value, str_find_char(value, ':') + 1);
    if (str_ends(value, STR("\\n")))
        value.len -= 2;
    if (reading != READS_OTHER)
        secrets_in_literal(search, value, NAME_OF_PASSWORD);
}

void secrets_after_echo(SecretSearch *search, Str rest)
{
    Str value = take_argument(&rest);
    if (str_in(value, "-n -e -ne -en -- %s %s\\n"))
        value = take_argument(&rest);
    rest = secrets_skip_blanks(rest);
    if (!str_eat(&rest, STR("|")))
        return;
    rest = secrets_skip_blanks(rest);
    if (!str_eat(&rest, STR("\\\n")))
        str_eat(&rest, STR("\n"));
    note_read(search, value, first_command(rest));
}

void secrets_in_here_string(SecretSearch *search, size_t at)
{
    Str rest = str_skip(search->text, at);
    Str value = str_eat(&rest, STR("<<<")) ? take_argument(&rest) : STR("");
    if (value.len)
        note_read(search, value, last_command(str_take(search->text, at)));
}
