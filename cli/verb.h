/* A verb of the `hooktally` command.
 *
 * cli/verbs/NAME.c defines `const Verb verb_NAME`, and the build lists it. That one table drives
 * argument parsing, --help, the man pages and the shell completions. */
#ifndef CLI_VERB_H
#define CLI_VERB_H

#include "base/arena.h"
#include "base/error.h"

enum { EXIT_FINE = 0, EXIT_FOUND = 1, EXIT_TROUBLE = 2 };

/* Lists of options and examples end with a zeroed item. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* "FILE", or choices such as "low|high"; NULL for a switch */
    const char *help;
    char letter; /* the short form, if any */
} Option;

typedef struct {
    const char *command, *meaning;
} Example;

typedef enum { GROUP_SETUP, GROUP_GATE, GROUP_READ, GROUP_AUDIT, GROUP_HIDDEN } VerbGroup;

typedef struct Invocation Invocation;

typedef struct {
    const char *name; /* "log", or two words: "policy show" */
    VerbGroup group;
    const char *operands; /* "[SESSION]"; NULL for none. "..." lifts the limit on their number */
    const char *summary;  /* one line, no capital and no full stop */
    const char *description;
    const Option *options;
    const Example *examples;
    int (*run)(Invocation *invocation);
} Verb;

typedef struct {
    const Option *option;
    Str value;
} GivenOption;

struct Invocation {
    Arena *arena; /* lives until exit */
    const Verb *verb;
    StrList operands; /* these and the options' values are NUL-terminated */
    LIST(GivenOption) options;
};

/* Every verb, by name; ends with NULL. */
extern const Verb *const all_verbs[];

/* clang-format off */
#define OPTION_JSON {"json", NULL, "print one JSON object a line", 0}
#define OPTION_YES {"yes", NULL, "do not ask for confirmation", 'y'}
/* clang-format on */

/* False too for a name that the verb does not have. */
bool option_given(const Invocation *invocation, const char *name);
/* The last value given; empty if none. */
Str option_value(const Invocation *invocation, const char *name);
StrList option_values(const Invocation *invocation, const char *name);
/* These leave their output alone if the option is absent. */
bool option_number(const Invocation *invocation, const char *name, int64_t *number, Error *error);
bool option_duration(const Invocation *invocation, const char *name, int64_t *duration_ms,
                     Error *error);
/* A date, a timestamp, or a duration before now. */
bool option_time(const Invocation *invocation, const char *name, int64_t *time_ms, Error *error);

/* Print "hooktally: ..." on stderr, made safe for a terminal, and return EXIT_TROUBLE. */
int trouble(const Error *error);
int trouble_saying(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
