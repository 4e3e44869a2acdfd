#include "core/explain/api_errors.h"

#include <ctype.h>
#include <string.h>

#include <stddef.h>

/* clang-format off */
const ApiErrorKind api_error_kinds[] = {
    {"cudaSuccess", "CUDA_SUCCESS", .code = 0,
     .meaning = "The call worked.",
     .expected = true},
    {"cudaErrorInvalidValue", "CUDA_ERROR_INVALID_VALUE", .code = 1,
     .meaning = "An argument is out of range. After a launch: too many threads in a block (1024 at most),"
                " a size of 0, or too much shared memory. After a copy or a free: a wrong pointer, size "
                "or direction."},
    {"cudaErrorMemoryAllocation", "CUDA_ERROR_OUT_OF_MEMORY", .code = 2,
     .meaning = "Out of memory. Check the size for an overflow or a negative count, look for allocations "
                "that are never freed, and ask nvidia-smi who else holds the GPU's memory."},
    {"cudaErrorInitializationError", "CUDA_ERROR_NOT_INITIALIZED", .code = 3,
     .meaning = "CUDA could not start, or was used before cuInit. A common cause is a fork after the "
                "parent has used CUDA."},
    {"cudaErrorCudartUnloading", "CUDA_ERROR_DEINITIALIZED", .code = 4,
     .meaning = "CUDA is shutting down. The call probably comes from the destructor of a global object: "
                "free things before main returns.",
     .expected = true},
    {"cudaErrorProfilerDisabled", "CUDA_ERROR_PROFILER_DISABLED", .code = 5,
     .meaning = "Profiling is turned off for this run, usually because an outside profiler is attached."},
    {"cudaErrorProfilerNotInitialized", "CUDA_ERROR_PROFILER_NOT_INITIALIZED", .code = 6,
     .meaning = "The profiler was not set up. Only old toolkits return this."},
    {"cudaErrorProfilerAlreadyStarted", "CUDA_ERROR_PROFILER_ALREADY_STARTED", .code = 7,
     .meaning = "The profiler was started twice. Only old toolkits return this."},
    {"cudaErrorProfilerAlreadyStopped", "CUDA_ERROR_PROFILER_ALREADY_STOPPED", .code = 8,
     .meaning = "The profiler was stopped twice. Only old toolkits return this."},
    {"cudaErrorInvalidConfiguration", NULL, .code = 9,
     .meaning = "No GPU could run this launch. Check <<<blocks, threads>>>: neither may be 0, a block has"
                " at most 1024 threads, and a grid at most 65535 blocks in y and z. The two may be "
                "swapped."},
    {"cudaErrorInvalidPitchValue", NULL, .code = 12,
     .meaning = "A 2D or 3D copy has a pitch that is too large, or smaller than its width. Both count "
                "bytes."},
    {"cudaErrorInvalidSymbol", NULL, .code = 13,
     .meaning = "The symbol is not a __device__ or __constant__ variable. Pass the variable itself, not "
                "its address or its name in quotes."},
    {"cudaErrorInvalidHostPointer", NULL, .code = 16,
     .meaning = "A pointer is not one to host memory. Only old toolkits return this."},
    {"cudaErrorInvalidDevicePointer", NULL, .code = 17,
     .meaning = "A pointer is not one to device memory. Only old toolkits return this."},
    {"cudaErrorInvalidTexture", NULL, .code = 18,
     .meaning = "The texture is not a valid one."},
    {"cudaErrorInvalidTextureBinding", NULL, .code = 19,
     .meaning = "The texture is bound to nothing."},
    {"cudaErrorInvalidChannelDescriptor", NULL, .code = 20,
     .meaning = "The channel descriptor has a format or sizes that the GPU does not offer."},
    {"cudaErrorInvalidMemcpyDirection", NULL, .code = 21,
     .meaning = "The last argument of the copy is not a cudaMemcpyKind. cudaMemcpyDefault works the "
                "direction out from the pointers."},
    {"cudaErrorAddressOfConstant", NULL, .code = 22,
     .meaning = "The address of a constant was asked for. Only old toolkits return this."},
    {"cudaErrorTextureFetchFailed", NULL, .code = 23,
     .meaning = "A texture could not be read in emulation. Only old toolkits return this."},
    {"cudaErrorTextureNotBound", NULL, .code = 24,
     .meaning = "A texture was not bound in emulation. Only old toolkits return this."},
    {"cudaErrorSynchronizationError", NULL, .code = 25,
     .meaning = "Synchronising failed in emulation. Only old toolkits return this."},
    {"cudaErrorInvalidFilterSetting", NULL, .code = 26,
     .meaning = "Linear filtering was asked of a texture that does not return floats."},
    {"cudaErrorInvalidNormSetting", NULL, .code = 27,
     .meaning = "This texture format cannot be read as normalised floats."},
    {"cudaErrorMixedDeviceExecution", NULL, .code = 28,
     .meaning = "Emulated and real device code were mixed. Only old toolkits return this."},
    {"cudaErrorNotYetImplemented", NULL, .code = 31,
     .meaning = "The call was not implemented. Only old toolkits return this."},
    {"cudaErrorMemoryValueTooLarge", NULL, .code = 32,
     .meaning = "An emulated pointer did not fit in 32 bits. Only old toolkits return this."},
    {"cudaErrorStubLibrary", "CUDA_ERROR_STUB_LIBRARY", .code = 34,
     .meaning = "The program loaded the toolkit's stub libcuda, which is only for linking. Take the stubs"
                " folder out of LD_LIBRARY_PATH."},
    {"cudaErrorInsufficientDriver", NULL, .code = 35,
     .meaning = "The driver is missing, or older than the toolkit that built the program. Compare "
                "nvidia-smi with nvcc --version; in a container, check that the GPU was passed in."},
    {"cudaErrorCallRequiresNewerDriver", "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER", .code = 36,
     .meaning = "This one call needs a newer driver than the one installed."},
    {"cudaErrorInvalidSurface", NULL, .code = 37,
     .meaning = "The surface is not a valid one."},
    {"cudaErrorDuplicateVariableName", NULL, .code = 43,
     .meaning = "Two source files define a device variable of the same name."},
    {"cudaErrorDuplicateTextureName", NULL, .code = 44,
     .meaning = "Two source files define a texture of the same name."},
    {"cudaErrorDuplicateSurfaceName", NULL, .code = 45,
     .meaning = "Two source files define a surface of the same name."},
    {"cudaErrorDevicesUnavailable", "CUDA_ERROR_DEVICE_UNAVAILABLE", .code = 46,
     .meaning = "The GPU is taken: another process holds it in exclusive mode, or has filled its memory. "
                "nvidia-smi shows who."},
    {"cudaErrorIncompatibleDriverContext", NULL, .code = 49,
     .meaning = "The current context was made through the driver API in a way that the runtime cannot "
                "use. Use the primary context."},
    {"cudaErrorMissingConfiguration", NULL, .code = 52,
     .meaning = "A kernel was launched with no configuration. Call it with <<<blocks, threads>>>."},
    {"cudaErrorPriorLaunchFailure", NULL, .code = 53,
     .meaning = "An earlier launch failed. Only old toolkits return this."},
    {"cudaErrorLaunchMaxDepthExceeded", NULL, .code = 65,
     .meaning = "Kernels that launch kernels are nested too deeply."},
    {"cudaErrorLaunchFileScopedTex", NULL, .code = 66,
     .meaning = "A kernel launched from the device uses a file-scope texture. Use a texture object."},
    {"cudaErrorLaunchFileScopedSurf", NULL, .code = 67,
     .meaning = "A kernel launched from the device uses a file-scope surface. Use a surface object."},
    {"cudaErrorSyncDepthExceeded", NULL, .code = 68,
     .meaning = "Device code synchronised deeper than cudaLimitDevRuntimeSyncDepth allows."},
    {"cudaErrorLaunchPendingCountExceeded", NULL, .code = 69,
     .meaning = "Device code has more launches waiting than cudaLimitDevRuntimePendingLaunchCount allows."},
    {"cudaErrorInvalidDeviceFunction", NULL, .code = 98,
     .meaning = "The kernel does not exist for this GPU. Build with -arch=native, and check that the "
                "pointer is to a __global__ function."},
    {"cudaErrorNoDevice", "CUDA_ERROR_NO_DEVICE", .code = 100,
     .meaning = "No GPU was found. Check nvidia-smi and CUDA_VISIBLE_DEVICES; on a cluster, that the job "
                "asked for a GPU."},
    {"cudaErrorInvalidDevice", "CUDA_ERROR_INVALID_DEVICE", .code = 101,
     .meaning = "There is no GPU of this number. They count from 0 among those in CUDA_VISIBLE_DEVICES."},
    {"cudaErrorDeviceNotLicensed", "CUDA_ERROR_DEVICE_NOT_LICENSED", .code = 102,
     .meaning = "The virtual GPU has no licence."},
    {"cudaErrorSoftwareValidityNotEstablished", NULL, .code = 103,
     .meaning = "A self-test of the runtime or the driver failed."},
    {"cudaErrorStartupFailure", NULL, .code = 127,
     .meaning = "The runtime failed while starting."},
    {"cudaErrorInvalidKernelImage", "CUDA_ERROR_INVALID_IMAGE", .code = 200,
     .meaning = "The cubin or fatbin is damaged, or is no such file at all."},
    {"cudaErrorDeviceUninitialized", "CUDA_ERROR_INVALID_CONTEXT", .code = 201,
     .meaning = "This host thread has no current context, or the context has been destroyed. Call "
                "cudaSetDevice or cuCtxSetCurrent first."},
    {NULL, "CUDA_ERROR_CONTEXT_ALREADY_CURRENT", .code = 202,
     .meaning = "The context is current already. Only old toolkits return this."},
    {"cudaErrorMapBufferObjectFailed", "CUDA_ERROR_MAP_FAILED", .code = 205,
     .meaning = "A buffer could not be mapped."},
    {"cudaErrorUnmapBufferObjectFailed", "CUDA_ERROR_UNMAP_FAILED", .code = 206,
     .meaning = "A buffer could not be unmapped."},
    {"cudaErrorArrayIsMapped", "CUDA_ERROR_ARRAY_IS_MAPPED", .code = 207,
     .meaning = "The array is mapped, so it cannot be destroyed yet."},
    {"cudaErrorAlreadyMapped", "CUDA_ERROR_ALREADY_MAPPED", .code = 208,
     .meaning = "The resource is mapped already."},
    {"cudaErrorNoKernelImageForDevice", "CUDA_ERROR_NO_BINARY_FOR_GPU", .code = 209,
     .meaning = "The program or library holds no code for this GPU. Build with -arch=native or add this "
                "GPU's -gencode; for a framework, install a build that supports it."},
    {"cudaErrorAlreadyAcquired", "CUDA_ERROR_ALREADY_ACQUIRED", .code = 210,
     .meaning = "The resource has been acquired already."},
    {"cudaErrorNotMapped", "CUDA_ERROR_NOT_MAPPED", .code = 211,
     .meaning = "The resource is not mapped."},
    {"cudaErrorNotMappedAsArray", "CUDA_ERROR_NOT_MAPPED_AS_ARRAY", .code = 212,
     .meaning = "The resource is mapped, but not as an array."},
    {"cudaErrorNotMappedAsPointer", "CUDA_ERROR_NOT_MAPPED_AS_POINTER", .code = 213,
     .meaning = "The resource is mapped, but not as a pointer."},
    {"cudaErrorECCUncorrectable", "CUDA_ERROR_ECC_UNCORRECTABLE", .code = 214,
     .meaning = "The GPU's memory had an error that ECC could not repair. This is the hardware: see "
                "nvidia-smi -q -d ECC, and tell whoever runs the machine."},
    {"cudaErrorUnsupportedLimit", "CUDA_ERROR_UNSUPPORTED_LIMIT", .code = 215,
     .meaning = "This GPU does not have that limit."},
    {"cudaErrorDeviceAlreadyInUse", "CUDA_ERROR_CONTEXT_ALREADY_IN_USE", .code = 216,
     .meaning = "Another host thread is using a context that allows only one."},
    {"cudaErrorPeerAccessUnsupported", "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED", .code = 217,
     .meaning = "These two GPUs cannot reach each other's memory. Ask cudaDeviceCanAccessPeer first."},
    {"cudaErrorInvalidPtx", "CUDA_ERROR_INVALID_PTX", .code = 218,
     .meaning = "The driver could not compile the PTX. Run ptxas on it to see why."},
    {"cudaErrorInvalidGraphicsContext", "CUDA_ERROR_INVALID_GRAPHICS_CONTEXT", .code = 219,
     .meaning = "The OpenGL or DirectX context is missing, or is on another GPU."},
    {"cudaErrorNvlinkUncorrectable", "CUDA_ERROR_NVLINK_UNCORRECTABLE", .code = 220,
     .meaning = "NVLink had an error that could not be repaired. This is the hardware."},
    {"cudaErrorJitCompilerNotFound", "CUDA_ERROR_JIT_COMPILER_NOT_FOUND", .code = 221,
     .meaning = "The driver's PTX compiler library is missing, and the program holds no code for this "
                "GPU. Build with -arch=native, or repair the driver."},
    {"cudaErrorUnsupportedPtxVersion", "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", .code = 222,
     .meaning = "The PTX is from a newer toolkit than the driver knows. Build with -arch=native, so that "
                "no PTX is needed, or update the driver."},
    {"cudaErrorJitCompilationDisabled", "CUDA_ERROR_JIT_COMPILATION_DISABLED", .code = 223,
     .meaning = "Compiling PTX is turned off (CUDA_DISABLE_PTX_JIT), and the program holds no code for "
                "this GPU."},
    {"cudaErrorUnsupportedExecAffinity", "CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY", .code = 224,
     .meaning = "This GPU does not offer that execution affinity."},
    {"cudaErrorUnsupportedDevSideSync", "CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC", .code = 225,
     .meaning = "The PTX calls cudaDeviceSynchronize from device code, which this GPU does not allow."},
    {"cudaErrorContained", "CUDA_ERROR_CONTAINED", .code = 226,
     .meaning = "The GPU contained an error, typically a bad access to another GPU's memory over NVLink, "
                "or a hardware fault.",
     .sticky = true},
    {"cudaErrorInvalidSource", "CUDA_ERROR_INVALID_SOURCE", .code = 300,
     .meaning = "The device code's source is not valid."},
    {"cudaErrorFileNotFound", "CUDA_ERROR_FILE_NOT_FOUND", .code = 301,
     .meaning = "The file was not found. A relative path counts from the working folder."},
    {"cudaErrorSharedObjectSymbolNotFound", "CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND", .code = 302,
     .meaning = "A symbol of a shared object could not be resolved."},
    {"cudaErrorSharedObjectInitFailed", "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED", .code = 303,
     .meaning = "A shared object failed to initialise."},
    {"cudaErrorOperatingSystem", "CUDA_ERROR_OPERATING_SYSTEM", .code = 304,
     .meaning = "A call to the operating system failed. Check limits such as locked memory and open "
                "files, and a container's permissions."},
    {"cudaErrorInvalidResourceHandle", "CUDA_ERROR_INVALID_HANDLE", .code = 400,
     .meaning = "A stream, event or other handle was never created, has been destroyed, or belongs to "
                "another GPU."},
    {"cudaErrorIllegalState", "CUDA_ERROR_ILLEGAL_STATE", .code = 401,
     .meaning = "The resource is not in a state that allows this call."},
    {"cudaErrorLossyQuery", "CUDA_ERROR_LOSSY_QUERY", .code = 402,
     .meaning = "This version of the query would leave out part of the answer. Use the newer one, with "
                "all its outputs."},
    {"cudaErrorSymbolNotFound", "CUDA_ERROR_NOT_FOUND", .code = 500,
     .meaning = "No function or variable has this name. C++ names are mangled: declare the kernel extern "
                "\"C\", or look up the mangled name."},
    {"cudaErrorNotReady", "CUDA_ERROR_NOT_READY", .code = 600,
     .meaning = "The work has not finished yet. This is the normal answer of cudaStreamQuery and "
                "cudaEventQuery; before cudaEventElapsedTime, synchronise on the event.",
     .expected = true},
    {"cudaErrorIllegalAddress", "CUDA_ERROR_ILLEGAL_ADDRESS", .code = 700,
     .meaning = "A kernel read or wrote memory that is not its own: an index out of bounds, a null or "
                "host pointer, or freed memory.",
     .sticky = true},
    {"cudaErrorLaunchOutOfResources", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", .code = 701,
     .meaning = "The block needs more registers than an SM has. Launch fewer threads in a block, or use "
                "__launch_bounds__. With the driver API, the arguments may be wrong."},
    {"cudaErrorLaunchTimeout", "CUDA_ERROR_LAUNCH_TIMEOUT", .code = 702,
     .meaning = "A kernel ran for longer than the display's watchdog allows. Look for a loop that never "
                "ends, or split the work.",
     .sticky = true},
    {"cudaErrorLaunchIncompatibleTexturing", "CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING", .code = 703,
     .meaning = "The launch uses a texturing mode that does not fit the kernel."},
    {"cudaErrorPeerAccessAlreadyEnabled", "CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED", .code = 704,
     .meaning = "Peer access was on already, which is harmless.",
     .expected = true},
    {"cudaErrorPeerAccessNotEnabled", "CUDA_ERROR_PEER_ACCESS_NOT_ENABLED", .code = 705,
     .meaning = "Peer access was never turned on, so it cannot be turned off."},
    {"cudaErrorSetOnActiveProcess", "CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE", .code = 708,
     .meaning = "This setting must be made before the first call that uses the GPU."},
    {"cudaErrorContextIsDestroyed", "CUDA_ERROR_CONTEXT_IS_DESTROYED", .code = 709,
     .meaning = "The current context has been destroyed, perhaps by cudaDeviceReset in another thread."},
    {"cudaErrorAssert", "CUDA_ERROR_ASSERT", .code = 710,
     .meaning = "An assert in a kernel failed. Its text is on standard error; in PyTorch it usually means"
                " an index or a class label out of range.",
     .sticky = true},
    {"cudaErrorTooManyPeers", "CUDA_ERROR_TOO_MANY_PEERS", .code = 711,
     .meaning = "The GPU cannot have any more peers."},
    {"cudaErrorHostMemoryAlreadyRegistered", "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", .code = 712,
     .meaning = "Part of this host memory is registered already."},
    {"cudaErrorHostMemoryNotRegistered", "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", .code = 713,
     .meaning = "This pointer was not given to cudaHostRegister."},
    {"cudaErrorHardwareStackError", "CUDA_ERROR_HARDWARE_STACK_ERROR", .code = 714,
     .meaning = "A kernel overflowed or corrupted its call stack. Look for deep recursion, or raise "
                "cudaLimitStackSize.",
     .sticky = true},
    {"cudaErrorIllegalInstruction", "CUDA_ERROR_ILLEGAL_INSTRUCTION", .code = 715,
     .meaning = "A kernel ran an instruction that is not allowed. A wild store or a bad function pointer "
                "is a likelier cause than the compiler.",
     .sticky = true},
    {"cudaErrorMisalignedAddress", "CUDA_ERROR_MISALIGNED_ADDRESS", .code = 716,
     .meaning = "A kernel used an address that is not a multiple of the access's size, usually after a "
                "cast to a wider type such as float4.",
     .sticky = true},
    {"cudaErrorInvalidAddressSpace", "CUDA_ERROR_INVALID_ADDRESS_SPACE", .code = 717,
     .meaning = "A kernel used an instruction on the wrong kind of memory, such as an atomic on a local "
                "variable.",
     .sticky = true},
    {"cudaErrorInvalidPc", "CUDA_ERROR_INVALID_PC", .code = 718,
     .meaning = "A kernel jumped to where there is no code: a bad function pointer, a virtual call on an "
                "object made on the host, or an overwritten stack.",
     .sticky = true},
    {"cudaErrorLaunchFailure", "CUDA_ERROR_LAUNCH_FAILED", .code = 719,
     .meaning = "A kernel failed, and the driver does not say how. __trap() and bad accesses to shared "
                "memory are common causes.",
     .sticky = true},
    {"cudaErrorCooperativeLaunchTooLarge", "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", .code = 720,
     .meaning = "A cooperative launch needs all its blocks on the GPU at once, and these do not fit. Size"
                " the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor."},
    {"cudaErrorTensorMemoryLeak", "CUDA_ERROR_TENSOR_MEMORY_LEAK", .code = 721,
     .meaning = "A kernel ended without freeing its tensor memory.",
     .sticky = true},
    {"cudaErrorNotPermitted", "CUDA_ERROR_NOT_PERMITTED", .code = 800,
     .meaning = "This call is not allowed here, for one inside a stream callback."},
    {"cudaErrorNotSupported", "CUDA_ERROR_NOT_SUPPORTED", .code = 801,
     .meaning = "This GPU, driver or system does not offer that."},
    {"cudaErrorSystemNotReady", "CUDA_ERROR_SYSTEM_NOT_READY", .code = 802,
     .meaning = "The system is not ready for CUDA. With NVSwitch, check that the fabric manager runs."},
    {"cudaErrorSystemDriverMismatch", "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", .code = 803,
     .meaning = "libcuda and the kernel's driver are of different versions. Restart after an update, and "
                "look for a stray libcuda in LD_LIBRARY_PATH."},
    {"cudaErrorCompatNotSupportedOnDevice", "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE", .code = 804,
     .meaning = "The forward-compatibility libcuda does not work on this GPU. Take its compat folder off "
                "the library path, or update the driver."},
    {"cudaErrorMpsConnectionFailed", "CUDA_ERROR_MPS_CONNECTION_FAILED", .code = 805,
     .meaning = "The MPS daemon or server could not be reached."},
    {"cudaErrorMpsRpcFailure", "CUDA_ERROR_MPS_RPC_FAILURE", .code = 806,
     .meaning = "A request to the MPS server failed."},
    {"cudaErrorMpsServerNotReady", "CUDA_ERROR_MPS_SERVER_NOT_READY", .code = 807,
     .meaning = "The MPS server is recovering from a fault and takes no clients yet."},
    {"cudaErrorMpsMaxClientsReached", "CUDA_ERROR_MPS_MAX_CLIENTS_REACHED", .code = 808,
     .meaning = "The MPS server has no room for another client."},
    {"cudaErrorMpsMaxConnectionsReached", "CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED", .code = 809,
     .meaning = "The GPU has no connections left for MPS."},
    {"cudaErrorMpsClientTerminated", "CUDA_ERROR_MPS_CLIENT_TERMINATED", .code = 810,
     .meaning = "The MPS server ended this client.",
     .sticky = true},
    {"cudaErrorCdpNotSupported", "CUDA_ERROR_CDP_NOT_SUPPORTED", .code = 811,
     .meaning = "The code launches kernels from the device, which this set-up (MPS, for one) does not "
                "allow."},
    {"cudaErrorCdpVersionMismatch", "CUDA_ERROR_CDP_VERSION_MISMATCH", .code = 812,
     .meaning = "Code built for the two versions of dynamic parallelism was mixed."},
    {"cudaErrorStreamCaptureUnsupported", "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED", .code = 900,
     .meaning = "This call is not allowed while a stream is being captured. Synchronising and cudaMalloc "
                "are the usual ones."},
    {"cudaErrorStreamCaptureInvalidated", "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", .code = 901,
     .meaning = "An earlier error spoiled this capture: look at the first call that failed."},
    {"cudaErrorStreamCaptureMerge", "CUDA_ERROR_STREAM_CAPTURE_MERGE", .code = 902,
     .meaning = "The call would join two separate captures."},
    {"cudaErrorStreamCaptureUnmatched", "CUDA_ERROR_STREAM_CAPTURE_UNMATCHED", .code = 903,
     .meaning = "The capture was begun in another stream."},
    {"cudaErrorStreamCaptureUnjoined", "CUDA_ERROR_STREAM_CAPTURE_UNJOINED", .code = 904,
     .meaning = "A stream that was forked from the capture was not joined to it again."},
    {"cudaErrorStreamCaptureIsolation", "CUDA_ERROR_STREAM_CAPTURE_ISOLATION", .code = 905,
     .meaning = "Captured work would depend on work outside the capture."},
    {"cudaErrorStreamCaptureImplicit", "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT", .code = 906,
     .meaning = "The legacy default stream was used while a stream that it waits for was being captured."},
    {"cudaErrorCapturedEvent", "CUDA_ERROR_CAPTURED_EVENT", .code = 907,
     .meaning = "The event was recorded in a capture, so it cannot be queried or waited for outside it."},
    {"cudaErrorStreamCaptureWrongThread", "CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD", .code = 908,
     .meaning = "The capture must be ended by the host thread that began it."},
    {"cudaErrorTimeout", "CUDA_ERROR_TIMEOUT", .code = 909,
     .meaning = "The wait ran out of time."},
    {"cudaErrorGraphExecUpdateFailure", "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE", .code = 910,
     .meaning = "The graph has changed too much to be updated in place. Instantiate it again.",
     .expected = true},
    {"cudaErrorExternalDevice", "CUDA_ERROR_EXTERNAL_DEVICE", .code = 911,
     .meaning = "A device outside CUDA failed while CUDA waited for its signal.",
     .sticky = true},
    {"cudaErrorInvalidClusterSize", "CUDA_ERROR_INVALID_CLUSTER_SIZE", .code = 912,
     .meaning = "The cluster's size is too large, or does not divide the grid's."},
    {"cudaErrorFunctionNotLoaded", "CUDA_ERROR_FUNCTION_NOT_LOADED", .code = 913,
     .meaning = "The function has not been loaded yet, and this call needs it to be."},
    {"cudaErrorInvalidResourceType", "CUDA_ERROR_INVALID_RESOURCE_TYPE", .code = 914,
     .meaning = "A resource is of the wrong type for this call."},
    {"cudaErrorInvalidResourceConfiguration", "CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION", .code = 915,
     .meaning = "The resources given are too few, or do not suit this call."},
    {NULL, "CUDA_ERROR_KEY_ROTATION", .code = 916,
     .meaning = "Rotating the encryption keys failed."},
    {"cudaErrorUnknown", "CUDA_ERROR_UNKNOWN", .code = 999,
     .meaning = "The driver failed and does not say why. After a suspend or a driver update, reload "
                "nvidia_uvm or restart; dmesg may say more."},
    {0},
};
/* clang-format on */

