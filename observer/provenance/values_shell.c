/* What a shell call's output shows, given the commands that made it. */
#include "base/system/path.h"
#include "observer/provenance/operands.h"
#include "observer/provenance/sightings.h"

enum { MOST_LISTED_FOLDERS = 3 };

typedef struct {
    Noter *noter;
    bool only_speaks; /* nothing in it looks at the world */
    bool speaks;      /* some line may be the agent's own */
    bool shows;       /* some line may come from a file or a commit's message */
    bool lists, greps, draws_tree, writes;
    bool quotes; /* git, which quotes a path that holds a space or is not ASCII */
    DrawnTree tree;
    StrList folders; /* that `ls` lists */
    Str heading;     /* the folder that its last "name:" line announced */
    Str worktree;    /* where git's paths start, if that is elsewhere */
    bool has_output, complained;
} ShellReading;

/* With no operand these search the working folder. */
static bool searches_folder(const Command *command)
{
    for (size_t i = 1; i < command->words.count && command_is(command, ROLE_SEARCHES); i++) {
        Str word = command_word(command, i);
        if (str_starts(word, STR("-")) && (str_has_char(word, 'r') || str_has_char(word, 'R')))
            return true;
    }
    return row_has(command->row, MARK_RECURSIVE);
}

static void add_listed_folders(ShellReading *reading, const Command *command)
{
    Noter *noter = reading->noter;
    size_t operands = 0;
    for (size_t i = 1; i < command->words.count; i++) {
        const Word *word = &command->words.items[i];
        if (str_starts(word->text, STR("-")))
            continue;
        operands++;
        if (word->known && !str_has_char(word->text, '*') &&
            !has_file_extension(str_skip(path_name(word->text), 1)))
            str_list_add(noter->arena, &reading->folders,
                         path_resolve(noter->arena, command->cwd, word->text));
    }
    if (operands == 0)
        str_list_add(noter->arena, &reading->folders, command->cwd);
}

static void read_git(ShellReading *reading, const Command *command)
{
    Str verb = command_word(command, command_verb_at(command));
    const World *world = &reading->noter->past->world;
    reading->lists |= str_in(verb, "ls-files branch tag");
    reading->greps |= str_is(verb, "grep");
    reading->quotes |=
        str_in(verb, "status ls-files") || command_has(command, "--name-only --name-status");
    reading->shows |= str_in(verb, "log show diff blame");
    reading->writes |= str_in(verb, "commit tag notes config");
    if (path_within(command->cwd, world->repo.worktree) &&
        !path_eq(command->cwd, world->repo.worktree) && str_in(verb, "log show diff commit"))
        reading->worktree = world->repo.worktree;
}

static void read_command(ShellReading *reading, const Command *command, bool touches_a_file)
{
    Str program = command->program;
    bool filters = command_is(command, ROLE_SHOWS);
    bool on_files = filters && (touches_a_file || searches_folder(command));
    bool speaks = command_is(command, ROLE_SPEAKS);
    reading->speaks |= speaks;
    reading->only_speaks &= speaks || (filters && !on_files) || (command->traits & TRAIT_WRAPPER) ||
                            command_is(command, ROLE_SILENT);
    if (command->cwd.len == 0)
        return;
    if (!speaks && !str_is(program, "cd") && (on_files || !filters))
        reading->noter->folder = command->cwd;
    if (command_is(command, ROLE_SEARCHES))
        *(command_has(command, "-l -rl -lr -rln -ril --files --files-with-matches")
              ? &reading->lists
              : &reading->greps) = true;
    else
        reading->shows |= on_files;
    reading->draws_tree |= str_is(program, "tree");
    reading->lists |= command_is(command, ROLE_LISTS);
    reading->writes |= str_is(program, "gh") && command_has(command, "create comment edit");
    if (str_is(program, "ls"))
        add_listed_folders(reading, command);
    if (str_is(program, "git"))
        read_git(reading, command);
}

/* Hosts merge standard error into the output, and a pipe hides the status. */
static bool is_complaint(Str line)
{
    return str_contains(line, STR("No such file")) || str_contains(line, STR("not found")) ||
           str_contains(line, STR("cannot ")) || str_contains(line, STR("does not exist")) ||
           str_starts(line, STR("fatal:")) || str_starts(line, STR("error:")) ||
           str_starts(line, STR("ERROR:")) || str_starts(line, STR("npm err")) ||
           str_starts(line, STR("npm ERR"));
}

/* The name in a line of `ls -l`; any other line as it is. */
static Str listed_name(Str line)
{
    if (line.len < 12 || !str_has_char(STR("-dl"), line.ptr[0]) ||
        !str_has_char(STR("-r"), line.ptr[1]) || !str_has_char(STR("-w"), line.ptr[2]))
        return line;
    for (int column = 0; column < 8; column++)
        line = str_trim(str_skip(line, str_find_char(line, ' ')));
    return str_take(line, str_find(line, STR(" -> ")));
}

