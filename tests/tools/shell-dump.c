/* Shows the shell parser's work, for the differential test. Reads {"command": ...} lines and
 * prints for each whether it parsed and the words of every simple command in its tree. */
#include <stdio.h>
#include <unistd.h>

#include "base/json/json_write.h"
#include "base/system/lines.h"
#include "shell/syntax/tree.h"

static void dump_nodes(Buf *out, const Node *node);

static void dump_words(Buf *out, const WordNode *word)
{
    for (; word; word = word->next) {
        for (const WordPart *part = word->parts; part; part = part->next) {
            dump_words(out, part->words);
            dump_nodes(out, part->body);
        }
    }
}

static void dump_nodes(Buf *out, const Node *node)
{
    for (; node; node = node->next) {
        if (node->kind == NODE_SIMPLE && node->words) {
            json_open_array(out, NULL);
            for (const WordNode *word = node->words; word; word = word->next)
                json_put_str(out, NULL, word->source);
            json_close_array(out);
        }
        dump_words(out, node->assignments);
        dump_words(out, node->words);
        for (const Redirect *redirect = node->redirects; redirect; redirect = redirect->next)
            dump_words(out, redirect->target);
        dump_nodes(out, node->children);
    }
}

int main(void)
{
    Arena arena = {0};
    LineReader reader = lines_open_stream(STDIN_FILENO, SHELL_MAX_BYTES);
    Json row;
    for (Line line; lines_next(&reader, &line) && json_parse(line.text, &row, NULL);
         arena_reset(&arena)) {
        Tree tree = tree_parse(&arena, json_get_string(&arena, row, "command"), 0);
        Buf out = buf_new(&arena);
        json_open_object(&out, NULL);
        json_put_str(&out, "problem", tree.problem);
        json_open_array(&out, "commands");
        dump_nodes(&out, tree.root);
        json_close_array(&out);
        json_close_object(&out);
        puts(buf_str(&out).ptr);
    }
    lines_close(&reader);
    arena_free(&arena);
    return 0;
}
