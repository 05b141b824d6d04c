/* The syntax tree of shell text: POSIX sh, and the bash and zsh forms that agents write.
 *
 * Siblings are linked by `next`, so only real nesting makes the tree deep. It borrows the text. */
#ifndef SHELL_SYNTAX_TREE_H
#define SHELL_SYNTAX_TREE_H

#include "base/arena.h"

enum { SHELL_MAX_DEPTH = 64, SHELL_MAX_BYTES = 16 << 20, SHELL_MAX_PIECES = 2000000 };

typedef struct Node Node;
typedef struct WordNode WordNode;

typedef enum {
    PART_TEXT,
    PART_PARAMETER,  /* `text` is the name; `words` is what follows `operation` */
    PART_COMMAND,    /* $( ) or ` `: `body` */
    PART_PROCESS,    /* <( ) or >( ): `body` */
    PART_ARITHMETIC, /* `words` may hold substitutions */
    PART_ARRAY,      /* the ( ) of an assignment: `words` */
    PART_BROKEN      /* `text`, which a shell parses only when it runs, has a syntax error */
} PartKind;

typedef struct WordPart {
    struct WordPart *next;
    PartKind kind;
    bool quoted;
    Str text;
    Str source;
    Str subscript, operation;
    WordNode *words;
    Node *body;
} WordPart;

struct WordNode {
    WordNode *next;
    WordPart *parts;
    Str source;
};

typedef enum {
    REDIRECT_READ,
    REDIRECT_WRITE,
    REDIRECT_APPEND,
    REDIRECT_COPY, /* 2>&1 */
    REDIRECT_TEXT  /* a here-document or here-string: `target` is the text */
} RedirectKind;

typedef struct Redirect {
    struct Redirect *next;
    RedirectKind kind;
    bool standard; /* of standard input or output */
    WordNode *target;
} Redirect;

typedef enum {
    NODE_SIMPLE,   /* `assignments`, `words` */
    NODE_LIST,     /* `children`, in order */
    NODE_PIPELINE, /* `children` */
    NODE_SUBSHELL, /* one child */
    NODE_CHOICE,   /* if or case: `words` are expanded, and any of `children` may run */
    NODE_WHILE,    /* `children`: the condition, then the body */
    NODE_FOR,      /* `name` takes each of `words`; one child */
    NODE_FUNCTION, /* `name`; one child */
    NODE_TEST      /* [[ ]] or (( )): `words` */
} NodeKind;

/* How a list's child is joined to the one before. */
typedef enum { JOINT_ALWAYS, JOINT_AND, JOINT_OR } Joint;

struct Node {
    Node *next;
    NodeKind kind;
    Joint joint;
    bool background;
    bool braced;
    bool over_arguments; /* a `for` without `in` */
    Str name;
    WordNode *assignments, *words;
    Redirect *redirects;
    Node *children;
};

typedef struct {
    Node *root;      /* a list of the whole lines before any error; never NULL */
    Str problem;     /* empty if all of the text parsed */
    Str rest;        /* from the line with the problem on */
    bool past_limit; /* the problem is one of our limits, not the text's syntax */
} Tree;

/* `depth` is how deeply the text is nested already. */
Tree tree_parse(Arena *arena, Str text, int depth);

static inline bool is_name_char(char c)
{
    return is_alnum(c) || c == '_';
}
/* The length of the variable name that starts `text`. */
size_t tree_name_length(Str text);
/* The length of the NAME=, NAME+= or NAME[i]= that starts `text`; 0 if there is none. */
size_t tree_assignment_length(Str text);
/* Reads the backslash escapes of $'...', printf and most languages. */
Str tree_unescape(Arena *arena, Str text);

#endif
