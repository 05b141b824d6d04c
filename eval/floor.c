/* The least that any recording hook must do: start, read the payload, lock, append, sync. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#ifdef __APPLE__
#define fdatasync fsync /* as the hooks do there */
#endif

int main(void)
{
    static char payload[64 << 10];
    while (read(STDIN_FILENO, payload, sizeof payload) > 0)
        continue;
    const char *path = getenv("FLOOR_FILE");
    int fd = path ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    char line[700];
    memset(line, 'x', sizeof line);
    return fd < 0 || flock(fd, LOCK_EX) != 0 || write(fd, line, sizeof line) < 0 ||
           fdatasync(fd) != 0;
}
