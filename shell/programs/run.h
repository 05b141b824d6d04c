/* One simple command, read as its program would read it.
 *
 * table.yaml holds a row for each program that we know: its kind, and how it takes its arguments.
 * run.c reads the words by that row and hands a Run to the kind's function, which records the
 * paths that it touches, follows what it runs, and says what it prints. */
#ifndef SHELL_PROGRAMS_RUN_H
#define SHELL_PROGRAMS_RUN_H

#include "shell/walk/walk.h"

typedef struct {
    Str name; /* with its dashes; the last spelling in the row, if it is there */
    WordKind takes;
    bool listed; /* in the row */
    bool has_value;
    ShellField value;
} RunOption;

typedef struct {
    ShellWalk *walk;
    Arena *arena;
    int command; /* its position among the effects' commands */
    Str program;
    const ProgramRow *row;
    FieldList words;
    LIST(RunOption) options;
    FieldList subcommands;
    FieldList operands;   /* after the subcommands */
    size_t before_dashes; /* how many operands came before "--"; STR_NOT_FOUND if there is none */
    PipeFlow input, output;
} Run;

/* options.c */
void run_read_words(Run *run);
Str run_canonical(const Run *run);
/* The last option that has one of the space-separated names; NULL if there is none. */
const RunOption *run_option(const Run *run, const char *names);
const RunOption *run_option_taking(const Run *run, WordKind kind);

/* run.c */
/* Valid until the next command is recorded. */
Command *run_command(const Run *run);
void run_mark(const Run *run, Traits traits);
bool run_rehearses(const Run *run);
void run_mark_path(const Run *run, ShellField path);
/* Records a path, unless the command only rehearses. */
void run_touch(const Run *run, ShellField path, Access access, Traits traits);
/* The same by the table's word for it, such as ARG_READ. Other kinds are no paths. */
void run_touch_as(const Run *run, ShellField path, WordKind kind, Traits traits);
void run_print(Run *run, ShellField text);
/* Prints the path at which a program is found, of which only the name is known. */
void run_print_found(Run *run, ShellField program);
/* Adds to the listing that it prints. */
void run_list(Run *run, ShellField pattern);
/* Follows a command that it runs, in the present scope. */
PipeFlow run_nested(const Run *run, FieldList words, PipeFlow input);
/* Notes where text that it executes comes from. */
void run_note_source(const Run *run, ShellField text);

/* unknown.c */
/* /usr/bin/rm, rm.exe, zsh's =rm and npx's rimraf@5 all name a program by its plain name. */
Str program_name(Arena *arena, ShellField word);
void run_unknown(Run *run);

/* reach.c: called once the command has been followed. */
void run_note_reach(const Run *run);

/* secrets.c: likewise. The command's own paths start at `first_path`. */
void run_follow_secrets(Run *run, size_t first_path);

/* shells.c */
/* Follows text in a new shell. `arguments` starts with $0, or is empty. */
PipeFlow run_in_shell(const Run *run, ShellField text, FieldList arguments, PipeFlow input);
/* Follows the shell text after any of the space-separated `prefixes`, such as "ProxyCommand=", in
 * `setting`, or in the value of each option that has one of the `names`. */
void run_follow_setting(const Run *run, ShellField setting, const char *prefixes);
void run_follow_options(const Run *run, const char *names, const char *prefixes);
/* The text of a script file that it runs; "-" is its input. */
ShellField run_script_text(const Run *run, ShellField path);
/* The same, without recording that it is read. */
ShellField run_read_script(const Run *run, ShellField path);
/* Looks into a program that is given by its path. */
void run_script_file(Run *run);

/* each.c */
/* The spelling of the items that xargs reads, where they are not known. */
#define UNKNOWN_INPUT "$INPUT"
/* `words` with `item` in place of each `marker`. */
FieldList run_fill_in(const Run *run, FieldList words, Str marker, ShellField item);
/* code.c: follows the files and commands named in a program of another language. */
void run_code(Run *run, Str language, ShellField text, FieldList arguments);
/* databases.c: adds to the command's `script`. */
void run_add_statements(const Run *run, Str text);

/* The same for the SQL that a program which is no database client has in its words. */
void run_find_statements(const Run *run);

/* The kinds. */
void run_builtin(Run *run);
void run_text(Run *run);
void run_wrapper(Run *run);
void run_container(Run *run);
void run_each(Run *run);
void run_shell(Run *run);
void run_interpreter(Run *run);
void run_package(Run *run);
void run_make(Run *run);
void run_files(Run *run);
void run_copy(Run *run);
void run_archive(Run *run);
void run_find(Run *run);
void run_fetch(Run *run);
void run_git(Run *run);
void run_database(Run *run);

#endif
