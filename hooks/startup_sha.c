/* A static OpenSSL starts by asking the processor what it can do. In a virtual machine each
 * question is a trip to the hypervisor, and together they are a tenth of what a hook adds to the
 * floor. glibc has just asked the same, and a hook needs only SHA-256, so the Makefile links this
 * in its place. It may claim less than the processor can do, never more. */
#include <openssl/opensslv.h>
#include <stdint.h>

#if defined(__x86_64__) && OPENSSL_VERSION_NUMBER >> 28 == 3 && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define GLIBC_KNOWS_OF_SHA (CPU_FEATURE_ACTIVE(SHA) && CPU_FEATURE_ACTIVE(SSSE3))
#else
#define GLIBC_KNOWS_OF_SHA 0
#endif

/* Where OPENSSL_ia32cap(3) puts them. */
enum { SHA_WORD = 2, SHA_BIT = 29, SSSE3_BIT = 41 };

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the names. */
uint64_t __real_OPENSSL_ia32_cpuid(unsigned *capabilities) __attribute__((weak));
uint64_t __wrap_OPENSSL_ia32_cpuid(unsigned *capabilities);

uint64_t __wrap_OPENSSL_ia32_cpuid(unsigned *capabilities)
{
    if (!GLIBC_KNOWS_OF_SHA)
        return __real_OPENSSL_ia32_cpuid(capabilities);
    capabilities[SHA_WORD] = 1U << SHA_BIT;
    return UINT64_C(1) << SSSE3_BIT;
}
/* NOLINTEND(bugprone-reserved-identifier) */
