/* embed PACK...: prints the C file behind policy/load/packs.h. A mistake in a pack fails the build.
 */
#include <stdio.h>
#include <string.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/version.h"
#include "policy/load/compile.h"

static void print_array(const char *name, Str bytes)
{
    printf("static const _Alignas(8) unsigned char %s[] = {", name);
    for (size_t i = 0; i < bytes.len; i++)
        printf("%u,%s", (unsigned char)bytes.ptr[i], i % 32 == 31 ? "\n" : "");
    puts("};");
}

static void print_source(const Image *image, Str snapshot)
{
    Hasher hasher;
    memset(&hasher, 0, sizeof hasher);
    hasher_start(&hasher);
    hasher_add(&hasher, snapshot);
    puts("#include \"policy/load/packs.h\"\n#include <string.h>");
    print_array("snapshot", snapshot);
    print_array("image", (Str){(const char *)image, image->size});
    print_array("hasher", (Str){(const char *)&hasher, sizeof hasher});
    puts("const Image *packs_image(void) { return (const Image *)image; }\n"
         "Str packs_snapshot(void) { return (Str){(const char *)snapshot, sizeof snapshot}; }\n"
         "Hasher packs_hasher(void) { Hasher h; memcpy(&h, hasher, sizeof h); return h; }");
}

int main(int count, char **arguments)
{
    Arena arena = {0};
    Compiler compiler = compiler_new(&arena);
    Buf snapshot = buf_new(&arena);
    buf_add(&snapshot, STR("# hooktally " HOOKTALLY_VERSION "\n"));
    for (int i = 1; i < count; i++) {
        Str file = str_from(arguments[i]), text;
        Error error;
        if (!file_read(&arena, file.ptr, POLICY_FILE_LIMIT, &text, &error) ||
            !compiler_add(&compiler, file, LAYER_BUILT_IN, text, &error))
            fatal(error.message);
        buf_format(&snapshot, "--- # built-in %.*s\n%s\n", STR_ARG(path_name(file)), text.ptr);
    }
    if (compiler.warnings.count)
        fatal(compiler.warnings.items[0].ptr);
    print_source(compiler_finish(&compiler, &arena), buf_str(&snapshot));
    arena_free(&arena);
    return fflush(stdout) != 0;
}
