#include "shell/programs/table.h"

#include <stdlib.h>

const ProgramRow no_row = {.kind = PROGRAM_UNKNOWN};

static int compare_name(const void *wanted, const void *entry)
{
    return str_compare(*(const Str *)wanted,
                       str_from(row_text(((const ProgramName *)entry)->name)));
}

const ProgramRow *row_find(Str name)
{
    const ProgramName *found =
        bsearch(&name, program_names, program_name_count, sizeof *found, compare_name);
    return found ? &program_rows[found->row] : &no_row;
}

const ProgramRow *row_of_program(Str program)
{
    const ProgramRow *row = row_find(program);
    Str family = program;
    while (family.len > 0 &&
           (is_digit(family.ptr[family.len - 1]) || family.ptr[family.len - 1] == '.'))
        family.len--;
    if (str_starts(program, STR("mkfs.")) || str_starts(program, STR("newfs_")))
        family = STR("mkfs");
    return row == &no_row && family.len < program.len ? row_find(family) : row;
}

const ProgramOption *row_option(const ProgramRow *row, Str spelling, bool abbreviated)
{
    const ProgramOption *option = &program_options[row->first_option];
    for (size_t i = 0; i < row->option_count; i++, option++) {
        Str known = str_from(row_text(option->spelling));
        if (abbreviated ? str_starts(known, spelling) : str_eq(known, spelling))
            return option;
    }
    return NULL;
}
