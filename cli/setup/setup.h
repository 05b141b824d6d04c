/* What `install`, `uninstall` and `doctor` share: which files, and changing them safely.
 *
 * Every change is planned before any is made, so one file that will not parse stops them all. */
#ifndef CLI_SETUP_SETUP_H
#define CLI_SETUP_SETUP_H

#include "cli/verb.h"
#include "hosts/registration.h"

/* clang-format off */
#define OPTION_HOST {"host", host_choices_to_install, "this host only; may be repeated", 0}
#define OPTION_SETTINGS {"settings", "FILE", "this settings file", 0}
#define OPTIONS_SETUP OPTION_HOST, \
    {"user", NULL, "your own settings, for every project (the default)", 0}, \
    {"project", NULL, "this project's settings", 0}, \
    {"local", NULL, "this project's uncommitted settings, where the host has them", 0}, \
    {"managed", NULL, "the administrator's settings, for every user", 0}, \
    OPTION_SETTINGS, \
    {"root", "FOLDER", "with --managed, write under FOLDER as if it were /, for an image", 0}, \
    {"dry-run", NULL, "show the changes as a diff and make none", 'n'}, \
    OPTION_YES
/* clang-format on */

/* A bit for each host. */
typedef unsigned HostSet;
#define HOST_BIT(host) (1U << host_index(host))

typedef struct {
    Host host;
    Str path;                    /* as the host names it */
    Str backup;                  /* beside it */
    bool takes_hooks, takes_pin; /* see HostPin */
    Str version;                 /* the host's; empty if it is not known */
    bool exists;
    Str before, after;
    bool removes; /* the file is to go */
} SettingsChange;

typedef struct {
    Invocation *invocation;
    Arena *arena;
    Scope scope;
    Str root; /* empty, or what stands for / */
    bool dry_run;
    HostSet named; /* by the options */
    LIST(SettingsChange) changes;
} SetupPlan;

/* The hosts that have a settings file at this scope. */
HostSet setup_hosts_with(Scope scope);

/* The value of --settings as a full path; empty without it. */
Str setup_named_file(const Invocation *invocation);
/* The hosts that --host, the operands or the name of --settings choose; 0 if nothing does. */
bool setup_named_hosts(const Invocation *invocation, HostSet *hosts, Error *error);
/* The hosts that have a folder in the home or a program on PATH. */
HostSet setup_present_hosts(Arena *arena);
/* The host's program on PATH, and what that gives as its version; empty if there is none. */
Str setup_host_program(Arena *arena, Host host);
Str setup_host_version(Arena *arena, Host host);
/* The first program of this name on PATH; empty if none. */
Str setup_find_program(Arena *arena, const char *name);
/* The top of the worktree around the working directory, or else that directory. */
Str setup_project(Arena *arena);
/* A path as it is shown to people. */
const char *setup_shown(Arena *arena, Str path);

/* Reads the files that the options choose, or those of `unnamed` hosts, and plans no change. */
bool setup_begin(Invocation *invocation, HostSet unnamed, SetupPlan *plan, Error *error);
/* trouble(), with advice where the user is not root. */
int setup_trouble(const SetupPlan *plan, const Error *error);
bool setup_alters(const SettingsChange *change);
/* Asks first, on a terminal, when every user of the machine is affected. */
bool setup_confirm(const SetupPlan *plan, Error *error);
/* Writes the file in one step, through any symbolic link, with its mode and owner kept. */
bool setup_write(const SetupPlan *plan, const SettingsChange *change, bool back_up, Error *error);

#endif
