#include "core/findings/inspection.h"
#include "core/findings/ordering.h"
#include "core/findings/regions.h"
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
    if (skipsBetween(model, model[read.root].createdBy, command.call))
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

void reportRead(Inspection& inspection, CommandId command, model::MemoryAccess read, std::uint64_t missing) {
    const Model& model = inspection.model;
    // A kernel is only presumed to read a parameter that is not const, or the unwritten part of one that is.
    read.certain &= !model[command].launch || missing == read.region.bytes();
    const Severity severity = read.certain ? Severity::Warning : Severity::Note;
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
    finding->object = read.object;
    relateCreation(model, read.object, finding->related);
}

} // namespace

void findUninitializedReads(Inspection& inspection) {
    const Model& model = inspection.model;
    WrittenBytes written(model);
    AccessReader reader(model);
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
                reportRead(inspection, id, access, missing);
        }
        if (!command.launch)
            addWrites();
        // Whatever the flags say, the kernel may have written through a parameter that is not const.
        for (const model::MemoryAccess& access : accesses)
            if (!access.certain)
                written.add(access, false);
    }
}

} // namespace clscope::findings