static void note_listed(const ShellReading *reading, Str name, Sighting sighting)
{
    Noter *noter = reading->noter;
    bool named_in_call = map_find(&noter->echoes, name) && has_file_extension(name);
    if (str_in(name, ". .. ./ ../"))
        return;
    /* The marks of `ls -F`. */
    if (reading->folders.count && name.len > 1 && str_ends_in(name, "* @"))
        name.len--;
    if (reading->heading.len) {
        note_path(noter, reading->heading, name, sighting);
    } else if (!reading->folders.count || named_in_call ||
               str_has_char(str_take(name, name.len - 1), '/')) {
        note_path(noter, noter->folder, name, sighting);
        if (form_of(name) == FORM_WORD)
            note_name(noter, name, sighting);
    } else {
        for (size_t i = 0; i < reading->folders.count && i < MOST_LISTED_FOLDERS; i++)
            note_path(noter, reading->folders.items[i], name, sighting);
    }
}

/* False if the line does not look like a part of a listing. */
static bool note_listing(ShellReading *reading, Str line, Sighting sighting)
{
    Noter *noter = reading->noter;
    Str name = listed_name(line);
    bool is_long = name.len < line.len;
    sighting.projection = AS_LISTED;
    sighting.proven =
        is_long || !reading->speaks || !text_mentions(buf_str(&noter->said), name, false);
    sighting.reads_back = reading->shows && !is_long;
    if (reading->folders.count && !is_long && str_ends(name, STR(":")) &&
        !str_has_char(name, ' ')) {
        reading->heading = path_resolve(noter->arena, noter->folder, str_take(name, name.len - 1));
        return true;
    }
    str_eat(&name, STR("* "));
    bool spaced = str_has_char(name, ' '), in_columns = str_contains(name, STR("  "));
    if (name.len == 0 || (!is_long && (str_has_char(name, ':') || (spaced && reading->shows))))
        return false;
    if (!in_columns && (!spaced || is_long || has_file_extension(name)))
        note_listed(reading, name, sighting);
    if (!spaced || is_long)
        return true;
    for (Str word; reading->folders.count && token_next(&name, true, &word);)
        if (in_columns || has_file_extension(word))
            note_listed(reading, word, sighting);
    return in_columns && reading->folders.count;
}

/* `tree` prints its root, then each name after four more columns of drawing for each level. */
static bool note_tree_line(ShellReading *reading, Str line, Sighting sighting)
{
    size_t branch = str_find(line, STR("\xE2\x94\x80 ")), length = 4;
    if (branch == STR_NOT_FOUND) {
        branch = str_find(line, STR("- "));
        length = 2;
    }
    if (branch == STR_NOT_FOUND) {
        if (!str_has_char(line, ' '))
            reading->tree.folders[0] =
                path_resolve(reading->noter->arena, reading->noter->folder, line);
        return false;
    }
    size_t columns = 0;
    for (size_t i = 0; i < branch; i++)
        columns += (line.ptr[i] & 0xC0) != 0x80;
    Str name = str_skip(line, branch + length);
    note_tree_entry(reading->noter, &reading->tree, columns / 4,
                    str_take(name, str_find(name, STR(" -> "))), sighting);
    return true;
}

/* False unless the line ends in a quoted path, with at most a status before it. */
static bool note_quoted_path(Noter *noter, Str line, Sighting sighting)
{
    size_t quote = str_find_char(line, '"');
    if (!str_ends(line, STR("\"")) || quote + 2 >= line.len ||
        (quote > 3 && !str_ends(str_trim(str_take(line, quote)), STR(":"))))
        return false;
    Str path = str_take(str_skip(line, quote + 1), line.len - quote - 2);
    if (str_has_char(path, '"'))
        return false;
    note_path(noter, noter->folder, tree_unescape(noter->arena, path), sighting);
    return true;
}

static void note_line(ShellReading *reading, Str line, Sighting sighting)
{
    Noter *noter = reading->noter;
    if (reading->draws_tree && note_tree_line(reading, line, sighting))
        return;
    line = str_trim(line);
    if (line.len == 0 || (reading->quotes && note_quoted_path(noter, line, sighting)))
        return;
    if (reading->greps)
        note_grep_line(noter, line, sighting);
    if (reading->lists && note_listing(reading, line, sighting))
        return;
    note_tokens(noter, line, sighting);
    if (reading->worktree.len) {
        Str folder = noter->folder;
        noter->folder = reading->worktree;
        note_tokens(noter, line, sighting);
        noter->folder = folder;
    }
}

