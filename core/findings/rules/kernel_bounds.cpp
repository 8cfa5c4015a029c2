#include "core/base/words.h"
#include "core/findings/kernel_faults.h"

namespace clscope::findings {
namespace {

bool isNullArgument(const twin::Object& object) {
    return object.kind == twin::Object::Kind::Argument && object.bytes == 0;
}

/// Whether the host may well have laid the elements out differently.
bool layoutIsSuspect(const FaultView& view) {
    const twin::Object& object = view.fault.object;
    if (object.kind != twin::Object::Kind::Argument)
        return false;
    const std::uint64_t size = view.elementBytes(), tight = size - std::min(object.element.padding, size - 1);
    const std::uint64_t reached = view.fault.furthest / size + 1;
    return (object.bytes % reached == 0 && object.bytes / reached >= tight &&
            object.bytes / reached < size) ||
           (size > tight && object.bytes % size != 0);
}

std::string describeReach(const FaultView& view) {
    const model::KernelFault& fault = view.fault;
    const twin::Type& type = fault.object.element;
    const std::uint64_t size = view.elementBytes(), count = fault.object.bytes / size;
    if (type.bytes == 0 || !fault.object.isArray)
        return fmt::format("{} at byte {} of {}, which has {}", counted(fault.site.bytes, "byte"),
                           formatSigned(fault.value), view.object(), counted(fault.object.bytes, "byte"));
    std::string holds = fmt::format("which holds {} {}", formatCount(count), type.name);
    if (type.padding != 0 || fault.object.bytes % size != 0 || layoutIsSuspect(view))
        holds = fmt::format("whose {} hold {} {} of {} each", counted(fault.object.bytes, "byte"),
                            formatCount(count), type.name, counted(size, "byte"));
    const auto last = static_cast<std::int64_t>(static_cast<std::uint64_t>(fault.value) +
                                                std::max(fault.site.bytes, 1U) - 1);
    if (view.indexOf(last) == view.indexOf(fault.value))
        return fmt::format("{}, {}", view.element(), holds);
    return fmt::format("elements {} to {} of {}, {}", formatSigned(view.indexOf(fault.value)),
                       formatSigned(view.indexOf(last)), view.object(), holds);
}

std::string adviseFromNumbers(const FaultView& view) {
    const model::KernelFault& fault = view.fault;
    const twin::Object& object = fault.object;
    const std::uint64_t size = view.elementBytes(), count = object.bytes / size,
                        items = view.launch.workItems;
    const std::uint64_t reached = (fault.furthest + std::max(fault.site.bytes, 1U) - 1) / size + 1;
    const std::uint64_t group = view.launch.groupItems;
    const bool isArgument = object.kind == twin::Object::Kind::Argument;
    if (fault.value < 0)
        return "The index is negative. Leave out or clamp the neighbours that work-items at the edge don't "
               "have, and look for an index that has overflowed an int.";
    if (view.indexOf(fault.value) >= 1LL << 31 && count < 1U << 30)
        return "An index this large is usually a negative number in an unsigned type. Test before "
               "subtracting.";
    if (size > 1 && reached <= object.bytes + group && reached + group >= object.bytes &&
        2 * reached > 3 * count + 2 * group / 3 && isArgument)
        return fmt::format(
            "The launch reaches {}, and the argument has {}. Sizes are given in bytes: multiply by "
            "sizeof({}), or give the kernel a count of elements.",
            counted(reached, "element"), counted(object.bytes, "byte"), object.element.name);
    if (size > 1 && reached == object.bytes)
        return fmt::format(
            "The index runs up to the array's size in bytes, {}. sizeof counts bytes: divide it by the "
            "size of one element.",
            formatCount(object.bytes));
    if (layoutIsSuspect(view))
        return fmt::format(
            "In the kernel a {} takes {}, of which {} padding, and the host seems to use fewer. A "
            "3-vector takes the room of four, and members are aligned to their own size: use the cl_ "
            "types, such as cl_float3, on the host.",
            object.element.name, counted(size, "byte"),
            formatCount(object.element.padding) + (object.element.padding == 1 ? " is" : " are"));
    if (isArgument && object.space != twin::Space::Local && items > count && fault.item + 1 >= count &&
        reached <= items + 1)
        return fmt::format(
            "There are {} for {}, as when the global size is rounded up. Put every access to it under a "
            "test such as `if (i < n)`.",
            counted(items, "work-item"), counted(count, "element"));
    if (reached == count + 1)
        return "It goes one element too far. Look for <= where < was meant, or for a neighbour of the last "
               "element.";
    const std::string need = fmt::format("The launch reaches element {}. ", formatCount(reached - 1));
    if (object.kind == twin::Object::Kind::Member)
        return need + "That lands in the struct's other members. Correct the index, or lengthen the array.";
    if (isArgument && object.space == twin::Space::Local)
        return need + fmt::format("Limit the index, or give clSetKernelArg at least {}.",
                                  counted(reached * size, "byte"));
    if (object.space == twin::Space::Local && group > count)
        return need + fmt::format("A group has {}: make the array as large, or the group smaller.",
                                  counted(group, "work-item"));
    return need + fmt::format("Correct the index, or make room for {}.", counted(reached, "element"));
}

void describeOverrun(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    const std::string action = fmt::format("{} {}", view.kernel(), verbOf(fault.site));
    if (fault.kind == twin::FaultKind::OutsideImage) {
        std::vector<std::string> at, size;
        const auto extent =
            view.memory() ? imageOf(view.model, view.memory()).extent : std::array<std::uint64_t, 3>{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (axis == 0 || extent[axis] > 1 || fault.pixel[axis] != 0) {
                at.push_back(std::to_string(fault.pixel[axis]));
                size.push_back(std::to_string(extent[axis]));
            }
        }
        finding.message =
            fmt::format("{} pixel ({}) of {}.", action, joined(at),
                        view.memory() ? fmt::format("{}, an image of {}", view.object(), joined(size, " x "))
                                      : "an image that has no such pixel");
        finding.advice =
            "Test the coordinates against get_image_width and get_image_height. A read can also use a "
            "sampler with CLK_ADDRESS_CLAMP_TO_EDGE.";
    } else if (fault.object.kind == twin::Object::Kind::Null) {
        finding.message = action + " through a null pointer.";
        finding.advice = "Set the pointer on every path, or test it before this line.";
    } else if (isNullArgument(fault.object)) {
        finding.message = fmt::format("{} through {}, which is null.", action, view.object());
        finding.advice = "Set the argument to a buffer, and check that creating that buffer succeeded.";
    } else {
        finding.message = fmt::format("{} {}.", action, describeReach(view));
        finding.advice = adviseFromNumbers(view);
    }
}

bool isOverrun(const model::KernelFault& fault, bool reads) {
    return (fault.kind == twin::FaultKind::OutOfBounds || fault.kind == twin::FaultKind::OutsideImage) &&
           (fault.site.kind == twin::Site::Kind::Read) == reads;
}

} // namespace

void findOutOfBoundsReads(Inspection& inspection) {
    reportFaults(
        inspection, Rule::OutOfBoundsRead, Severity::Error,
        [](const auto& fault) { return isOverrun(fault, true); }, describeOverrun);
}

void findOutOfBoundsWritesInKernels(Inspection& inspection) {
    reportFaults(
        inspection, Rule::OutOfBoundsWrite, Severity::Error,
        [](const auto& fault) { return isOverrun(fault, false); }, describeOverrun);
}

} // namespace clscope::findings
