#include "observer/provenance/operands.h"

#include "base/system/path.h"
#include "observer/provenance/forms.h"

typedef struct {
    const World *world;
    Operands list;
    Map seen;      /* to the position in the list, plus one */
    Map spellings; /* of the paths that the shell analysis found */
} Gathering;

Str command_word(const Command *command, size_t position)
{
    return position < command->words.count ? command->words.items[position].text : STR("");
}

bool command_has(const Command *command, const char *words)
{
    for (size_t i = 1; i < command->words.count; i++) {
        Str word = command_word(command, i);
        if (str_in(str_take(word, str_find_char(word, '=')), words))
            return true;
    }
    return false;
}

size_t command_verb_at(const Command *command)
{
    size_t at = 1;
    while (str_starts(command_word(command, at), STR("-")))
        at += 1 + str_in(command_word(command, at),
                         "-C -c -R -F --repo --git-dir --work-tree --prefix --filter --cwd --dir");
    return at;
}

static void add(Gathering *gathering, Operand operand)
{
    MapEntry *entry = map_put(&gathering->seen, operand.text);
    if (entry->number == 0) {
        *LIST_PUSH(gathering->world->arena, &gathering->list) = operand;
        entry->number = (int64_t)gathering->list.count;
    }
    Operand *first = &gathering->list.items[entry->number - 1];
    if (operand.use > first->use && !first->creates)
        first->use = operand.use;
}

static void add_path(Gathering *gathering, Operand operand)
{
    const World *world = gathering->world;
    operand.type = OPERAND_PATH;
    if (operand.use == USE_DESTROY ||
        !(path_eq(operand.text, world->cwd) || path_eq(operand.text, world->repo.worktree) ||
          path_within(operand.text, STR("/dev"))))
        add(gathering, operand);
}

ArgumentUse path_effect_use(const PathEffect *effect)
{
    if (effect->place != PLACE_ELSEWHERE || (effect->traits & (TRAIT_CACHE | TRAIT_DRY_RUN)) ||
        !(effect->access & (ACCESS_WRITE | ACCESS_DELETE)))
        return USE_OTHER;
    bool lost = (effect->traits & TRAIT_EMPTIED) ||
                ((effect->access & ACCESS_DELETE) && !(effect->traits & TRAIT_MOVED));
    return lost ? USE_DESTROY : USE_DESTINATION;
}

static bool is_pattern(Str path)
{
    return str_has_char(path, '*') || str_has_char(path, '?');
}

static bool may_create(const Effects *effects, const PathEffect *effect)
{
    bool makes =
        effect->command >= 0 && command_is(&effects->commands.items[effect->command], ROLE_CREATES);
    return effect->access == ACCESS_WRITE &&
           (makes || !(effect->traits & (TRAIT_METADATA | TRAIT_EMPTIED)));
}

static void add_effect(Gathering *gathering, const Effects *effects, const PathEffect *effect)
{
    Operand operand = {.text = path_effect_name(effect),
                       .written = effect->written,
                       .use = path_effect_use(effect),
                       .creates = may_create(effects, effect)};
    map_put(&gathering->spellings, effect->written);
    if (effect->place == PLACE_UNKNOWN || str_has_char(effect->written, '|') ||
        (effect->traits & (TRAIT_REMOTE | TRAIT_CONTAINER)) ||
        (effect->glob && operand.use != USE_DESTROY))
        return;
    while (is_pattern(operand.text))
        operand.text = path_parent(operand.text);
    add_path(gathering, operand);
}

/* Whether a cluster of short options, as in `-sSd`, holds one of `letters`. */
static bool has_short_option(const Command *command, Str letters)
{
    for (size_t i = 1; i < command->words.count; i++) {
        Str word = command_word(command, i);
        for (size_t k = 1; word.len && word.ptr[0] == '-' && k < word.len; k++) {
            if (str_has_char(letters, word.ptr[k]))
                return true;
            if (!str_has_char(STR("sSLfkivgGn"), word.ptr[k]))
                break;
        }
    }
    return false;
}

static bool names_changing_method(const Command *command)
{
    for (size_t i = 1; i < command->words.count; i++) {
        Str word = command_word(command, i);
        word = str_skip(word, str_find_char(word, '=') + 1);
        str_eat(&word, STR("-X"));
        if (str_in_nocase(word, "post put patch delete"))
            return true;
    }
    return false;
}

/* HTTPie and xh post once they are given `name=value` or `name:=json`; `name==value` is a query. */
static bool has_request_body(const Command *command)
{
    for (size_t i = 2; i < command->words.count; i++) {
        Str item = command_word(command, i);
        size_t name = tree_name_length(item);
        item = str_skip(item, name);
        if (name > 0 && !str_starts(item, STR("==")) &&
            (str_starts(item, STR("=")) || str_starts(item, STR(":="))))
            return true;
    }
    return false;
}

static bool sends(const Command *command)
{
    Str program = command->program;
    if (str_is(program, "git"))
        return str_in(command_word(command, command_verb_at(command)), "push remote send-email");
    if (str_in(program, "curl wget http https xh"))
        return names_changing_method(command) ||
               (str_in(program, "http https xh") && has_request_body(command)) ||
               (str_is(program, "curl") && has_short_option(command, STR("dFT"))) ||
               command_has(command, "--data --data-raw --data-binary --data-ascii --data-urlencode "
                                    "--json --form --form-string --upload-file --post-data "
                                    "--post-file --body-data --body-file");
    if (str_in(program, "aws gsutil rclone"))
        return command_has(command, "cp mv sync copy") &&
               form_of(command_word(command, command->words.count - 1)) == FORM_URL;
    return command_is(command, ROLE_SENDS) || command_has(command, "publish upload");
}