static Str without_colours(Arena *arena, Str text)
{
    if (!str_has_char(text, '\x1b'))
        return text;
    Buf out = buf_new(arena);
    for (Str plain; str_next(&text, '\x1b', &plain);) {
        buf_add(&out, plain);
        if (!str_eat(&text, STR("[")))
            continue;
        while (text.len > 0 && (is_digit(text.ptr[0]) || text.ptr[0] == ';'))
            text = str_skip(text, 1);
        text = str_skip(text, text.len > 0 && is_letter(text.ptr[0]));
    }
    return buf_str(&out);
}

static bool note_output_field(void *context, const ToolField *field)
{
    ShellReading *reading = context;
    Noter *noter = reading->noter;
    Form form = form_of(str_take(field->text, LONGEST_VALUE));
    Sighting whole = sighting_of_field(noter, field);
    whole.reads_back = true;
    reading->has_output = true;
    bool is_listing = field->is_carrier && reading->lists;
    if (form_is_distinct(form) && !is_listing)
        note_value(noter, field->text, whole);
    else if (!field->is_carrier && !reading->shows && form != FORM_PROSE)
        note_name(noter, field->text, whole);
    Sighting sighting = sighting_in_text(noter, field, AS_TOKEN);
    Str rest = without_colours(noter->arena, field->text);
    for (Str line; str_next(&rest, '\n', &line);) {
        if (is_complaint(str_trim(line)))
            reading->complained = true;
        else
            note_line(reading, line, sighting);
    }
    return true;
}

static void note_created_names(Noter *noter, const Command *command, Sighting created)
{
    size_t at = command_verb_at(command);
    bool names_first = str_in(command_word(command, at), "branch tag") &&
                       !command_has(command, "-d -D --delete -l --list --contains --merged");
    for (size_t i = at + 1; i < command->words.count; i++) {
        const Word *word = &command->words.items[i];
        Str before = command_word(command, i - 1);
        bool after_option = str_in(command_word(command, at), "checkout switch worktree") &&
                            str_in(before, "-b -B -c -C --create --orphan");
        if (word->known && !str_starts(word->text, STR("-")) &&
            (after_option || (names_first && (i == at + 1 || str_is(before, "-a")))))
            note_name(noter, word->text, created);
    }
}

/* Success proves what the call made, and what it looked at, unless it could have failed unseen. */
static void note_operands(const ShellReading *reading)
{
    Noter *noter = reading->noter;
    const PastCall *past = noter->past;
    bool could_hide = str_contains(past->command, STR("||")) ||
                      str_contains(past->command, STR(">/dev/null")) ||
                      str_contains(past->command, STR("> /dev/null")) ||
                      text_mentions(past->command, STR("if"), false);
    bool looked = reading->has_output && !could_hide && !reading->speaks;
    Sighting created = {.standing = STANDING_TEXT, .projection = AS_CREATED, .proven = true};
    Sighting confirmed = created;
    confirmed.projection = AS_CONFIRMED;
    confirmed.hearsay = true;
    for (size_t i = 0; i < past->effects.paths.count; i++) {
        const PathEffect *effect = &past->effects.paths.items[i];
        Str path = path_effect_name(effect);
        if (effect->glob || effect->place == PLACE_UNKNOWN || (effect->access & ACCESS_DELETE) ||
            (effect->traits & (TRAIT_DRY_RUN | TRAIT_REMOTE | TRAIT_CONTAINER)))
            continue;
        if (effect->access & ACCESS_WRITE || looked)
            note_path(noter, noter->folder, path,
                      effect->access & ACCESS_WRITE ? created : confirmed);
    }
    Operands packages = {0};
    for (size_t i = 0; i < past->effects.commands.count; i++) {
        const Command *command = &past->effects.commands.items[i];
        if (str_is(command->program, "git"))
            note_created_names(noter, command, created);
        operands_add_packages(noter->arena, command, &packages);
    }
    for (size_t i = 0; i < packages.count && reading->has_output; i++)
        note_name(noter, packages.items[i].text, confirmed);
}

bool note_shell_result(Noter *noter, Json output)
{
    PastCall *past = noter->past;
    ShellReading reading = {.noter = noter, .only_speaks = past_call_analyse(past)};
    bool *touches_a_file = arena_array(noter->arena, past->effects.commands.count, sizeof(bool));
    for (size_t i = 0; i < past->effects.paths.count; i++) {
        const PathEffect *effect = &past->effects.paths.items[i];
        reading.writes |=
            (effect->access & ACCESS_WRITE) && !path_within(effect->path, STR("/dev"));
        if (effect->command >= 0 && (effect->access & ACCESS_READ))
            touches_a_file[effect->command] = true;
    }
    for (size_t i = 0; i < past->effects.commands.count; i++)
        read_command(&reading, &past->effects.commands.items[i], touches_a_file[i]);
    note_input(noter, reading.writes);
    if (!reading.only_speaks)
        fields_of_output(noter->arena, output, false, note_output_field, &reading);
    if (!reading.complained)
        note_operands(&reading);
    return reading.writes;
}
