#include "core/findings/probes.h"

#include "core/findings/causes/diagnosis.h"
#include "core/findings/endings.h"
#include "core/findings/trial_memory.h"
#include "core/model/sites.h"

namespace clscope::findings {

bool Probes::includes(CallId failed) {
    return asksWhatIsThere(m_model, failed) || isRefusedCache(failed) || looksForKernel(failed) ||
           isLibrarysTrial(failed) || triesMemory(failed, m_model[failed].status);
}

bool Probes::includes(CommandId failed) {
    return triesMemory(m_model[failed].call, m_model[failed].status);
}

bool Probes::isTrialMemory(ObjectId memory) {
    if (!m_trialMemory)
        m_trialMemory = findTrialMemory(m_model);
    return m_trialMemory->contains(memory);
}

bool Probes::goesOn(CallId failed) const {
    return exitStatusOf(m_model, m_model.processOf(failed)).value_or(0) == 0 ||
           (!m_model.commands.empty() && m_model.commands.back().call > failed);
}

bool Probes::succeedsLater(CallId failed, Function function) {
    if (m_lastSuccesses.empty())
        for (const CallId id : m_model.calls.ids())
            if (const model::Call& call = m_model[id];
                call.returned && !call.failed() &&
                (call.role() == api::Role::Create || call.role() == api::Role::Build))
                m_lastSuccesses[{m_model.processOf(id), Function(call.function)}] = id;
    const auto last = m_lastSuccesses.find({m_model.processOf(failed), function});
    return last != m_lastSuccesses.end() && last->second > failed;
}

/// A binary that the driver does not take, after which the program builds another program in its place.
bool Probes::isRefusedCache(CallId failed) {
    const model::Call& call = m_model[failed];
    const bool ofBinary =
        call.function == Function::clCreateProgramWithBinary
            ? call.status == CL_INVALID_BINARY || call.status == CL_INVALID_VALUE
            : call.function == Function::clBuildProgram && call.subject &&
                  (call.status == CL_INVALID_BINARY || call.status == CL_BUILD_PROGRAM_FAILURE ||
                   !call.failed()) &&
                  m_model[m_model[call.subject].createdBy].function == Function::clCreateProgramWithBinary;
    return ofBinary &&
           (succeedsLater(failed, Function::clCreateProgramWithSource) ||
            succeedsLater(failed, Function::clCreateProgramWithBinary)) &&
           (succeedsLater(failed, Function::clBuildProgram) ||
            succeedsLater(failed, Function::clLinkProgram));
}

/// A binding takes any unknown attribute of a program for a kernel's name, and a library may look for a
/// kernel that only some builds have. If the program then ends in failure, the name was most likely a
/// mistake.
bool Probes::looksForKernel(CallId failed) const {
    const model::Call& call = m_model[failed];
    if (call.function != Function::clCreateKernel || !call.stack ||
        (call.status != CL_INVALID_KERNEL_NAME && call.status != CL_INVALID_PROGRAM_EXECUTABLE))
        return false;
    const model::Stack& stack = m_model[call.stack];
    const bool forAttribute = std::ranges::any_of(
        stack.frames | std::views::take(std::max(stack.own, 0)), [](const model::Frame& frame) {
            return frame.language == session::Language::Python && frame.function.ends_with("__getattr__");
        });
    if (!forAttribute && (libraryOf(m_model, failed).empty() || call.status != CL_INVALID_KERNEL_NAME))
        return false;
    return goesOn(failed);
}

/// A library asks for a feature or for memory, is refused, and settles for what it can get.
bool Probes::isLibrarysTrial(CallId failed) {
    const model::Call& call = m_model[failed];
    if (kernelLibraryOf(m_model, failed).empty())
        return false;
    switch (call.status) {
    case CL_PROFILING_INFO_NOT_AVAILABLE:
        return exitStatusOf(m_model, m_model.processOf(failed)).value_or(0) == 0;
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_INVALID_QUEUE_PROPERTIES:
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
    case CL_INVALID_BUILD_OPTIONS:
    case CL_INVALID_BUFFER_SIZE:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return succeedsLater(failed, call.function) &&
               exitStatusOf(m_model, m_model.processOf(failed)).value_or(0) == 0;
    default: return false;
    }
}

/// A loop takes memory until there is no more, or asks for less and less until it gets it.
bool Probes::triesMemory(CallId failed, int status) {
    if ((!lacksMemory(status) && status != CL_INVALID_BUFFER_SIZE) || !goesOn(failed))
        return false;
    const ObjectId used = m_model[failed].subject;
    const bool isUse = used && m_model[used].ownsMemory();
    const CallId creation = isUse ? m_model[used].createdBy : failed;
    const model::Call& call = m_model[creation];
    if (call.role() != api::Role::Create || !api::isMemory(call.signature().effect.kind))
        return false;
    if (isUse && isTrialMemory(used))
        return true;

    const auto isOfLoop = [&](ObjectId id) {
        return m_model[m_model[id].createdBy].stack == call.stack && m_model[id].ownsMemory() &&
               m_model.processOf(id) == m_model.processOf(failed);
    };
    constexpr std::size_t reach = 16; // Other threads may create objects in between.
    const auto ids = m_model.objects.ids();
    const auto split =
        std::ranges::partition_point(ids, [&](ObjectId id) { return m_model[id].createdBy <= creation; });
    const std::uint64_t asked = model::Arguments(m_model, creation).number(Meaning::Size);
    const std::size_t next = split - ids.begin();
    for (std::size_t row = next - std::min(next, reach); row < std::min(next + reach, m_model.objects.size());
         ++row)
        if (const ObjectId id(row);
            isOfLoop(id) && (row < next ? isTrialMemory(id) : call.stack && m_model[id].size < asked))
            return true;
    return false;
}

} // namespace clscope::findings
