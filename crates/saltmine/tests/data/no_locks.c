/* Makes every file lock fail, as on a cluster's file system that has none. For LD_PRELOAD. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { GET_LOCK = 5, WAIT_FOR_LOCK = 7 };

int flock(int file, int operation) {
    errno = ENOLCK;
    return -1;
}

int fcntl(int file, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (command >= GET_LOCK && command <= WAIT_FOR_LOCK) {
        return flock(file, command);
    }
    return syscall(SYS_fcntl, file, command, argument);
}

int fcntl64(int file, int command, ...) __attribute__((alias("fcntl")));
