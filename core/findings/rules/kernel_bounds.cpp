#include "core/api/queries.h"
#include "core/base/words.h"
#include "core/findings/kernel_faults.h"
#include "core/model/arguments.h"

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

/// Whether some size that would be rounded up to `global` has so many elements in all.
bool roundsUpFrom(api::Sizes global, api::Sizes local, std::uint64_t count) {
    if (global.empty() || global[0] == 0)
        return global.empty() && count == 1;
    // With no local size, a program may still have rounded up to the usual ones. Some add a whole group.
    constexpr std::uint64_t leastUsual = 8, mostUsual = 256;
    const std::uint64_t power = std::min({global[0] & -global[0], mostUsual, global[0] / 4});
    const std::uint64_t step = !local.empty() ? local[0] : power >= leastUsual ? power : 0;
    for (std::uint64_t side = global[0]; side + step >= global[0] && side > 0; --side)
        if (count % side == 0 &&
            roundsUpFrom(global.subspan(1), local.subspan(local.empty() ? 0 : 1), count / side))
            return true;
    return false;
}

/// Whether a launch has a number among its values, or a buffer of so many elements.
bool hasArgumentOf(const FaultView& view, std::uint64_t wanted, bool buffersCount) {
    const Model& model = view.model;
    const std::vector<model::Binding> bindings = bindingsOf(model, model[view.fault.command].launch);
    const std::vector<model::KernelParameter>& parameters = model[view.launch.kernel].parameters;
    for (std::size_t i = 0; i < std::min(bindings.size(), parameters.size()); ++i) {
        const std::optional<api::ElementType> type = parameters[i].elementType();
        if (!bindings[i].setBy || (!type && !parameters[i].type.empty()) ||
            (bindings[i].object && !buffersCount))
            continue;
        const std::uint64_t number =
            bindings[i].object
                ? model[bindings[i].object].size / (type ? type->bytes() : view.elementBytes())
                : api::valueIn<std::uint64_t>(
                      model::Arguments(model, bindings[i].setBy).bytes(Meaning::ArgumentValue));
        if (number == wanted)
            return true;
    }
    return false;
}

/// For a buffer that every work-item has an element of, and that has too few. A test of the index suits a
/// launch that was rounded up, and hides a buffer that is too small.
bool seemsRoundedUp(const FaultView& view, std::uint64_t count) {
    const model::Arguments arguments(view.model, view.fault.command);
    const api::Grid grid = api::launchOf(arguments);
    const std::uint64_t bytes = view.fault.object.bytes;
    if (hasArgumentOf(view, count, false))
        return true;
    const bool countsBytes =
        bytes != count && (bytes == view.launch.workItems || hasArgumentOf(view, bytes, false));
    return !countsBytes && roundsUpFrom(grid.global, grid.local, count) &&
           !hasArgumentOf(view, view.launch.workItems, true);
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
    const bool hasSpareItems = isArgument && object.space != twin::Space::Local && items > count &&
                               fault.item + 1 >= count && reached >= items && reached <= items + 1;
    const std::string sizes =
        fmt::format("There are {} for {}", counted(items, "work-item"), counted(count, "element"));
    if (hasSpareItems && !layoutIsSuspect(view) && seemsRoundedUp(view, count))
        return sizes + ", as when the global size is rounded up. If the last have no work, put every access "
                       "under a test "
                       "such as `if (i < n)`. If they do, the buffer is too small.";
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
    if (hasSpareItems && object.bytes % items == 0)
        return fmt::format(
            "{}. The buffer has {} for each work-item, and a {} takes {}: multiply by the size of that type.",
            sizes, counted(object.bytes / items, "byte"), object.element.name, size);
    if (hasSpareItems)
        return fmt::format(
            "{}, and the launch does not seem to be rounded up. Either the buffer is too small and needs "
            "room for {}, or the "
            "global size is too large. A test of the index would hide the first, and leave results out.",
            sizes, counted(reached, "element"));
    if (reached == count + 1)
        return "It goes one element too far. Look for <= where < was meant, for a neighbour of the last "
               "element, or for a size that is one short.";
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
