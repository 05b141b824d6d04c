/* embed TABLE: prints the C file behind shell/programs/table.h. A mistake fails the build. */
#include <stdio.h>
#include <yaml.h>

#include "base/error.h"
#include "base/map.h"
#include "base/text/buf.h"

typedef struct {
    Arena *arena;
    const char *file;
    yaml_document_t document;
    Buf text, options;
    Map positions; /* in `text` */
    Map rows;      /* by name */
    int64_t option_count;
} Table;

static void require(Table *table, bool holds, const yaml_node_t *node, const char *problem)
{
    if (!holds)
        fatal(arena_format(table->arena, "%s:%zu: %s", table->file, node->start_mark.line + 1,
                           problem)
                  .ptr);
}

static Str scalar(Table *table, int id)
{
    const yaml_node_t *node = yaml_document_get_node(&table->document, id);
    require(table, node->type == YAML_SCALAR_NODE, node, "expected words");
    return (Str){(const char *)node->data.scalar.value, node->data.scalar.length};
}

static const yaml_node_t *mapping(Table *table, int id)
{
    const yaml_node_t *node = yaml_document_get_node(&table->document, id);
    require(table, node->type == YAML_MAPPING_NODE, node, "expected keys and values");
    return node;
}

#define EACH_PAIR(pair, node)                                                                      \
    for (const yaml_node_pair_t *(pair) = (node)->data.mapping.pairs.start;                        \
         (pair) < (node)->data.mapping.pairs.top; (pair)++)

static int text_at(Table *table, Str text)
{
    MapEntry *entry = map_put(&table->positions, text);
    if (entry->number == 0) {
        entry->number = (int64_t)table->text.len;
        buf_format(&table->text, "%.*s%c", STR_ARG(text), '\0');
    }
    return (int)entry->number;
}

/* `looks-up` is looks_up in C, or LOOKS_UP. */
static const char *in_c(Table *table, Str word, bool capitals)
{
    Buf out = buf_new(table->arena);
    for (const char *c = word.ptr; c < word.ptr + word.len; c++)
        buf_add_char(&out, (char)(*c == '-'                  ? '_'
                                  : capitals && is_lower(*c) ? *c - 'a' + 'A'
                                                             : *c));
    return buf_str(&out).ptr;
}

static void print_options(Table *table, const yaml_node_t *options)
{
    int64_t first = table->option_count;
    EACH_PAIR(pair, options)
    {
        for (Str list = scalar(table, pair->value), option; str_next(&list, ' ', &option);) {
            int name = text_at(table, str_skip(option, str_find_last_char(option, '|') + 1));
            for (Str spelling; str_next(&option, '|', &spelling); table->option_count++)
                buf_format(&table->options, "#line %zu\n{%d, %d, ARG_%s},\n",
                           options->start_mark.line + 1, text_at(table, spelling), name,
                           in_c(table, scalar(table, pair->key), true));
        }
    }
    printf(".first_option = %d, .option_count = %d, ", (int)first,
           (int)(table->option_count - first));
}

static void print_member(Table *table, Str key, Str value)
{
    printf(".%s = ", in_c(table, key, false));
    if (str_in(key, "kind changes")) {
        printf("%s_%s", str_is(key, "kind") ? "PROGRAM" : "CHANGES", in_c(table, value, true));
    } else if (str_in(key, "marks roles")) {
        for (Str word; str_next(&value, ' ', &word);)
            printf("1ULL << %s_%s | ", in_c(table, str_take(key, 4), true),
                   in_c(table, word, true));
        printf("0");
    } else if (str_is(key, "operands")) {
        printf("{");
        for (Str word; str_next(&value, ' ', &word);)
            printf("ARG_%s, ", in_c(table, word, true));
        printf("}");
    } else if (str_is(key, "own")) {
        printf("%.*s", STR_ARG(value));
    } else {
        printf("%d", text_at(table, value));
    }
    printf(", ");
}

static void print_rows(Table *table, const yaml_node_t *rows)
{
    puts("const ProgramRow program_rows[] = {");
    EACH_PAIR(entry, rows)
    {
        const yaml_node_t *row = mapping(table, entry->value);
        for (Str names = scalar(table, entry->key), name; str_next(&names, ',', &name);) {
            require(table, !map_find(&table->rows, str_trim(name)), row, "a name has two rows");
            map_put(&table->rows, str_trim(name))->number = entry - rows->data.mapping.pairs.start;
        }
        printf("#line %zu \"%s\"\n{", row->start_mark.line + 1, table->file);
        EACH_PAIR(pair, row)
        {
            if (str_is(scalar(table, pair->key), "options"))
                print_options(table, mapping(table, pair->value));
            else
                print_member(table, scalar(table, pair->key), scalar(table, pair->value));
        }
        puts(row->data.mapping.pairs.top > row->data.mapping.pairs.start ? "}," : "0},");
    }
    puts("};");
}

static void print_names(Table *table)
{
    StrList names = {0};
    for (size_t i = 0; i < table->rows.entries.count; i++)
        str_list_add(table->arena, &names, table->rows.entries.items[i].key);
    str_list_sort(&names);
    printf("const size_t program_name_count = %zu;\nconst ProgramName program_names[] = {\n",
           names.count);
    for (size_t i = 0; i < names.count; i++)
        printf("{%d, %d},\n", text_at(table, names.items[i]),
               (int)map_find(&table->rows, names.items[i])->number);
    puts("};");
}

int main(int count, char **arguments)
{
    Arena arena = {0};
    Table table = {.arena = &arena,
                   .file = arguments[count - 1],
                   .text = buf_new(&arena),
                   .options = buf_new(&arena),
                   .positions = map_new(&arena),
                   .rows = map_new(&arena)};
    yaml_parser_t parser;
    FILE *file = fopen(table.file, "r");
    if (!file || !yaml_parser_initialize(&parser))
        fatal("cannot read the table of programs");
    yaml_parser_set_input_file(&parser, file);
    if (!yaml_parser_load(&parser, &table.document))
        fatal(arena_format(&arena, "%s:%zu: %s", table.file, parser.problem_mark.line + 1,
                           parser.problem)
                  .ptr);
    buf_add_char(&table.text, '\0');
    puts("#include \"shell/programs/table.h\"");
    print_rows(&table, mapping(&table, 1));
    print_names(&table);
    printf("const ProgramOption program_options[] = {\n%s};\n", buf_str(&table.options).ptr);
    printf("const char program_text[] = {");
    for (size_t i = 0; i < table.text.len; i++)
        printf("%d,", table.text.ptr[i]);
    puts("};\n_Static_assert(sizeof program_text <= UINT16_MAX, \"TextAt is too narrow\");");
    yaml_document_delete(&table.document);
    yaml_parser_delete(&parser);
    arena_free(&arena);
    return (fclose(file) | fflush(stdout)) != 0;
}
