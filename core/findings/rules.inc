// Every rule: its name, the option that it needs, and the function in rules/ that applies it. Scripts and
// suppression files rely on the names.
//
// They run in this order. The more specific of two rules comes first, and claims the calls that it explains.
// Define CL_RULE to include this.
CL_RULE(UseAfterRelease, "use-after-release", Nothing, findUsesAfterRelease)
CL_RULE(OverRelease, "over-release", Nothing, findOverReleases)
CL_RULE(ContextMismatch, "context-mismatch", Nothing, findContextMismatches)
CL_RULE(BuildFailure, "build-failure", Nothing, findBuildFailures)
CL_RULE(OutOfBoundsWrite, "out-of-bounds-write", Sanitize, findOutOfBoundsWrites)
CL_RULE(OutOfBoundsRead, "out-of-bounds-read", CheckKernels, findOutOfBoundsReads)
CL_RULE(DivergentBarrier, "divergent-barrier", CheckKernels, findDivergentBarriers)
CL_RULE(DataRace, "data-race", CheckKernels, findDataRaces)
CL_RULE(MisalignedAccess, "misaligned-access", CheckKernels, findMisalignedAccesses)
CL_RULE(UndefinedOperation, "undefined-operation", CheckKernels, findUndefinedOperations)
CL_RULE(UninitializedValue, "uninitialized-value", CheckKernels, findUninitializedValues)
CL_RULE(ReadOnlyWritten, "read-only-written", Sanitize, findReadOnlyWrites)
CL_RULE(HostMemoryChanged, "host-memory-changed", Sanitize, findChangedHostMemory)
CL_RULE(DeviceLost, "device-lost", Nothing, findLostDevices)
CL_RULE(ApiError, "api-error", Nothing, findApiErrors)
CL_RULE(Blocked, "blocked", Nothing, findBlockedCalls)
CL_RULE(Crash, "crash", Nothing, findCrashes)
CL_RULE(Leak, "leak", Nothing, findLeaks)
CL_RULE(Growth, "growth", Nothing, findGrowth)
CL_RULE(NeverUnmapped, "never-unmapped", Nothing, findOpenMappings)
CL_RULE(UsedWhileMapped, "used-while-mapped", Nothing, findUsesWhileMapped)
CL_RULE(Unsynchronized, "unsynchronized", Nothing, findUnsynchronizedAccesses)
CL_RULE(UninitializedRead, "uninitialized-read", Nothing, findUninitializedReads)
CL_RULE(ObjectChurn, "object-churn", Nothing, findObjectChurn)
CL_RULE(UnusedBuffer, "unused-buffer", Nothing, findUnusedBuffers)
CL_RULE(RepeatedBuild, "repeated-build", Nothing, findRepeatedBuilds)
CL_RULE(TinyWorkGroup, "tiny-work-group", Nothing, findTinyWorkGroups)
CL_RULE(MemoryLimit, "memory-limit", Nothing, findMemoryOverLimit)
#undef CL_RULE
