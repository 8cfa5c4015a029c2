#include "core/record/launcher.h"

#include "core/base/words.h"

#include <sys/utsname.h>

#include <cstdlib>

namespace clscope::record {
namespace {

std::optional<int> firstCountOf(std::initializer_list<const char*> variables) {
    for (const char* variable : variables)
        if (const char* value = std::getenv(variable))
            if (const std::optional<std::uint64_t> count = parseCount(value))
                return static_cast<int>(*count);
    return std::nullopt;
}

} // namespace

std::string hostName() {
    utsname system{};
    uname(&system);
    return system.nodename;
}

std::optional<int> mpiRank() {
    return firstCountOf({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"});
}

std::optional<int> mpiRanks() {
    return firstCountOf({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
}

std::string mpiJob() {
    // Slurm's id alone would not do: one allocation can run many jobs.
    for (const char* variable : {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "PMI_JOBID", "PMI_KVSNAME"})
        if (const char* value = std::getenv(variable))
            return value;
    const char *allocation = std::getenv("SLURM_JOB_ID"), *step = std::getenv("SLURM_STEP_ID");
    const bool isBySlurm = allocation && step && !std::getenv("OMPI_COMM_WORLD_RANK");
    return isBySlurm ? std::string(allocation) + '.' + step : "";
}

} // namespace clscope::record
