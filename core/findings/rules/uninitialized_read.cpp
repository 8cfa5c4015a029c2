#include "core/findings/costs.h"
#include "core/findings/inspection.h"
#include "core/findings/launch_facts.h"
#include "core/findings/ordering.h"
#include "core/findings/regions.h"
#include "core/model/sites.h"
#include "core/model/skips.h"

#include <utility>

namespace clscope::findings {
namespace {

/// Which bytes of each memory object have been written so far.
class WrittenBytes {
public:
    explicit WrittenBytes(const Model& model)
        : m_model(model), m_hidden(model), m_whole(model.objects.size()) {}

    bool whole(ObjectId root) {
        if (!m_whole[root.index()] &&
            ((m_model[root].flags & CL_MEM_COPY_HOST_PTR) != 0 || m_hidden.reaches(root)))
            m_whole[root.index()] = true;
        return m_whole[root.index()];
    }

    /// A write that was refused counts in full, so that its error is not followed by warnings.
    void add(const model::MemoryAccess& write, bool refused) {
        if (whole(write.root))
            return;
        const model::Region all{0, m_model[write.root].size};
        if (!refused && !covers(write.region, all))
            return m_parts[write.root].insert(write.region);
        m_whole[write.root.index()] = true;
        m_parts.erase(write.root);
    }

