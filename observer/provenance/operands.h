/* The paths, URLs, commits and packages that a shell call names, and what its output can prove. */
#ifndef OBSERVER_PROVENANCE_OPERANDS_H
#define OBSERVER_PROVENANCE_OPERANDS_H

#include "hosts/arguments.h"
#include "shell/effects.h"

typedef enum {
    OPERAND_PATH,
    OPERAND_URL,
    OPERAND_COMMIT,
    OPERAND_PACKAGE,
    OPERAND_TYPES
} OperandType;

typedef struct {
    OperandType type;
    Str text; /* a path is absolute; a package has no version */
    Str written;
    ArgumentUse use;
    bool creates;
} Operand;

typedef LIST(Operand) Operands;

/* Each once. What only run time knows is left out, as are the working folder and devices. */
Operands operands_of(const World *world, const Effects *effects);
/* What writing or deleting there means. */
ArgumentUse path_effect_use(const PathEffect *effect);

/* The packages that a command installs, runs or looks up in a registry. */
void operands_add_packages(Arena *arena, const Command *command, Operands *operands);

/* Of git's or gh's words, the position of the first that is no option; past the end if none. */
size_t command_verb_at(const Command *command);
/* Empty past the end. */
Str command_word(const Command *command, size_t position);
/* Whether any word, up to an "=", is one of the space-separated `words`. */
bool command_has(const Command *command, const char *words);

#endif
