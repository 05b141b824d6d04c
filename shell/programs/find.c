/* find and fd. What they find is written as a pattern below each starting folder. */
#include "shell/programs/run.h"

#define NAME_TESTS "-name -iname -path -ipath -wholename -iwholename"
#define OTHER_TESTS                                                                                \
    "-regex -iregex -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user -group "    \
    "-perm -lname -inum -samefile -links -empty -nouser -xtype"
#define ACTIONS "-delete -exec -execdir -ok -okdir -print -print0"

typedef struct {
    FieldList starts;
    FieldList names; /* of the name tests */
    bool narrowed;   /* by some other test */
} Search;

static FieldList results(const Run *run, const Search *search)
{
    FieldList found = {0}, names = search->names;
    ShellField any = field_known(search->narrowed ? STR("?*") : STR(""));
    if (names.count == 0)
        names = (FieldList){.items = &any, .count = 1};
    for (size_t i = 0; i < search->starts.count; i++) {
        ShellField below = field_under(run->arena, search->starts.items[i],
                                       (ShellField){.text = STR("**"), .glob = true});
        for (size_t k = 0; k < names.count &&
                           walk_spend(run->walk, 16 + below.text.len + names.items[k].text.len);
             k++)
            fields_add(run->arena, &found,
                       names.items[k].text.len ? field_under(run->arena, below, names.items[k])
                                               : below);
    }
    return found;
}

static void add_name(const Run *run, Search *search, ShellField pattern)
{
    while (str_starts(pattern.text, STR("./")) || str_starts(pattern.text, STR("*/")))
        pattern = field_skip(pattern, 2);
    if (pattern.unknown || str_contains(pattern.text, STR("..")) || str_is(pattern.text, ".*"))
        search->narrowed = true;
    else if (!str_is(pattern.text, "*"))
        fields_add(run->arena, &search->names, pattern);
}

static void execute(const Run *run, const Search *search, FieldList words)
{
    FieldList found = results(run, search);
    ShellScope saved = scope_save(run->walk);
    for (size_t i = 0; i < found.count; i++)
        run_nested(run, run_fill_in(run, words, STR("{}"), found.items[i]), (PipeFlow){0});
    scope_restore(run->walk, saved);
}

static FieldList until_terminator(FieldList words)
{
    for (size_t i = 0; i < words.count; i++)
        if (str_in(words.items[i].text, "; +"))
            words.count = i;
    return words;
}

static void delete_results(const Run *run, const Search *search)
{
    FieldList found = results(run, search);
    for (size_t i = 0; i < found.count; i++)
        run_touch(run, found.items[i], ACCESS_DELETE, TRAIT_RECURSIVE);
}

/* Whether the alternative that starts `words` takes files of any name. */
static bool takes_any_name(FieldList words)
{
    for (size_t i = 0; i < words.count && !str_in(words.items[i].text, "-o -or ) " ACTIONS); i++)
        if (str_in(words.items[i].text, "( " NAME_TESTS " " OTHER_TESTS))
            return false;
    return true;
}

/* Whether the tests before position `at` no longer limit what is found after it. */
static bool widens(FieldList words, size_t at)
{
    FieldList rest = fields_skip(words, at + 1);
    if (rest.count == 0)
        return false;
    if (str_is(words.items[at].text, "-prune"))
        return str_in(rest.items[0].text, "-o -or");
    bool after_name = at >= 2 && str_in(words.items[at - 2].text, NAME_TESTS);
    return str_in(words.items[at].text, "-o -or") &&
           (str_in(rest.items[0].text, ACTIONS) || (after_name && takes_any_name(rest)));
}

/* A test that is negated, or that only sets files aside, leaves nearly everything in. */
static void read_expression(Run *run, Search *search, FieldList words)
{
    bool negated = false;
    for (size_t i = 0; i < words.count; i++) {
        Str word = words.items[i].text;
        FieldList rest = fields_skip(words, i + 1);
        if (str_in(word, NAME_TESTS) && rest.count > 0) {
            if (!negated)
                add_name(run, search, rest.items[0]);
            i++;
        } else if (str_in(word, OTHER_TESTS) ||
                   (str_is(word, "-type") && rest.count > 0 && str_is(rest.items[0].text, "l"))) {
            search->narrowed |= !negated;
        } else if (widens(words, i)) {
            *search = (Search){.starts = search->starts};
        } else if (str_is(word, "-delete")) {
            delete_results(run, search);
        } else if (str_in(word, "-exec -execdir -ok -okdir")) {
            execute(run, search, until_terminator(rest));
            i += until_terminator(rest).count;
        } else if (str_in(word, "-fprint -fprint0 -fprintf -fls") && rest.count > 0) {
            run_touch_as(run, rest.items[0], ARG_WRITTEN, 0);
        }
        negated = str_in(word, "! -not");
    }
}

static void start_from(Run *run, Search *search)
{
    for (size_t i = 0; i < search->starts.count; i++)
        run_touch_as(run, search->starts.items[i], ARG_LISTED, 0);
    if (search->starts.count == 0)
        search->starts = fields_of(run->arena, field_known(STR(".")));
}

static Search follow_find(Run *run)
{
    Search search = {0};
    FieldList words = run->operands;
    while (words.count > 0 && str_in(words.items[0].text, "-H -L -P -E -x -s -d --"))
        words = fields_skip(words, 1);
    for (; words.count > 0 && !str_starts(words.items[0].text, STR("-")) &&
           !str_in(words.items[0].text, "( !");
         words = fields_skip(words, 1))
        fields_add(run->arena, &search.starts, words.items[0]);
    start_from(run, &search);
    read_expression(run, &search, words);
    return search;
}

/* fd [OPTIONS] [PATTERN] [FOLDER...] [-x COMMAND...] */
static Search follow_fd(Run *run)
{
    const RunOption *command = run_option_taking(run, ARG_LAST_CODE);
    size_t own = run->operands.count;
    while (command && own > 0 && run->operands.items[own - 1].word > command->value.word)
        own--;
    FieldList operands = {.items = run->operands.items, .count = own};
    Search search = {.starts = fields_skip(operands, 1)};
    search.narrowed =
        run_option(run, "--extension") ||
        (own > 0 && operands.items[0].text.len > 0 && !str_in(operands.items[0].text, ". .*"));
    start_from(run, &search);
    if (command) {
        FieldList words = fields_prepend(run->arena, command->value,
                                         until_terminator(fields_skip(run->operands, own)));
        if (!str_contains(run_command(run)->text, STR("{}")))
            fields_add(run->arena, &words, field_known(STR("{}")));
        execute(run, &search, words);
    }
    return search;
}

void run_find(Run *run)
{
    Search search = row_has(run->row, MARK_NO_OPTIONS) ? follow_find(run) : follow_fd(run);
    if (run->walk->scope.captured)
        run->output.names = results(run, &search);
}
