#include "base/system/secret_path.h"

#include "base/system/path.h"

#define PLACEHOLDER_WORDS "example sample template dist default defaults schema"
#define PUBLIC_WORDS "pub public pubkey cert certificate crt csr ca cacert chain fullchain bundle"
#define KEY_ENDINGS ".key .pem .p8 .p12 .pfx .jks .keystore .ppk .kdbx"
#define SECRET_ENDINGS "_history .tfstate .tfvars id_rsa id_dsa id_ecdsa id_ed25519"
#define SECRET_NAMES                                                                               \
    ".envrc .dev.vars .npmrc .pypirc .netrc .pgpass .git-credentials credentials "                 \
    "credentials.json service-account.json serviceAccountKey.json secrets.json secrets.yml "       \
    "secrets.yaml "                                                                                \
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

Str path_original(Str path)
{
    bool copy = str_ends_in(path, ".gz .bz2 .xz .zst .bak .old .b64");
    return copy ? str_take(path, str_find_last_char(path, '.')) : path;
}

bool path_is_secret_folder(Str path)
{
    return str_in(path_name(path), SECRET_FOLDERS);
}

bool path_is_secret(Str path)
{
    Str name = path_name(path_original(path));
    if (str_starts(name, STR(".env.")) || str_ends(name, STR(".env")))
        return !has_word(name, PLACEHOLDER_WORDS);
    if (str_ends_in(name, KEY_ENDINGS))
        return !has_word(name, PUBLIC_WORDS) ||
               has_word(str_take(name, name.len - 4), "key private");
    return str_ends_in(name, SECRET_ENDINGS) || str_in(name, SECRET_NAMES) ||
           (str_is(name, "environ") && str_starts(path, STR("/proc/"))) ||
           path_is_secret_folder(path);
}
