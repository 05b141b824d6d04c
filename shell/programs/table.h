/* The table of programs, table.yaml, as the build compiles it.
 *
 * Each key of a row is a member of ProgramRow, and each word is a constant below: `options-first`
 * under `marks` is MARK_OPTIONS_FIRST. So the compiler refuses a misspelling, at its line of the
 * YAML. The table holds no pointers, which a hook would have to relocate at every start. */
#ifndef SHELL_PROGRAMS_TABLE_H
#define SHELL_PROGRAMS_TABLE_H

#include "base/text/str.h"

/* `kind` picks the function of run.h that follows the command. */
typedef enum {
    PROGRAM_PLAIN,   /* none: the row is there so that the options are read rightly */
    PROGRAM_UNKNOWN, /* read as a program without a row is */
    PROGRAM_ARCHIVE,
    PROGRAM_BUILTIN,
    PROGRAM_CONTAINER,
    PROGRAM_COPY,
    PROGRAM_DATABASE,
    PROGRAM_EACH,
    PROGRAM_FETCH,
    PROGRAM_FILES,
    PROGRAM_FIND,
    PROGRAM_GIT,
    PROGRAM_INTERPRETER,
    PROGRAM_MAKE,
    PROGRAM_PACKAGE,
    PROGRAM_SHELL,
    PROGRAM_TEXT,
    PROGRAM_WRAPPER
} ProgramKind;

/* What an option's value, or an operand, is. */
typedef enum {
    ARG_FLAG,  /* an option with no value */
    ARG_VALUE, /* nothing to us */
    /* A path, and what becomes of it. */
    ARG_READ,
    ARG_LISTED,
    ARG_LOADED,
    ARG_UPLOADED,
    ARG_WRITTEN,
    ARG_APPENDED,
    ARG_EMPTIED,
    ARG_MODE,
    ARG_DELETED,
    ARG_MOVED,
    ARG_FOLDER,     /* the folder to work in */
    ARG_SHELL,      /* shell text */
    ARG_HELPER,     /* shell text that it runs on the side */
    ARG_SCRIPT,     /* a file of code */
    ARG_CODE,       /* code in the program's language */
    ARG_LAST_CODE,  /* the same, and no option follows it */
    ARG_PATTERN,    /* what the first operand would otherwise be */
    ARG_OPERAND,    /* the same, but the option has no value */
    ARG_TWO_VALUES, /* a name and a value */
    ARG_ATTACHED    /* optional, and in the option's own word */
} WordKind;

/* How the program reads its words. */
typedef enum {
    MARK_SUBCOMMANDS,   /* it has rows for subcommands, under the name in `as` if there is one */
    MARK_OPTIONS_APART, /* its options stand before the subcommand; the row "NAME *" is for any */
    MARK_OPTIONS_FIRST, /* options end at the first operand after the `own` ones */
    MARK_NO_OPTIONS,
    MARK_SINGLE_DASH,  /* -name is one option */
    MARK_PLUS_OPTIONS, /* +x is an option too */
    MARK_ABBREVIATES,  /* a long option may be cut short */
    MARK_LAUNCHED,     /* it may be run through an interpreter or a package manager */
    MARK_HELP,         /* a first operand `help` asks for help */
    MARK_BARE_READS,   /* `changes` holds only where there is no operand */
    /* files */
    MARK_RECURSIVE,
    MARK_PRINTS_NAMES, /* it prints the names in its folders */
    MARK_PASSES_ON,    /* it prints lines of its input: */
    MARK_UNCHANGED,    /* all, as they are */
    MARK_SELECTS,      /* those that match */
    MARK_REWRITES,     /* changed, so that a name is no longer one */
    MARK_DECODES,      /* what it prints cannot be told from its input */
    /* copy and fetch */
    MARK_MOVES,
    MARK_LINKS,
    MARK_NETWORK, /* host:path is on another machine */
    MARK_SYNCS,   /* a source that ends in "/" means what is in it */
    MARK_SAVES,   /* it writes a file unless told otherwise */
    /* wrapper, container, each and package. The command is the operands after the `own` ones, or:
     */
    MARK_AFTER_DASHES,  /* what follows "--" */
    MARK_AFTER_OPTION,  /* the `last-code` option's value and what follows */
    MARK_ITSELF,        /* the subcommand and what follows */
    MARK_ASSIGNS,       /* NAME=VALUE may come before the command */
    MARK_JOINS,         /* the words are joined and given to a shell */
    MARK_ONE_TEXT,      /* a lone word is given to a shell */
    MARK_LOGIN,         /* with no command, a shell reads the input */
    MARK_TYPES_KEYS,    /* the words run only if Enter follows */
    MARK_RUNS_BINARIES, /* it runs a `launched` program; any other word is a task */
    MARK_SAME_SHELL,
    MARK_ELEVATED,
    MARK_REMOTE,
    MARK_NEW_CONTAINER,
    /* interpreter */
    MARK_CODE_FIRST, /* the first operand is code, and the others are files of data */
    MARK_TASKS,      /* a name with no dot is a task of package.json */
    /* database */
    MARK_DATABASE_FIRST, /* the first operand names the database */
    MARK_FILE_FIRST,     /* which is a file */
    MARK_STATEMENTS,     /* the other operands are statements */
    MARK_LINES,          /* the operands are one statement, as is each line of input */
    MARK_NO_INPUT,
    MARK_MYSQL,
    MARK_JAVASCRIPT,
    MARK_COUNT
} ProgramMark;
_Static_assert(MARK_COUNT <= 64, "ProgramRow.marks has no bit left");

