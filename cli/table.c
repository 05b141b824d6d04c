#include "cli/table.h"

#include <stdio.h>

#include "base/text.h"
#include "cli/columns.h"
#include "cli/words.h"

enum { GAP = 2, CELL_LIMIT = 2000 };

/* A width of 0 hides the column. */
typedef struct {
    size_t of[TABLE_MOST_COLUMNS];
} Widths;

Table table_new(Arena *arena, const Column *columns, size_t column_count)
{
    if (column_count == 0 || column_count > TABLE_MOST_COLUMNS)
        fatal("a table has too few or too many columns");
    return (Table){.arena = arena, .columns = columns, .column_count = column_count};
}

void table_cell(Table *table, Style style, Str text)
{
    Cell cell = {text.len ? text_line(table->arena, text, CELL_LIMIT) : text, style};
    *LIST_PUSH(table->arena, &table->cells) = cell;
}

void table_count(Table *table, Style style, int64_t count)
{
    table_cell(table, style, count ? words_number(table->arena, count) : STR(""));
}

static Widths natural_widths(const Table *table)
{
    Widths widths = {0};
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t *width = &widths.of[i % table->column_count];
        size_t needed = columns_of(table->cells.items[i].text);
        *width = needed > *width ? needed : *width;
    }
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        size_t title = columns_of(str_from(column->title));
        if (widths.of[i] && widths.of[i] < title)
            widths.of[i] = title;
        if (column->most && widths.of[i] > column->most)
            widths.of[i] = column->most;
    }
    return widths;
}

static size_t row_width(const Table *table, const Widths *widths)
{
    size_t total = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (widths->of[i])
            total += widths->of[i] + (total ? GAP : 0);
    return table->indent + total;
}

/* Narrows whichever column is furthest above its floor, until the row fits. */
static bool shrink(const Table *table, Widths *widths, size_t room, bool any_column)
{
    while (row_width(table, widths) > room) {
        size_t widest = 0, most_slack = 0;
        for (size_t i = 0; i < table->column_count; i++) {
            size_t floor = any_column ? 1 : table->columns[i].least;
            if (floor && widths->of[i] > floor + most_slack) {
                most_slack = widths->of[i] - floor;
                widest = i;
            }
        }
        if (most_slack == 0)
            return false;
        widths->of[widest]--;
    }
    return true;
}

static bool can_fit(const Table *table, Widths widths, size_t room)
{
    return shrink(table, &widths, room, false);
}

/* Spare columns are let in, the least spare first, as long as they can be made to fit. */
static Widths fitted_widths(const Table *table, size_t room)
{
    Widths natural = natural_widths(table), widths = {0};
    for (int spare = 0; spare < TABLE_MOST_COLUMNS; spare++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (table->columns[i].spare != spare)
                continue;
            widths.of[i] = natural.of[i];
            if (spare && !can_fit(table, widths, room))
                widths.of[i] = 0;
        }
    }
    if (!shrink(table, &widths, room, false))
        shrink(table, &widths, room, true);
    return widths;
}

static void print_row(const Table *table, const Widths *widths, const Cell *cells, Arena *scratch)
{
    /* Spaces wait for the next text, so that no line ends in them. */
    size_t spaces = table->indent;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (widths->of[i] == 0)
            continue;
        Str text = column->keep_end ? columns_fit_end(scratch, cells[i].text, widths->of[i])
                                    : columns_fit(scratch, cells[i].text, widths->of[i]);
        size_t padding = widths->of[i] - columns_of(text);
        spaces += column->right ? padding : 0;
        if (text.len) {
            printf("%*s", (int)spaces, "");
            print_styled(cells[i].style, "%s", text.ptr);
            spaces = 0;
        }
        spaces += GAP + (column->right ? 0 : padding);
    }
    putchar('\n');
    arena_reset(scratch);
}

void table_print(const Table *table)
{
    Widths widths = fitted_widths(table, terminal_width());
    Arena scratch = {0};
    Cell heading[TABLE_MOST_COLUMNS] = {0};
    bool titled = false;
    for (size_t i = 0; i < table->column_count; i++) {
        heading[i] = (Cell){str_from(table->columns[i].title), STYLE_DIM};
        titled = titled || heading[i].text.len > 0;
    }
    if (titled && table->cells.count)
        print_row(table, &widths, heading, &scratch);
    for (size_t i = 0; i + table->column_count <= table->cells.count; i += table->column_count)
        print_row(table, &widths, &table->cells.items[i], &scratch);
    arena_free(&scratch);
}
