#include "core/explain/exceptions.h"

#include "core/base/alloc.h"
#include "core/target/trap.h"

#define CHECK_INDEX                                                                                          \
    "Check the index against the array's length, and that the pointer is to device memory that is still "    \
    "allocated."
#define CHECK_CALL                                                                                           \
    "Check function pointers, virtual calls on objects that the host made, and overruns of local arrays."
#define CHECK_STACK                                                                                          \
    "Check that the recursion ends, and the size of local arrays; cudaDeviceSetLimit(cudaLimitStackSize, "   \
    "N) gives more room."
#define CHECK_BUILD "Check inline PTX and hand-made cubins, and that the code was built for this GPU."
#define CHECK_CLUSTER                                                                                        \
    "Check the block's rank, and call cluster.sync() before the first remote access and before any block "   \
    "exits."

static const ExceptionKind kinds[] = {
    /* Today's header calls 1 to 3, 11, 13, 15 and 16 reserved, but driver 580 still reports 2. */
    [1] = {"illegal address", "No memory is mapped at an address that a thread used.", CHECK_INDEX, true,
           true},
    [2] = {"stack overflow", "A thread used up its stack.", CHECK_STACK, .per_lane = true},
    [3] = {"hardware stack overflow", "Calls or branches were nested more deeply than the GPU can track.",
           CHECK_STACK, .per_lane = false},
    [11] = {"misaligned address", "A thread's address was not a multiple of the size of the access.",
            "Check casts to a wider type.", .per_lane = true},
    [13] = {"heap corrupted", "A call of malloc or free in device code failed.",
            "Check for a double free, and for a pointer that malloc did not give.", .per_lane = true},
    [15] = {"system atomic on unmovable memory",
            "A system-wide atomic was used on managed memory that cannot move to this GPU.",
            "Check where the memory is pinned.", .per_lane = true},
    [16] = {"system atomic not allowed", "A system-wide atomic was used on memory that does not allow one.",
            "Check that the GPU has native atomics to the host or peer.", .per_lane = true},
    [4] = {"illegal instruction", "A warp came to an instruction that it may not run.",
           CHECK_CALL " " CHECK_BUILD, .of_address = true},
    [5] = {"address out of range",
           "An address lay outside the block's shared memory or the thread's local memory.",
           "Check the index against the array's length; for extern __shared__, the third number in <<<...>>> "
           "counts bytes.",
           .of_address = true},
    [6] = {"misaligned address", "An address was not a multiple of the size of the access.",
           "Check casts to a wider type, such as char * to int * or float * to float4 *, and offsets into "
           "packed data.",
           .of_address = true},
    [7] = {"address in the wrong memory space",
           "An instruction was given a kind of memory that it cannot use.",
           "Atomics work on global and shared memory only: check that the pointer is not to a local "
           "variable, and the index.",
           .of_address = true},
    [8] = {"invalid program counter", "A warp jumped to where there is no code.", CHECK_CALL,
           .of_address = false},
    [9] = {"hardware stack overflow",
           "Calls or branches were nested more deeply than the hardware can track.", CHECK_STACK,
           .of_address = false},
    [10] = {"illegal address",
            "The GPU's memory unit refused an address, and does not know which warp gave it.", CHECK_INDEX,
            .of_address = true},
    [12] =
        {"failed assert", "The condition of an assert was false.",
         "Check its variables before it fails: the driver's assert overwrites those that are in registers.",
         .per_lane = true},
    [14] = {"illegal address", "No memory is mapped at an address that a warp used.", CHECK_INDEX,
            .of_address = true},
    [17] = {"cluster address out of range",
            "An address lay outside the shared memory of another block of the cluster.",
            "Check the index against the array's length, and the rank given to map_shared_rank.",
            .of_address = true},
    [18] = {"block of the cluster not present",
            "A warp used the shared memory of a block that had exited or not yet started.", CHECK_CLUSTER,
            .of_address = true},
    [19] = {"stack canary overwritten", "A function's guard word on the stack had changed when it returned.",
            "Check the indices of writes to this function's local arrays.", .of_address = false},
    [20] = {"invalid tensor memory access", "A warp used tensor memory that is not its own.",
            "Check the column against what tcgen05.alloc gave, and that each warp keeps to its own lanes.",
            .of_address = false},
    [21] = {"tensor memory not freed", "A block ended while it still held tensor memory.",
            "Check that every way out passes tcgen05.dealloc.", .of_address = false},
    [22] = {"call needs a newer driver", "Device code called a function that this driver does not have.",
            "Update the driver, or build with an older toolkit.", .of_address = false},
    [23] = {"misaligned program counter", "A warp jumped into the middle of an instruction.", CHECK_CALL,
            .of_address = false},
    [24] = {"program counter overflow", "A warp jumped or ran past the end of the address space.", CHECK_CALL,
            .of_address = false},
    [25] = {"misaligned register",
            "An instruction named a group of registers that begins at the wrong number.", CHECK_BUILD,
            .of_address = false},
    [26] = {"illegal instruction encoding", "A warp came to bytes that are no instruction of this GPU.",
            CHECK_CALL " " CHECK_BUILD, .of_address = false},
    [27] = {"illegal instruction parameter", "An instruction was given a value that it does not allow.",
            "Check a warp function's mask, which must name the lane that calls it, a barrier's number and "
            "count, and descriptors.",
            .of_address = true},
    [28] = {"register out of range", "An instruction named a register that the kernel was not given.",
            "Check setmaxnreg, and that functions called through pointers were built with the same register "
            "limit.",
            .of_address = false},
    [29] = {"invalid constant memory address", "An address lay outside constant memory.",
            "Check the index into a __constant__ array, or into an array that is a kernel parameter.",
            .of_address = false},
    [30] = {"access to unmapped memory",
            "The GPU's memory unit found no page at an address, or one that may not be used so.", CHECK_INDEX,
            .of_address = true},
    [31] = {"too many arrivals at a barrier",
            "More threads arrived at an mbarrier than it expects, or it was locked.",
            "Check the count that the barrier was initialised with, and that no thread arrives twice in one "
            "phase.",
            .of_address = false},
    [32] = {"uncorrectable error in a cluster access",
            "Data from another block of the cluster arrived damaged.",
            "This is the hardware: see nvidia-smi -q -d ECC, and try another GPU.", .of_address = false},
    [33] = {"call stack limit exceeded", "A thread needed more stack than the limit gives it.", CHECK_STACK,
            .of_address = false},
    [34] = {"block not present", "A warp addressed a block of its cluster that is not there.", CHECK_CLUSTER,
            .of_address = true},
    [35] = {"stack overflow", "A thread used up its stack.", CHECK_STACK, .of_address = false},
};

const ExceptionKind *exception_kind(uint32_t exception)
{
    static const ExceptionKind unknown = {"unknown exception",
                                          "The GPU stopped for a reason that warpsight does not know.",
                                          "`warpsight check PROGRAM` may say more.", .of_address = false};
    static const ExceptionKind trap = {
        "trap", "The kernel called __trap() or __brkpt(), which ends it when no debugger runs.",
        "Check the condition that led there; libraries trap where the host would throw.", .per_lane = true};
    if (exception == EXCEPTION_TRAP)
        return &trap;
    return exception < COUNT(kinds) && kinds[exception].name ? &kinds[exception] : &unknown;
}

const char *exception_name(uint32_t exception)
{
    return exception_kind(exception)->name;
}