/* What the program is for, as provenance and claims ask. A subcommand has its program's too. */
typedef enum {
    ROLE_SILENT,      /* it prints nothing */
    ROLE_SPEAKS,      /* it prints only what it is told to */
    ROLE_SHOWS,       /* it prints what is in its files or its input */
    ROLE_SEARCHES,    /* it prints the lines of files that match */
    ROLE_ENVIRONMENT, /* with no operand, it prints the environment */
    ROLE_LISTS,       /* it prints paths */
    ROLE_PATTERNS,    /* a word that looks like a path may be a pattern, code or an address */
    ROLE_CREATES,     /* it makes the paths that it is given */
    ROLE_FETCHES,     /* what it prints is from the network */
    ROLE_SENDS,       /* it always sends to an address */
    ROLE_DETACHES,    /* what it starts may outlive the call */
    ROLE_TESTS,
    ROLE_CHECKS,   /* it lints, formats or installs, and runs no tests */
    ROLE_LAUNCHER, /* its first operand is a task or another program */
    PROGRAM_ROLE_COUNT
} ProgramRole;
_Static_assert(PROGRAM_ROLE_COUNT <= 16, "ProgramRow.roles has no bit left");

/* Which local files the program itself can change, besides those of the commands that it is seen to
 * run. It is taken to be the usual program of that name, as the user configured it. */
typedef enum {
    CHANGES_ANYTHING,
    CHANGES_NAMED,  /* the paths that we record, if it has no option but those in its row */
    CHANGES_NOTHING /* none, whatever its words are */
} ProgramChanges;

/* A position in `program_text`; 0 is the empty string. */
typedef uint16_t TextAt;

typedef struct {
    uint64_t marks;
    uint16_t roles;
    uint8_t kind, changes;
    uint8_t own;         /* how many operands come before the command that it runs */
    uint8_t operands[3]; /* the WordKind of each; the last one stands for all that follow */
    uint16_t first_option, option_count;
    TextAt as, language;
    TextAt unless;             /* options with which `changes` does not hold */
    TextAt installs, looks_up; /* the subcommands that take names of packages */
} ProgramRow;

typedef struct {
    TextAt spelling, name;
    uint8_t takes; /* an WordKind */
} ProgramOption;

typedef struct {
    TextAt name;
    uint16_t row;
} ProgramName;

extern const char program_text[];
extern const ProgramRow program_rows[];
extern const ProgramOption program_options[];
extern const ProgramName program_names[]; /* sorted */
extern const size_t program_name_count;

/* The row of every program that the table lacks. */
extern const ProgramRow no_row;

/* `name` is a program, or a program and its subcommands with spaces between. Never NULL. */
const ProgramRow *row_find(Str name);
/* The same, but python3.12 has the row of python, and mkfs.ext4 that of mkfs. */
const ProgramRow *row_of_program(Str program);
/* The option that is spelled so, or with `abbreviated` the first that starts so; else NULL. */
const ProgramOption *row_option(const ProgramRow *row, Str spelling, bool abbreviated);

static inline const char *row_text(TextAt at)
{
    return program_text + at;
}
static inline bool row_has(const ProgramRow *row, ProgramMark mark)
{
    return row->marks >> mark & 1;
}
static inline bool program_is(Str program, ProgramRole role)
{
    return row_of_program(program)->roles >> role & 1;
}

#endif
