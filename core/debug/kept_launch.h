#pragma once

#include "core/base/error.h"
#include "core/lab/launch_memory.h"
#include "core/lab/worker/protocol.h"
#include "core/model/versions.h"
#include "core/twin/orders.h"

#include <optional>
#include <string>
#include <vector>

namespace clscope::debug {

using twin::Triple;

/// The session lacks what a launch was given. Tracing the program again can get that.
class InputsNotKept : public Error {
public:
    using Error::Error;
};

/// The work-items of a launch. Each is named by its global id.
struct Grid {
    std::size_t dimensions = 1;
    Triple global{1, 1, 1};
    Triple offset{};
    std::optional<Triple> local; ///< None where it was left to the driver.

    std::uint64_t items() const { return global[0] * global[1] * global[2]; }
    bool has(const Triple& item) const;
    /// Counted through the launch, dimension 0 fastest.
    Triple itemAt(std::uint64_t number) const;
    std::uint64_t numberOf(const Triple& item) const;
    /// "(5, 2)", or "5" in one dimension.
    std::string nameOf(const Triple& item) const;
    /// Reads "5" or "5,2". Throws Error for one that the launch does not have.
    Triple itemNamed(std::string_view text) const;
    data::Shape shape() const;
};

/// All that is needed to run a recorded launch again.
struct KeptLaunch {
    struct Memory : lab::MemoryBlock {
        lab::protocol::Create creation;
        model::Interpretation shown;
        bool mayChange = false;
    };
    struct Argument {
        std::string name;
        lab::protocol::Argument value;
        model::CallId setBy;
        model::ObjectId object;
        std::optional<std::size_t> memory; ///< The one that it lies in,
        std::uint64_t offset = 0;          ///< and where.
        std::uint64_t bytes = 0;
    };

    /// Throws InputsNotKept, or Error.
    KeptLaunch(const model::Model& model, model::CommandId launch);

    model::CommandId command;
    std::string kernel;
    std::uint64_t number = 0;
    std::string device;
    Grid grid;
    std::vector<twin::Source> units;
    std::vector<Memory> memories;
    std::vector<Argument> arguments;
    Nanoseconds duration = 0;
    bool hasOutput = false; ///< Or else `after` means nothing.
    bool hasEnded = false;
    bool hasRace = false; ///< That --check-kernels found in this kernel.
};

} // namespace clscope::debug