    std::uint64_t missingFrom(const model::MemoryAccess& read) {
        if (whole(read.root))
            return 0;
        const auto parts = m_parts.find(read.root);
        return read.region.bytes() - (parts == m_parts.end() ? 0 : parts->second.countOf(read.region));
    }

private:
    const Model& m_model;
    HiddenAccess m_hidden;
    std::vector<bool> m_whole;
    std::unordered_map<ObjectId, ByteSet> m_parts;
};

/// Whether the object has exactly one element for each work-item, and at most half of them are written. That
/// is what an upload leaves whose size was given in elements.
bool mostlyUnwrittenForLaunch(const Model& model, const model::Launch& launch,
                              const model::MemoryAccess& read, std::uint64_t missing) {
    const std::vector<model::KernelParameter>& parameters = kernelOf(model, launch.kernelObject).parameters;
    if (missing < read.region.bytes() / 2 || std::cmp_greater_equal(read.kernelArgument, parameters.size()))
        return false;
    const std::optional<api::ElementType> type = parameters[read.kernelArgument].elementType();
    return type && launch.workItems * type->bytes() == read.region.bytes();
}

/// Whether the object's next transfer writes the same bytes back from where this one read them to. That is
/// how OpenCV, for one, lets the host fill a buffer on a device that does not share its memory.
bool standsInForMap(const Model& model, CommandId id, const model::MemoryAccess& read) {
    constexpr std::size_t reach = 1000;
    if (model[id].kind != api::CommandKind::Read)
        return false;
    for (const CommandId later :
         model.commands.ids() | std::views::drop(id.index() + 1) | std::views::take(reach)) {
        if (model[model[later].call].subject != read.object)
            continue;
        const std::vector<model::MemoryAccess> accesses = accessesOf(model, later);
        return model[later].kind == api::CommandKind::Write && !accesses.empty() &&
               covers(accesses.front().region, read.region) &&
               hostTransferOf(model, later).pointer == hostTransferOf(model, id).pointer;
    }
    return false;
}

bool excused(Inspection& inspection, CommandId id, const model::MemoryAccess& read, std::uint64_t missing) {
    const Model& model = inspection.model;
    const model::Command& command = model[id];
    const bool maps = command.kind == api::CommandKind::Map;
    // A kernel, or the host through a map, may well keep to the part that was written.
    if (missing < read.region.bytes() &&
        (maps || (command.launch && !mostlyUnwrittenForLaunch(model, model[command.launch], read, missing))))
        return true;
    // Mapping such a buffer is the usual way to get pinned host memory, which is then filled unseen.
    if (maps && (model[read.root].flags & CL_MEM_ALLOC_HOST_PTR) != 0)
        return true;
    if (inspection.claimed(command.call) || inspection.hasUnseenCommands(model.processOf(command.call)))
        return true;
    if (skipsBetween(model, model[read.root].createdBy, command.call) ||
        inspection.probes.isTrialMemory(read.root))
        return true;
    // Behind a user event, it can run after a write that is enqueued later.
    if (!inspection.made(Function::clCreateUserEvent))
        return false;
    const Nanoseconds start = inspection.ordering().earliestStart(id);
    for (std::size_t i = id.index() + 1, end = std::min(model.commands.size(), i + 100); i < end; ++i)
        if (inspection.ordering().knownOverAt(CommandId(i)) <= start)
            return true;
    return start == model::never;
}

/// Whether the launch was seen to read through the argument, or its code leaves it no choice.
bool isSureToRead(const Model& model, LaunchFacts& facts, CommandId launch, int argument) {
    const auto checked = model.checkedLaunches.find(launch);
    return (checked != model.checkedLaunches.end() && argument < 64 &&
            (checked->second.didRead >> argument & 1)) ||
           facts.alwaysReads(launch, argument);
}

void reportRead(Inspection& inspection, LaunchFacts& facts, CommandId command, model::MemoryAccess read,
                std::uint64_t missing) {
    const Model& model = inspection.model;
    if (model[command].launch) {
        const twin::KernelFacts* kernel = facts.of(command);
        if (kernel && std::cmp_less(read.kernelArgument, kernel->parameters.size()) &&
            !kernel->parameters[read.kernelArgument].mayRead)
            return;
        // A kernel is only presumed to read a parameter that is not const, or the unwritten part of one that
        // is.
        read.certain = read.certain && missing == read.region.bytes() &&
                       isSureToRead(model, facts, command, read.kernelArgument);
    }
    // Whether the host used what it read before it wrote over that is not known.
    const bool isWrittenBack = standsInForMap(model, command, read);
    if (isWrittenBack && !libraryOf(model, model[command].call).empty())
        return;
    const Severity severity = read.certain && !isWrittenBack ? Severity::Warning : Severity::Note;
    Finding* finding = inspection.claim(Rule::UninitializedRead, severity, command, read.kernelArgument);
    if (!finding)
        return;
    const std::string unwritten =
        missing < read.region.bytes()
            ? fmt::format("{} of those {}", formatCount(missing), counted(read.region.bytes(), "byte"))
        : missing < model[read.object].size
            ? (missing == 1 ? "that byte" : "those " + counted(missing, "byte"))
            : "it";
    finding->message =
        fmt::format("{} {} {}, but nothing has written {}.", capitalized(actorOf(model, command)),
                    verbOf(read), reachedObject(model, command, read.object, read.kernelArgument), unwritten);
    finding->advice =
        "New memory holds whatever was there before, even if some drivers hand out zeros. Write or "
        "fill it first, or create it with CL_MEM_COPY_HOST_PTR.";
    if (!read.certain && (model[read.object].flags & CL_MEM_READ_ONLY) != 0)
        finding->advice += " If it is the kernel's output, the mistake is the flag CL_MEM_READ_ONLY.";
    if (isWrittenBack)
        finding->advice += " If the host replaces all of it before it writes it back, the read can go.";
    if (!read.certain && !model.recording.checkKernels)
        finding->advice += " --check-kernels tells whether the kernel reads it.";
    finding->object = read.object;
    relateCreation(model, read.object, finding->related);
}

} // namespace

void findUninitializedReads(Inspection& inspection) {
    const Model& model = inspection.model;
    WrittenBytes written(model);
    AccessReader reader(model);
    LaunchFacts facts(model);
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        const model::Call& call = model[command.call];
        // Most transfers use one buffer, long since written: their arguments need no decoding.
        const bool oneObject = !command.launch && command.kind != api::CommandKind::Copy &&
                               command.kind != api::CommandKind::NativeKernel &&
                               model[ObjectKind::Svm].created == 0;
        if (oneObject && call.subject && api::isMemory(model[call.subject].kind) &&
            written.whole(placementOf(model, call.subject).root))
            continue;

        const std::span<const model::MemoryAccess> accesses = reader.of(id);
        const auto addWrites = [&] {
            for (const model::MemoryAccess& access : accesses)
                if (writes(access.access))
                    written.add(access, call.failed());
        };
        if (command.launch) // A kernel may read through one argument what it writes through another.
            addWrites();
        for (const model::MemoryAccess& access : accesses) {
            const std::uint64_t missing =
                access.access == api::Access::Read && !call.failed() ? written.missingFrom(access) : 0;
            if (missing > 0 && !excused(inspection, id, access, missing))
                reportRead(inspection, facts, id, access, missing);
        }
        if (!command.launch)
            addWrites();
        // Whatever the flags say, the kernel may have written through a parameter that is not const.
        for (const model::MemoryAccess& access : accesses)
            if (!access.certain)
                written.add(access, false);
    }
    findUnwrittenResults(inspection);
}

} // namespace clscope::findings
