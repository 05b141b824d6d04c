/* For fuzz targets whose subject reads a file. */
#ifndef TESTS_SUPPORT_FUZZ_FILE_H
#define TESTS_SUPPORT_FUZZ_FILE_H

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path and descriptor of a file that holds `bytes` until the next call. */
static inline Str fuzz_file(Str bytes, int *fd)
{
    static FILE *file;
    static char path[32];
    file = file ? file : tmpfile();
    if (!file || ftruncate(fileno(file), 0) != 0 || !fd_write_at(fileno(file), bytes, 0))
        fatal("cannot write a temporary file");
    *fd = fileno(file);
    snprintf(path, sizeof path, "/dev/fd/%d", *fd);
    return str_from(path);
}

#endif
