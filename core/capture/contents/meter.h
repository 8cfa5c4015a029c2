#pragma once

#include "core/capture/contents/value_layout.h"
#include "core/capture/owned.h"
#include "core/capture/tracking/side_commands.h"
#include "core/session/contents.h"

#include <map>
#include <mutex>

namespace clscope::capture {

/// Some bytes of a memory object.
struct Extent {
    const Tracked& object;
    Word offset = 0;
    Word size = 0;
};

/// All of it. An image counts as tightly packed.
Extent wholeOf(const Tracked& object);

/// What the device was asked about an extent. It can be read once the side commands have ended.
struct Reading {
    ResultPlace
        results; ///< Without a sheet if it could not be asked. That sheet's read follows all its commands.
    SideCommands::Bytes bytes; ///< Null unless they were wanted.
    std::optional<api::Scalar> scalar;
    bool inDoubles = false;

    std::pair<session::Statistics, session::RangeRests> statistics(Word size) const;
    session::Sample sample() const;
};

/// Measures memory with a kernel of the layer's own. One belongs to each context.
class Meter : public std::enable_shared_from_this<Meter> {
public:
    explicit Meter(cl_context context) : m_context(context) {}

    struct Order {
        Reading* reading = nullptr; ///< That is to be filled in.
        Extent extent;
        ValueLayout layout;
        bool withBytes = false;
    };
    /// Those of one type share a launch, and all share one read of the results.
    void read(SideCommands& side, cl_device_id device, std::span<const Order> orders);

private:
    /// The kernel for one device and type. Several threads may launch it, each with a copy of its own.
    struct Variant {
        Owned<cl_program> program;
        std::map<std::string_view, std::vector<Owned<cl_kernel>>> idle;
        Word group = 1;
        Word mostGroups = 1;
        bool inDoubles = false;

        Word groupsFor(Word bytes) const;
    };

    /// An order that is ready for the kernel.
    struct Job {
        const Order* order = nullptr;
        Variant* variant = nullptr;
        Storage where;
        cl_mem table = nullptr;
        Word groups = 0;
        std::shared_ptr<_cl_mem> scratch; ///< Takes the groups' results, if they are too many to fetch.
    };

    struct VariantKey {
        cl_device_id device;
        std::optional<api::Scalar> scalar;
        bool hasRuns;

        auto operator<=>(const VariantKey&) const = default;
    };

    Variant build(const VariantKey& key) const;
    Variant* variantFor(cl_device_id device, const ValueLayout& layout);
    std::optional<Job> prepare(SideCommands& side, cl_device_id device, const Order& order);
    bool launch(SideCommands& side, std::span<const Job> jobs);
    /// Runs `use` with a kernel that no other thread has meanwhile.
    template <typename Use>
    bool withKernel(Variant& variant, const char* name, Use use);
    /// The runs, where the kernel can read them. Null if the device has no room.
    cl_mem tableOf(const std::vector<ScalarRun>& runs);
    /// A buffer of at least this size, which returns to the pool. Null past the budget.
    std::shared_ptr<_cl_mem> borrow(Word bytes);

    const cl_context m_context;
    std::mutex m_mutex; ///< The driver is never called under it.
    std::map<VariantKey, Variant> m_variants;
    std::map<std::vector<ScalarRun>, Owned<cl_mem>> m_tables;
    std::multimap<Word, Owned<cl_mem>> m_idleBuffers;
    Word m_bufferBytes = 0;
};

} // namespace clscope::capture