static void add_commits(Gathering *gathering, Str word, bool digits_do)
{
    word = str_take(word, str_find_char(word, ':'));
    for (Str token; token_next(&word, false, &token);) {
        token = str_take(token, str_find_char(token, '~'));
        Form form = form_of(token);
        int64_t number;
        if (token.len <= 64 &&
            (form == FORM_HEX || (digits_do && form == FORM_ID && str_to_int(token, &number))))
            add(gathering, (Operand){.type = OPERAND_COMMIT, .text = token, .written = token});
    }
}

/* For programs whose operands the shell analysis does not know. */
static bool looks_like_file(const Gathering *gathering, const Command *command, const Word *word)
{
    Str text = word->text;
    if (!word->literal || !command->cwd.len || map_find(&gathering->spellings, text) ||
        (!word->is_path && form_of(text) != FORM_PATH) ||
        (command->traits & (TRAIT_REMOTE | TRAIT_CONTAINER)) || command_is(command, ROLE_PATTERNS))
        return false;
    for (size_t i = 0; i < text.len; i++)
        if (str_has_char(STR("*?{}()|\\=:$<>,"), text.ptr[i]))
            return false;
    return str_in(command->program, "cd pushd") || (word->is_path && path_is_absolute(text)) ||
           has_file_extension(path_name(text)) || str_starts(text, STR("./")) ||
           str_starts(text, STR("../"));
}

/* The [user@]host of "user@host" or "[user@]host:folder", unless that reads as a URL. */
static Str login_of(const Command *command, Str word)
{
    Str login = str_take(word, str_find_char(word, ':'));
    size_t at = str_find_char(login, '@');
    bool has_user = at != STR_NOT_FOUND, has_folder = login.len < word.len;
    for (size_t i = 0; i < login.len; i++)
        if (i != at && !is_alnum(login.ptr[i]) && !str_has_char(STR("._-"), login.ptr[i]))
            return STR("");
    bool is_login = has_folder ? has_user || str_in(command->program, "scp rsync sftp")
                               : has_user && str_in(command->program, "ssh sftp");
    bool is_url = str_starts(word, STR("git@")) || str_contains(word, STR("://"));
    return is_login && !is_url ? login : STR("");
}

static void add_word(Gathering *gathering, const Command *command, const Word *word, bool sending)
{
    Str text = word->text;
    if (str_starts(text, STR("-")))
        text = str_has_char(text, '=') ? str_skip(text, str_find_char(text, '=') + 1) : STR("");
    Str login = sending ? login_of(command, text) : STR("");
    bool is_remote = login.len > 0;
    if (is_remote)
        text = login;
    Form form = form_of(text);
    bool in_place = word->known || str_contains(str_take(text, str_find_char(text, '$')), STR("."));
    if (in_place && (is_remote || !word->is_path || str_contains(text, STR("://"))) &&
        (is_remote || form == FORM_URL || (sending && form == FORM_ADDRESS))) {
        add(gathering, (Operand){.type = OPERAND_URL,
                                 .text = text,
                                 .written = text,
                                 .use = sending ? USE_DESTINATION : USE_LINK});
    } else if (word->known && form != FORM_PROSE && str_in(command->program, "git gh") &&
               !word->is_path && !(form == FORM_PATH && !str_contains(text, STR("..")))) {
        add_commits(gathering, text, str_is(command->program, "git"));
    } else if (text.len == word->text.len && looks_like_file(gathering, command, word)) {
        Str path = str_ends(text, STR("/...")) ? path_parent(text) : text;
        add_path(gathering,
                 (Operand){.text = path_resolve(gathering->world->arena, command->cwd, path),
                           .written = text});
    }
}

/* `gh issue create --repo owner/name` */
static void add_repository(Gathering *gathering, const Command *command)
{
    Str action = command_word(command, command_verb_at(command) + 1);
    if (!str_in(action, "create comment edit upload transfer delete set"))
        return;
    for (size_t i = 1; i < command->words.count; i++) {
        Str name = command_word(command, i);
        bool named = str_in(command_word(command, i - 1), "-R --repo");
        if ((named || str_eat(&name, STR("--repo="))) && command->words.items[i].known)
            add(gathering, (Operand){OPERAND_URL, name, name, USE_DESTINATION, false});
    }
}

static void add_command(Gathering *gathering, const Command *command)
{
    Operands packages = {0};
    operands_add_packages(gathering->world->arena, command, &packages);
    for (size_t i = 0; i < packages.count; i++)
        add(gathering, packages.items[i]);
    bool wraps = command->traits & TRAIT_WRAPPER;
    if (packages.count || command_is(command, ROLE_SPEAKS) ||
        (wraps && !str_is(command->program, "ssh")))
        return;
    if (str_is(command->program, "gh"))
        add_repository(gathering, command);
    bool sending = sends(command);
    for (size_t i = 1; i < command->words.count; i++)
        if (!str_in(command_word(command, i - 1), "-m --message -H --header"))
            add_word(gathering, command, &command->words.items[i], sending);
}

Operands operands_of(const World *world, const Effects *effects)
{
    Gathering gathering = {
        .world = world, .seen = map_new(world->arena), .spellings = map_new(world->arena)};
    for (size_t i = 0; i < effects->paths.count; i++)
        if (effects->paths.items[i].command >= 0)
            add_effect(&gathering, effects, &effects->paths.items[i]);
    for (size_t i = 0; i < effects->commands.count; i++)
        add_command(&gathering, &effects->commands.items[i]);
    return gathering.list;
}
