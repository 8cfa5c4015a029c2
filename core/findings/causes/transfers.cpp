#include "core/findings/causes/diagnosis.h"

#include <bit>

namespace clscope::findings {
namespace {

void checkHostAccess(Diagnosis& call, api::CommandKind kind, ObjectId memory) {
    const std::uint64_t mapFlags = call.arguments.number(Meaning::MapFlags);
    const bool reads = kind == api::CommandKind::Read || (mapFlags & CL_MAP_READ) != 0;
    const bool writes =
        kind == api::CommandKind::Write || (mapFlags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
    const auto check = [&](bool wanted, std::uint64_t flag, const char* verb) {
        if (const std::uint64_t bar = call.model[memory].flags & (flag | CL_MEM_HOST_NO_ACCESS);
            wanted && bar != 0)
            call.broken(CL_INVALID_OPERATION,
                        fmt::format("the host may not {} {}, which has {}", verb, call.name(memory),
                                    api::flagNames(api::Type::MemFlags, bar)),
                        "Create it without that flag, or copy through a buffer that the host may use.",
                        memory);
    };
    check(reads, CL_MEM_HOST_WRITE_ONLY, "read");
    check(writes, CL_MEM_HOST_READ_ONLY, "write");
}

void checkRectangle(Diagnosis& call, const api::TransferEnd& side) {
    const auto region = call.triple(Meaning::Region);
    if (!call.triple(side.origin) || !region || !call.arguments.has(side.rowPitch) ||
        std::ranges::count(*region, 0) > 0)
        return;
    const std::string_view rowName = call.name(side.rowPitch), sliceName = call.name(side.slicePitch);
    const api::Region box = api::regionOf(call.arguments, side, [](Meaning) { return api::ImageShape(); });
    const std::uint64_t width = box.width, height = box.rows, row = box.rowPitch, slice = box.slicePitch;
    const char* advice = "Pitches and region[0] count bytes; region[1] and region[2] count rows and slices.";
    if (row < width)
        call.broken(CL_INVALID_VALUE,
                    fmt::format("{} is {}, less than the {} bytes of region[0]", rowName, row, width),
                    advice);
    else if (slice < row * height)
        call.broken(
            CL_INVALID_VALUE,
            fmt::format("{} is {}, less than {} of {} bytes", sliceName, slice, counted(height, "row"), row),
            advice);
    else if (slice % row != 0)
        call.broken(CL_INVALID_VALUE,
                    fmt::format("{} {} is not a multiple of {} {}", sliceName, slice, rowName, row), advice);
    const std::uint64_t end = box.end();
    const ObjectId buffer = call.arguments.signature()[side.memory].type == api::Type::Handle
                                ? call.known(side.memory)
                                : ObjectId();
    if (buffer && end > call.model[buffer].size)
        call.broken(CL_INVALID_VALUE,
                    fmt::format("the region {} with row pitch {} ends at byte {}, {} past the end of {}",
                                extentText(*region), row, end, counted(end - call.model[buffer].size, "byte"),
                                call.name(buffer)),
                    advice, buffer);
}

void checkFill(Diagnosis& call) {
    constexpr std::uint64_t largestPattern = 128;
    const std::uint64_t pattern = call.arguments.number(Meaning::PatternSize);
    if (!std::has_single_bit(pattern) || pattern > largestPattern)
        return call.broken(CL_INVALID_VALUE,
                           fmt::format("pattern_size is {}, not a power of two from 1 to 128", pattern),
                           "It is the size of one element. For other patterns use a kernel.");
    const bool ofSvm = !call.arguments.has(Meaning::TargetOffset);
    for (const Meaning parameter : {ofSvm ? Meaning::Target : Meaning::TargetOffset, Meaning::Size})
        if (const std::uint64_t value = call.arguments.number(parameter); value % pattern != 0)
            call.broken(CL_INVALID_VALUE,
                        fmt::format("{} {} is not a multiple of pattern_size {}", call.name(parameter), value,
                                    pattern),
                        "Offset and size count bytes, and must cover whole patterns.");
}

void checkUnmap(Diagnosis& call, ObjectId memory) {
    const std::uint64_t pointer = call.arguments.number(Meaning::MappedPointer);
    const CommandId self = call.model.commandOf(call.id);
    for (const model::Mapping& mapping : call.model.mappings | std::views::reverse) {
        if (mapping.pointer != pointer || mapping.map > self ||
            call.model.processOf(mapping.object) != call.model.processOf(call.id))
            continue;
        const Related mapped{"mapped here", call.model[mapping.map].call};
        if (mapping.object != memory)
            call.broken(CL_INVALID_VALUE, {fmt::format("mapped_ptr is a mapping of {}, not of {}",
                                                       call.name(mapping.object), call.name(memory)),
                                           "Unmap the object that was mapped.",
                                           {mapped}});
        else if (mapping.unmap < self)
            call.broken(CL_INVALID_VALUE,
                        {fmt::format("this mapping of {} was already unmapped", call.name(memory)),
                         "Unmap once for each map.",
                         {mapped, {"unmapped here", call.model[mapping.unmap].call}}});
        return;
    }
    call.broken(CL_INVALID_VALUE,
                fmt::format("mapped_ptr {:#x} is not what a map of {} returned", pointer, call.name(memory)),
                "Keep the pointer that the map returned, and don't advance it.", memory);
}

void checkLinearRanges(Diagnosis& call) {
    const std::uint64_t size = call.arguments.number(Meaning::Size);
    if (size == 0 && call.code == CL_INVALID_VALUE)
        call.broken(CL_INVALID_VALUE, "size is 0", "Skip the call when there is nothing to transfer.");
    for (const api::TransferEnd& end : {api::sourceEnd, api::targetEnd}) {
        const api::Type type = call.arguments.signature()[end.memory].type;
        const ObjectId memory = call.known(end.memory);
        if (memory && api::isAddress(type))
            checkRange(call, memory, call.arguments.number(end.memory) - call.model[memory].address, size);
        else
            checkRange(call, memory, call.arguments.number(end.offset), size);
        if (!memory && type == api::Type::SvmPointer)
            call.broken(CL_INVALID_VALUE,
                        fmt::format("{} is not in an SVM allocation", call.name(end.memory)),
                        "Use memory from clSVMAlloc.");
    }
}

void checkOverlap(Diagnosis& call) {
    const ObjectId source = call.known(Meaning::Source), target = call.known(Meaning::Target);
    const model::Placement from = placementOf(call.model, source), to = placementOf(call.model, target);
    std::string text = "source and destination overlap";
    if (from.root)
        text += " in " + call.name(from.root);
    if (call.arguments.has(Meaning::SourceOffset) && call.arguments.has(Meaning::TargetOffset))
        text += fmt::format(": {} are copied from offset {} to offset {}",
                            counted(call.arguments.number(Meaning::Size), "byte"),
                            from.offset + call.arguments.number(Meaning::SourceOffset),
                            to.offset + call.arguments.number(Meaning::TargetOffset));
    call.broken(CL_MEM_COPY_OVERLAP, text, "Copy through a second buffer.", from.root);
}

} // namespace

void checkRange(Diagnosis& call, ObjectId memory, std::uint64_t offset, std::uint64_t size) {
    if (!memory)
        return;
    const std::uint64_t has = call.model[memory].size;
    if (offset <= has && size <= has - offset)
        return;
    constexpr std::uint64_t largestElement = 128;
    const std::uint64_t excess = offset + size - has;
    const bool inElements = offset == 0 && has > 0 && size % has == 0 && size / has <= largestElement;
    call.broken(
        CL_INVALID_VALUE,
        fmt::format("{} bytes at offset {} exceed the {} bytes of {} by {} byte{}", size, offset, has,
                    call.name(memory), excess, excess == 1 ? "" : "s"),
        inElements
            ? fmt::format("That is exactly {} times its size: was it created with a number of elements "
                          "where bytes are meant?",
                          size / has)
            : "Sizes and offsets count bytes. Make the range smaller, or the buffer larger.",
        memory);
}

void checkTransfer(Diagnosis& call) {
    const api::CommandKind kind = call.arguments.signature().effect.command;
    if (kind == api::CommandKind::None)
        return;
    if (const ObjectId memory =
            call.known(kind == api::CommandKind::Write ? Meaning::Target : Meaning::Source))
        checkHostAccess(call, kind, memory);
    if (const auto region = call.triple(Meaning::Region); region && std::ranges::count(*region, 0) > 0)
        call.broken(CL_INVALID_VALUE,
                    fmt::format("region is {}, and no part of it may be 0", extentText(*region)),
                    "An axis that is not used has the size 1.");
    checkRectangle(call, api::sourceEnd);
    checkRectangle(call, api::targetEnd);
    if (call.arguments.has(Meaning::Size))
        checkLinearRanges(call);
    if (call.arguments.has(Meaning::PatternSize))
        checkFill(call);
    if (const std::uint64_t flags = call.arguments.number(Meaning::MapFlags);
        (flags & CL_MAP_WRITE_INVALIDATE_REGION) != 0 && (flags & (CL_MAP_READ | CL_MAP_WRITE)) != 0)
        call.broken(
            CL_INVALID_VALUE,
            fmt::format("the flags {} exclude each other", api::flagNames(api::Type::MapFlags, flags)),
            "CL_MAP_WRITE_INVALIDATE_REGION stands alone.");
    if (const ObjectId memory = call.known(Meaning::Memory);
        memory && call.arguments.has(Meaning::MappedPointer))
        checkUnmap(call, memory);
    if (call.code == CL_MEM_COPY_OVERLAP)
        checkOverlap(call);
    if (call.code == CL_INVALID_OPERATION && call.limit(CL_DEVICE_SVM_CAPABILITIES) == 0U &&
        functionOf(call.model, call.id).starts_with("clEnqueueSVM"))
        call.broken(call.code, "the device does not support SVM", "Ask CL_DEVICE_SVM_CAPABILITIES first.");
}

} // namespace clscope::findings
