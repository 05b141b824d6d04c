/* Which files hold secrets, by their names and by what the call has put into them. */
#include "base/system/path.h"
#include "shell/glob.h"
#include "shell/walk/walk.h"

#define PLACEHOLDER_WORDS "example sample template dist default defaults schema"
#define PUBLIC_WORDS "pub public pubkey cert certificate crt csr ca cacert chain fullchain bundle"
#define KEY_ENDINGS ".key .pem .p8 .p12 .pfx .jks .keystore .ppk .kdbx"
#define SECRET_ENDINGS "_history .tfstate .tfvars id_rsa id_dsa id_ecdsa id_ed25519"
#define SECRET_NAMES                                                                               \
    ".envrc .dev.vars .npmrc .pypirc .netrc .pgpass .git-credentials credentials "                 \
    "credentials.json "                                                                            \
    "service-account.json serviceAccountKey.json secrets.json secrets.yml secrets.yaml "           \
    "secrets.toml kubeconfig"
#define SECRET_FOLDERS "secrets .secrets certs tls ssl pki .ssh .aws .gnupg"

static bool has_word(Str name, const char *words)
{
    for (size_t start = 0, i = 0; i <= name.len; i++) {
        if (i < name.len && is_letter(name.ptr[i]))
            continue;
        if (str_in_nocase(str_skip(str_take(name, i), start), words))
            return true;
        start = i + 1;
    }
    return false;
}

/* The file that `path` is a packed or spare copy of, by its ending. */
static Str original_of(Str path)
{
    bool copy = str_ends_in(path, ".gz .bz2 .xz .zst .bak .old .b64");
    return copy ? str_take(path, str_find_last_char(path, '.')) : path;
}

bool path_is_secret(Str path, bool glob)
{
    Str name = path_name(original_of(path));
    if (str_starts(name, STR(".env.")) || str_ends(name, STR(".env")) ||
        (glob && str_starts(name, STR(".")) && glob_matches(name, STR(".env"))))
        return !has_word(name, PLACEHOLDER_WORDS);
    if (str_ends_in(name, KEY_ENDINGS))
        return !has_word(name, PUBLIC_WORDS) ||
               has_word(str_take(name, name.len - 4), "key private");
    return str_ends_in(name, SECRET_ENDINGS) || str_in(name, SECRET_NAMES) ||
           (str_is(name, "environ") && str_starts(path, STR("/proc/"))) ||
           str_in(path_name(glob && str_is(name, "*") ? path_parent(path) : path), SECRET_FOLDERS);
}

bool walk_holds_secret(ShellWalk *walk, Str path, bool glob)
{
    for (size_t i = 0; i < walk->effects->secret_files.count && walk_spend(walk, 1 + path.len / 8);
         i++) {
        Str file = walk->effects->secret_files.items[i];
        if (path_within(file, path) || path_eq(original_of(path), file) ||
            (glob && glob_reach(path, file) != GLOB_APART))
            return true;
    }
    return path_is_secret(path, glob);
}

void walk_note_secret(ShellWalk *walk, Str path)
{
    StrList *files = &walk->effects->secret_files;
    if (walk_spend(walk, files->count) && !str_list_has(files, path))
        str_list_add(walk->arena, files, path);
}

bool name_is_secret(Str variable)
{
    return variable.len > 0 && is_upper(variable.ptr[0]) &&
           (str_ends_in(variable, "SECRET TOKEN PASSWORD _KEY _PASS CREDENTIALS") &&
            !str_contains(variable, STR("PUBLIC")));
}
