#include "core/capture/sanitizer/host_memory.h"

#include "core/capture/call_records.h"
#include "core/capture/process_state.h"
#include "core/capture/queries.h"
#include "core/capture/sanitizer/violation.h"

#include <algorithm>

namespace clscope::capture::sanitizer {
namespace {

using api::CommandKind;

/// `slices` times `rows` runs of `width` bytes.
struct HostBox {
    Word start = 0, width = 0, rows = 1, slices = 1, rowPitch = 0, slicePitch = 0;

    Word end() const { return start + (slices - 1) * slicePitch + (rows - 1) * rowPitch + width; }
    bool overlaps(const HostBox& other) const { return start < other.end() && other.start < end(); }
};

HostBox hostBoxOf(const Invocation& call, Word pointer) {
    const auto region = call.get<const Word*>("region");
    if (!region)
        return {pointer, call.get("size")};
    const auto origin = call.get<const Word*>("host_origin");
    const Word pixel =
        origin ? 1 : ask<Word>(driver.clGetImageInfo, call.get<cl_mem>(1), CL_IMAGE_ELEMENT_SIZE);
    HostBox box{pointer,
                region[0] * pixel,
                region[1],
                region[2],
                call.get(origin ? "host_row_pitch" : "row_pitch"),
                call.get(origin ? "host_slice_pitch" : "slice_pitch")};
    if (!origin && ask<cl_uint>(driver.clGetMemObjectInfo, call.get<cl_mem>(1), CL_MEM_TYPE) ==
                       CL_MEM_OBJECT_IMAGE1D_ARRAY)
        box.rowPitch = std::max(box.rowPitch, box.slicePitch); // Its rows are its layers.
    box.rowPitch = std::max(box.rowPitch, box.width);
    box.slicePitch = box.slicePitch != 0 ? box.slicePitch : box.rowPitch * box.rows;
    if (origin)
        box.start += origin[0] + origin[1] * box.rowPitch + origin[2] * box.slicePitch;
    const bool contiguous = box.rowPitch == box.width && box.slicePitch == box.width * box.rows;
    return contiguous ? HostBox{box.start, box.width * box.rows * box.slices} : box;
}

/// None when some of it is no longer mapped.
std::optional<Word> hashOf(const HostBox& box) {
    constexpr Word piece = 256 << 10;
    std::string copy(std::min(box.width, piece), '\0');
    Word hash = 0;
    for (Word run = 0; run < box.rows * box.slices; ++run) {
        const Word start = box.start + run / box.rows * box.slicePitch + run % box.rows * box.rowPitch;
        for (Word done = 0; done < box.width; done += piece) {
            const Word size = std::min(piece, box.width - done);
            if (!copyWithoutFault(copy.data(), fromWord<const void*>(start + done), size))
                return {};
            hash = hash * 31 + std::hash<std::string_view>()({copy.data(), size});
        }
    }
    return hash;
}

/// A transfer that the program can't know to be over.
struct Transfer {
    SharedEvent event;
    HostBox box;
    Word command = 0;
    std::optional<Word>
        hash; ///< Of a write's source. A read has none: it is here because it changes host memory.
};

struct Transfers {
    std::mutex mutex;
    std::vector<std::shared_ptr<Transfer>> open;

    auto snapshot() {
        const std::lock_guard lock(mutex);
        return open;
    }

    /// Whether there were any. Their events are released after the mutex.
    template <typename Predicate>
    bool remove(Predicate predicate) {
        decltype(open) removed;
        const std::lock_guard lock(mutex);
        const auto rest =
            std::ranges::stable_partition(open, [&](const auto& transfer) { return !predicate(*transfer); });
        std::ranges::move(rest, std::back_inserter(removed));
        open.erase(rest.begin(), rest.end());
        return !removed.empty();
    }

    void add(Transfer transfer) {
        constexpr std::size_t mostWatched = 1024;
        const std::lock_guard lock(mutex);
        if (open.size() < mostWatched || !transfer.hash)
            open.push_back(std::make_shared<Transfer>(std::move(transfer)));
    }
};

void watchSource(const Invocation& command, const SharedEvent& event, const HostBox& box) {
    auto& transfers = processState<Transfers>();
    const auto fillsIt = [&box](const auto& other) { return !other->hash && other->box.overlaps(box); };
    if (command.blocks() || registry().isDeviceVisible(box.start, box.end() - box.start) ||
        std::ranges::any_of(transfers.snapshot(), fillsIt))
        return;
    if (const std::optional<Word> hash = hashOf(box))
        transfers.add({event, box, command.commandToken, hash});
}

/// A later command may change the memory in its turn, which is none of the program's doing.
void watchDestination(const SharedEvent& event, const HostBox& box) {
    auto& transfers = processState<Transfers>();
    transfers.remove([&box](const Transfer& other) { return other.hash && other.box.overlaps(box); });
    transfers.add({event, box});
}

} // namespace

void watchHostMemory(const Invocation& command, const SharedEvent& event) {
    const auto sizeOfObject = [&command] {
        return ask<Word>(driver.clGetMemObjectInfo, command.get<cl_mem>(1), CL_MEM_SIZE);
    };
    switch (command.signature.effect.command) {
    case CommandKind::Write: return watchSource(command, event, hostBoxOf(command, command.get("ptr")));
    case CommandKind::Read: return watchDestination(event, hostBoxOf(command, command.get("ptr")));
    case CommandKind::NativeKernel: return watchDestination(event, {0, ~Word{0}});
    case CommandKind::Map:
    case CommandKind::Unmap:
        if (const Word pointer = command.result != 0 ? command.result : command.get("mapped_ptr"))
            watchDestination(event, {pointer, sizeOfObject()});
        return;
    case CommandKind::Copy:
        if (command.function == Function::clEnqueueSVMMemcpy) {
            watchSource(command, event, {command.get("src_ptr"), command.get("size")});
            watchDestination(event, {command.get("dst_ptr"), command.get("size")});
        }
        return;
    default: return;
    }
}

void checkHostMemory() {
    auto& transfers = processState<Transfers>();
    for (const auto& transfer : transfers.snapshot()) {
        const std::optional<Word> hash = transfer->hash ? hashOf(transfer->box) : std::nullopt;
        // Another thread may have learnt in the meantime that it is over, and then it has gone from the list.
        if (hash != transfer->hash &&
            transfers.remove([&](const Transfer& other) { return &other == transfer.get(); }))
            Violation{hash ? session::ViolationKind::HostMemoryChanged
                           : session::ViolationKind::HostMemoryUnmapped,
                      transfer->command}
                .record();
    }
}

void forgetFinishedWrites() {
    auto& transfers = processState<Transfers>();
    auto finished = transfers.snapshot();
    std::erase_if(finished, [](const auto& transfer) { return stateOf(transfer->event) > CL_COMPLETE; });
    std::ranges::sort(finished);
    transfers.remove([&](const Transfer& transfer) {
        return std::ranges::binary_search(finished, &transfer, {},
                                          [](const auto& other) -> const Transfer* { return other.get(); });
    });
}

} // namespace clscope::capture::sanitizer
