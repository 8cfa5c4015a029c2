#pragma once

#include "core/query/filter.h"

#include <stop_token>

/// Who holds the memory. Each function is one pass over the objects, so call it from a BackgroundTask.
namespace clscope::ui {

/// Objects with something in common: the line that created them and their kind, their context, or their kind.
struct Holding {
    model::ObjectId example; ///< The first that is alive, or else the first.
    std::string caller;      ///< "main.c:12", where that tells it from other holdings of its line.
    std::uint64_t created = 0;
    std::uint64_t createdBytes = 0;
    std::uint64_t alive = 0;
    std::uint64_t bytes = 0;          ///< Requested by those that are alive.
    std::uint64_t untouchedBytes = 0; ///< Of `bytes`, in objects that nothing ever uses.
};

enum class Grouping : std::uint8_t { Line, Context, Kind };

/// What was alive at one moment. Holdings with the most bytes come first, and then those with the most
/// objects.
struct Census {
    Nanoseconds time = 0;
    Holding total;
    std::array<std::vector<Holding>, 3> holdings; ///< By Grouping.
};

Census takeCensus(const model::Model& model, Nanoseconds time, const query::Filter& filter,
                  const std::stop_token& stop);

/// The objects that share `example`'s holding.
struct Kinship {
    Grouping grouping{};
    model::ObjectId example;
};

/// The requested bytes, over time, of the objects that pass the filter and are kin.
model::Series requestedBy(const model::Model& model, const query::Filter& filter,
                          std::optional<Kinship> kinship, const std::stop_token& stop);

/// The global memory of a context's smallest device; zero when that is not known.
std::uint64_t limitOf(const model::Model& model, model::ObjectId context);

} // namespace clscope::ui
