/* A static glibc starts by asking /proc where the executable is, for the sake of dlopen(), which a
 * hook never calls. That takes a twentieth of a hook's whole time, so the Makefile links this in
 * its place. With another C library nothing refers to it. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the name. */
const char *__wrap__dl_get_origin(void);

const char *__wrap__dl_get_origin(void)
{
    return (const char *)-1; /* glibc's "unknown" */
}
/* NOLINTEND(bugprone-reserved-identifier) */
