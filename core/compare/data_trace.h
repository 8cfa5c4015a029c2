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
        std::shared_ptr<const std::vector<twin::Source>> source;
    };

    std::vector<Launch> launches;
    std::uint64_t unmeasured = 0; ///< Launches that are not among them.
    bool isWhole = true;          ///< It has no skipped part, and reaches the run's end.
    std::unordered_map<std::uint64_t, model::StoredBytes> bytes; ///< By hash.
    std::shared_ptr<const session::LargeBlobs> largeBlobs;

    /// Null if it has no such launch.
    const Launch* find(std::string_view kernel, std::uint64_t number) const;
    /// None if they were not kept.
    std::optional<std::string> bytesOf(const model::Version& version) const;
    /// What a launch's parameter held before or after it, if that was kept.
    std::optional<std::string> bytesOf(const Launch& launch, std::string_view parameter, bool isAfter) const;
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
    bool areInputsKnown = true;    ///< Whether each of them is known to be equal or to differ.

    std::string describe() const;
};

/// The counts end at the first difference.
struct DataComparison {
    std::optional<FirstDifference> difference;
    std::uint64_t matching =
        0; ///< Pairs of launches whose outputs are known to be equal, within the tolerance.
    /// Pairs whose outputs are not the same bytes, where it can't be told if rounding accounts for that.
    std::uint64_t undecided = 0;
    std::string firstUndecided; ///< "launch 3 of kernel 'blur', in out"
    std::uint64_t unpaired = 0; ///< Launches that only one session has, or that were not measured.
    bool isWhole = true;        ///< Both sessions are, and the comparison was not stopped.

    bool agrees() const { return !difference && matching > 0 && undecided == 0 && unpaired == 0 && isWhole; }
    std::string describe() const;
};

/// Launches are paired by kernel and number. Without a tolerance, each output gets one that suits its type.
DataComparison compareData(const DataTrace& before, const DataTrace& after,
                           std::optional<data::Tolerance> tolerance = {}, const std::stop_token& stop = {});

} // namespace clscope::compare
