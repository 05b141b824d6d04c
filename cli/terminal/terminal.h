/* Standard output as a person sees it: colour, width, a pager, and questions.
 *
 * Print with stdio. Unless a function says otherwise, pass what an agent wrote through
 * base/text/text.h first. Tables are in cli/terminal/table.h, numbers and times in
 * cli/terminal/words.h, progress in cli/terminal/progress.h.
 */
#ifndef CLI_TERMINAL_TERMINAL_H
#define CLI_TERMINAL_TERMINAL_H

#include "base/text/buf.h"
#include "cli/verb.h"

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_NAME, /* an id, or a command to type */
    STYLE_GOOD,
    STYLE_FLAG,
    STYLE_HELD,
    STYLE_BAD
} Style;

/* `text` in colour if the output is a terminal that wants it (NO_COLOR, TERM=dumb), else as it is.
 * NUL-terminated. */
const char *styled(Arena *arena, Style style, Str text);
void buf_add_styled(Buf *out, Style style, Str text);
void print_styled(Style style, const char *format, ...) PRINTF_LIKE(2, 3);
/* For "pass", "flag", "review" and "deny". */
Style style_of_decision(Str decision);

/* $COLUMNS, else the terminal's width, else TERMINAL_UNBOUNDED: a pipe gets whole lines. */
enum { TERMINAL_UNBOUNDED = 1 << 20 };
size_t terminal_width(void);

/* Prints any text safely, as lines that fit the terminal and start at column `indent`. */
void print_wrapped(int indent, Style style, Str text);
/* The same after a label, with the cursor at that column already. */
void print_hanging(int indent, Style style, Str text);

/* Prints one line of JSON. On a terminal, characters that could act on it are spelled out. */
void print_json_line(Str json);

/* On a terminal, sends all further output through $HOOKTALLY_PAGER, $PAGER or less, as git does,
 * and waits for it at exit. Call it before printing, and never before asking a question. */
void terminal_page(void);
/* Once the reader has gone, as after `| head`, the process ends at once, silently, with `status`.
 * Without this it dies of SIGPIPE. */
void terminal_on_closed_pipe(int status);

/* Asks `question` (no "[y/N]") unless --yes was given. It fails if the answer is no or standard
 * input is no terminal: `if (!terminal_confirm(invocation, question, &error)) return
 * trouble(&error);` */
bool terminal_confirm(const Invocation *invocation, Str question, Error *error);

#endif
