#pragma once

#include "core/query/command_data.h"
#include "ui/arrays/array_viewer.h"
#include "ui/state/workspace.h"

namespace clscope::ui {

/// What the Data page is asked to show. Each part that is missing or does not fit gets a default.
struct DataWish {
    model::CommandId command;
    model::ObjectId object; ///< The memory to view, which goes before
    std::string memory;     ///< the name of its parameter.
    std::string number;     ///< The argument to plot, in the place of the memory's history.
    bool before = false;
    Nanoseconds time = model::never; ///< Without a command: the object as it was then.
    OtherRun other;
};

/// All that the page shows, worked out in the background.
struct DataScene {
    model::CommandId command;
    std::vector<std::string> kernels;
    std::vector<model::CommandId> launches;   ///< Of the command's kernel.
    std::vector<std::uint64_t> launchNumbers; ///< Of those, in the whole run.
    std::uint64_t launchCount = 0;
    std::vector<query::Datum> data;
    std::vector<bool> changing;        ///< For each number in `data`: whether it differs among the launches.
    std::optional<std::size_t> memory; ///< Rows of `data`.
    std::optional<std::size_t> number;
    std::array<model::CommandId, 2> neighbours; ///< The launches before and after it, of any kernel.
    QString story;                     ///< Rich text: the host's line, and what was read and written.
    std::vector<QString> structs;      ///< For each row of `data` that holds structs: "1,000 × Body".
    std::vector<query::Held> versions; ///< Of the memory.
    std::size_t version = 0;           ///< The one that is shown, from 1. Zero before the first.
    model::ValueType type;             ///< Of the memory.
    ViewedArray viewed;
    query::Trend trend;
};

DataScene composeScene(const model::Model& model, const DataWish& wish, const std::stop_token& stop);

} // namespace clscope::ui