const ApiErrorKind *api_error_kind(int code)
{
    for (const ApiErrorKind *kind = api_error_kinds; kind->meaning; kind++)
        if (kind->code == code)
            return kind;
    return NULL;
}

static bool has_words(const char *message, const char *words)
{
    const char *at = words ? strcasestr(message, words) : NULL;
    return at && !isalnum((unsigned char)at[strlen(words)]) && at[strlen(words)] != '_';
}

const ApiErrorKind *api_error_in_message(const char *message)
{
    /* What cudaGetErrorString says of the common ones. */
    static const struct {
        int code;
        const char *words;
    } texts[] = {{1, "invalid argument"},
                 {2, "out of memory"},
                 {3, "initialization error"},
                 {4, "driver shutting down"},
                 {9, "invalid configuration argument"},
                 {13, "invalid device symbol"},
                 {35, "driver version is insufficient"},
                 {46, "busy or unavailable"},
                 {98, "invalid device function"},
                 {100, "no CUDA-capable device"},
                 {101, "invalid device ordinal"},
                 {209, "no kernel image"},
                 {214, "uncorrectable ECC error"},
                 {222, "unsupported toolchain"},
                 {400, "invalid resource handle"},
                 {700, "illegal memory access"},
                 {701, "too many resources requested"},
                 {702, "launch timed out"},
                 {710, "device-side assert"},
                 {715, "illegal instruction"},
                 {716, "misaligned address"},
                 {719, "unspecified launch failure"},
                 {900, "not permitted when stream is capturing"},
                 {999, "unknown error"}};
    for (const ApiErrorKind *kind = api_error_kinds; kind->meaning; kind++)
        if (kind->code && (has_words(message, kind->runtime_name) || has_words(message, kind->driver_name)))
            return kind;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (has_words(message, texts[i].words))
            return api_error_kind(texts[i].code);
    return NULL;
}
