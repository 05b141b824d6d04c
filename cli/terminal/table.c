#include "cli/terminal/table.h"

#include <stdio.h>
#include <string.h>

#include "base/text/text.h"
#include "cli/terminal/columns.h"
#include "cli/terminal/words.h"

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

/* Whether text_line() would leave it as it is. Most cells are, and a table may have 100,000. */
static bool is_plain_line(Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        bool is_gap = c == ' ' && i > 0 && i + 1 < text.len && text.ptr[i + 1] != ' ';
        if (!is_gap && (c <= ' ' || c > '~'))
            return false;
    }
    return text.len <= CELL_LIMIT;
}

void table_cell(Table *table, Style style, Str text)
{
    if (text.len)
        text = is_plain_line(text) ? arena_copy(table->arena, text)
                                   : text_line(table->arena, text, CELL_LIMIT);
    *LIST_PUSH(table->arena, &table->cells) = (Cell){text, style, (uint32_t)columns_of(text)};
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
        size_t needed = table->cells.items[i].width;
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

static Cell fitted_cell(Arena *scratch, const Column *column, Cell cell, size_t width)
{
    if (cell.width > width) {
        cell.text = column->keep_end ? columns_fit_end(scratch, cell.text, width)
                                     : columns_fit(scratch, cell.text, width);
        cell.width = (uint32_t)columns_of(cell.text);
    }
    return cell;
}

static void print_row(const Table *table, const Widths *widths, const Cell *cells, Arena *scratch)
{
    Buf line = buf_new(scratch);
    /* Spaces wait for the next text, so that no line ends in them. */
    size_t spaces = table->indent;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (widths->of[i] == 0)
            continue;
        Cell cell = fitted_cell(scratch, column, cells[i], widths->of[i]);
        size_t padding = widths->of[i] - cell.width;
        spaces += column->right ? padding : 0;
        if (cell.text.len) {
            memset(buf_reserve(&line, spaces), ' ', spaces);
            line.len += spaces;
            buf_add_styled(&line, cell.style, cell.text);
            spaces = 0;
        }
        spaces += GAP + (column->right ? 0 : padding);
    }
    puts(buf_str(&line).ptr);
    arena_reset(scratch);
}

void table_print(const Table *table)
{
    Widths widths = fitted_widths(table, terminal_width());
    Arena scratch = {0};
    Cell heading[TABLE_MOST_COLUMNS] = {0};
    bool titled = false;
    for (size_t i = 0; i < table->column_count; i++) {
        Str title = str_from(table->columns[i].title);
        heading[i] = (Cell){title, STYLE_DIM, (uint32_t)columns_of(title)};
        titled = titled || heading[i].text.len > 0;
    }
    if (titled && table->cells.count)
        print_row(table, &widths, heading, &scratch);
    for (size_t i = 0; i + table->column_count <= table->cells.count; i += table->column_count)
        print_row(table, &widths, &table->cells.items[i], &scratch);
    arena_free(&scratch);
}
