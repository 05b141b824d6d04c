/* Aligned rows that fit the terminal.
 *
 *     static const Column columns[] = {{"RULE"}, {"CALLS", .right = true}, {"WHY", .least = 12}};
 *     Table table = table_new(arena, columns, COUNT_OF(columns));
 *     table_cell(&table, STYLE_BAD, rule); ...    one cell after another, row after row
 *     table_print(&table);
 *
 * Cells are made safe and put on one line here. A column that is empty in every row is left out.
 * On a narrow terminal, columns first shrink to their `least`, then the `spare` ones go. */
#ifndef CLI_TERMINAL_TABLE_H
#define CLI_TERMINAL_TABLE_H

#include "cli/terminal/terminal.h"

enum { TABLE_MOST_COLUMNS = 16 };

typedef struct {
    const char *title; /* with no titles at all, there is no heading */
    size_t least;      /* the width it may be cut to; 0 for a column that is kept whole */
    size_t most;       /* it is cut to this however much room there is; 0 for no limit */
    int spare;         /* under TABLE_MOST_COLUMNS: the highest goes first; 0 stays */
    bool right;        /* aligned to the right */
    bool keep_end;     /* cut from the front, as a path is */
} Column;

typedef struct {
    Str text;
    Style style;
    uint32_t width;
} Cell;

typedef struct {
    Arena *arena;
    const Column *columns;
    size_t column_count;
    size_t indent;
    LIST(Cell) cells;
} Table;

Table table_new(Arena *arena, const Column *columns, size_t column_count);
void table_cell(Table *table, Style style, Str text);
/* A number with its thousands marked; zero is left blank. */
void table_count(Table *table, Style style, int64_t count);
/* Prints nothing if there are no rows. */
void table_print(const Table *table);

#endif
