/* The inside of a Policy, for the engine and for the verbs that show it. */
#ifndef POLICY_LOAD_LAYERS_H
#define POLICY_LOAD_LAYERS_H

#include "policy/load/image.h"
#include "policy/load/policy.h"
#include "policy/rules/pattern.h"

/* The packs, or one policy file. */
typedef struct PolicySource {
    Layer layer;
    Str file; /* NUL-terminated; empty for the packs */
    Str text; /* what is in force: the file, or its last good version; NULL if it was not read */
    const Image *image; /* NULL if it never loaded */
    bool mapped;
    bool trusted;
    Str problem; /* why the file as it stands does not load */
} PolicyFile;

struct Policy {
    Arena *arena;
    LIST(PolicyFile) sources; /* packs, managed, user, then projects' from the outermost in */
    Json managed;             /* that file's own settings */
    Json settings;
    Str state, problem;
    DigestHex digest;
    Patterns *patterns;
};

/* Whether the managed file's `lock` names this. */
bool policy_locks(const Policy *policy, const char *what);
bool policy_pack_is_off(const Policy *policy, Str pack);
/* Of every rule in every source, of self-protection's code, and of rules that are retired. */
StrList policy_rule_ids(Arena *arena, const Policy *policy);
/* Whether an exception's `rule` names this id. */
bool exception_names(Str wanted, Str rule);
/* Every source's settings as one object. */
Json settings_merge(const Policy *policy);

typedef struct {
    Str path;
    bool foreign; /* of a folder outside the session's project, so it may only tighten */
    uint64_t device, inode;
} ProjectFile;

typedef LIST(ProjectFile) ProjectFiles;

/* The project files that apply: those of the session's start, then those of the request's folder,
 * each outermost first. */
ProjectFiles project_files_find(Arena *arena, const PolicyRequest *request);

#endif
