#include "core/engine/tracee.h"

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"

static struct iovec place(uint64_t address, size_t size)
{
    return (struct iovec){(void *)(uintptr_t)address, size}; /* NOLINT(performance-no-int-to-ptr) */
}

enum { NO_DEADLINE = 0 };

static bool write_bytes(pid_t pid, uint64_t address, void *bytes, size_t size)
{
    struct iovec there = place(address, size);
    return process_vm_writev(pid, &(struct iovec){bytes, size}, 1, &there, 1, 0) == (ssize_t)size;
}

bool tracee_read(pid_t pid, uint64_t address, uint32_t *value)
{
    struct iovec there = place(address, sizeof *value);
    return process_vm_readv(pid, &(struct iovec){value, sizeof *value}, 1, &there, 1, 0) == sizeof *value;
}

bool tracee_write(pid_t pid, uint64_t address, uint32_t value)
{
    return write_bytes(pid, address, &value, sizeof value);
}

typedef struct user_regs_struct General;

/* The call returns to address 0, and the fault there is how we get the thread back. */
#if defined(__x86_64__)
enum { VECTOR_SET = NT_X86_XSTATE };
#define PROGRAM_COUNTER rip

static bool set_up_call(pid_t pid, General *registers, uint64_t function)
{
    enum { RED_ZONE = 128, DIRECTION_FLAG = 0x400 };
    uint64_t nowhere = 0;
    registers->rsp = ((registers->rsp - RED_ZONE) & ~15ull) - sizeof nowhere;
    registers->rip = function;
    registers->eflags &= ~(unsigned long long)DIRECTION_FLAG;
    registers->rax = 0;
    registers->orig_rax = ~0ull; /* or the kernel would restart an interrupted system call there */
    return write_bytes(pid, registers->rsp, &nowhere, sizeof nowhere);
}
#else
enum { VECTOR_SET = NT_PRFPREG };
#define PROGRAM_COUNTER pc

static bool set_up_call(pid_t pid, General *registers, uint64_t function)
{
    (void)pid;
    registers->pc = function;
    registers->regs[30] = 0;
    return true;
}
#endif

static bool exchange(int request, pid_t pid, uintptr_t set, struct iovec *registers)
{
    return ptrace(request, pid, set, registers) == 0;
}

/* At the deadline it is stopped where it is, and that is a failure. */
static bool await_stop(pid_t pid, int *status, int64_t deadline)
{
    pid_t found;
    while (!(found = TEMP_FAILURE_RETRY(waitpid(pid, status, __WALL | (deadline ? WNOHANG : 0))))) {
        if (clock_ms() > deadline) {
            if (ptrace(PTRACE_INTERRUPT, pid, NULL, NULL) == 0 && await_stop(pid, status, NO_DEADLINE))
                errno = ETIMEDOUT;
            return false;
        }
        usleep(1000);
    }
    errno = ESRCH;
    return found == pid && WIFSTOPPED(*status);
}

/* The signal that the thread stopped to be given, if it did. */
static uintptr_t signal_of(int status)
{
    return status >> 16 ? 0 : WSTOPSIG(status);
}

static bool run_call(pid_t pid, General registers, uint64_t function, int64_t deadline)
{
    struct iovec general = {&registers, sizeof registers};
    if (!set_up_call(pid, &registers, function) || !exchange(PTRACE_SETREGSET, pid, NT_PRSTATUS, &general))
        return false;
    for (int status = 0;;) {
        if (ptrace(PTRACE_CONT, pid, NULL, signal_of(status)) != 0 || !await_stop(pid, &status, deadline) ||
            !exchange(PTRACE_GETREGSET, pid, NT_PRSTATUS, &general))
            return false;
        errno = EFAULT;
        if (signal_of(status) == SIGSEGV)
            return registers.PROGRAM_COUNTER == 0;
    }
}

static bool call_while_stopped(pid_t pid, uint64_t function, int64_t deadline)
{
    static uint8_t vector_bytes[1 << 15];
    General saved;
    struct iovec general = {&saved, sizeof saved}, vector = {vector_bytes, sizeof vector_bytes};
    if (!exchange(PTRACE_GETREGSET, pid, NT_PRSTATUS, &general) ||
        !exchange(PTRACE_GETREGSET, pid, VECTOR_SET, &vector))
        return false;
    bool called = run_call(pid, saved, function, deadline);
    return exchange(PTRACE_SETREGSET, pid, NT_PRSTATUS, &general) &&
           exchange(PTRACE_SETREGSET, pid, VECTOR_SET, &vector) && called;
}

bool tracee_call(pid_t pid, uint64_t function, int timeout_ms)
{
    int status;
    if (ptrace(PTRACE_SEIZE, pid, NULL, NULL) != 0 || ptrace(PTRACE_INTERRUPT, pid, NULL, NULL) != 0 ||
        !await_stop(pid, &status, NO_DEADLINE))
        return false;
    bool called = call_while_stopped(pid, function, clock_ms() + timeout_ms);
    int cause = errno;
    ptrace(PTRACE_DETACH, pid, NULL, signal_of(status));
    errno = cause;
    return called;
}
