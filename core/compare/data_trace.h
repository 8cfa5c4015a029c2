#pragma once

#include "core/data/statistics.h"
#include "core/model/versions.h"

namespace clscope::compare {

/// What a session's launches were given and what they left, in a form that outlives its model.
struct DataTrace {
    struct Memory {
        std::string parameter;
        model::Version before;
        std::optional<model::Version> after; ///< None if the launch cannot write it.
        bool wasWritten = false;             ///< Or else it began with whatever the memory held.
        bool isNormalized = false; ///< An image of whole numbers that devices round in their own ways.
        std::shared_ptr<const model::Interpretation> interpretation;
    };
    struct Launch {
        std::string kernel;
        std::uint64_t number = 0;
        model::CommandId command;
        std::string device;
        std::vector<Memory> memory;
        std::vector<model::NamedNumber> numbers;
    };

    std::vector<Launch> launches;
    std::unordered_map<std::uint64_t, model::StoredBytes> bytes; ///< By hash.
    std::shared_ptr<const session::LargeBlobs> largeBlobs;
};

/// Null for a session without --contents.
std::shared_ptr<const DataTrace> dataTraceOf(const model::Model& model);

/// The first launch whose output is not the same in two sessions.
struct FirstDifference {
    std::string kernel;
    std::uint64_t launch = 0;
    std::string argument;
    std::array<model::CommandId, 2> commands; ///< In each session.
    std::array<std::string, 2> devices;
    std::string outputs;           ///< Where and by how much, as a clause.
    std::string inputs;            ///< Which of them differed. Empty if none did.
    std::optional<double> largest; ///< None when only statistics could be compared.

    std::string describe() const;
};

struct DataComparison {
    std::optional<FirstDifference> difference;
    std::uint64_t compared = 0;
    std::uint64_t byStatistics = 0; ///< Launches of which a session has no bytes.
    std::uint64_t unmatched = 0;    ///< Those that only one session has, or that were not measured.

    std::string describe() const;
};

/// Launches are paired by kernel and number. Without a tolerance, each output gets one that suits its type.
DataComparison compareData(const DataTrace& before, const DataTrace& after,
                           std::optional<data::Tolerance> tolerance = {}, const std::stop_token& stop = {});

} // namespace clscope::compare
