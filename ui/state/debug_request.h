#pragma once

#include "core/api/signature.h"
#include "core/model/ids.h"
#include "core/twin/source.h"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clscope::lab {
struct Experiment;
}

namespace clscope::ui {

/// Where the debugger is to open. It names things as the command line does, so that it holds for another run
/// of the same program.
struct DebugRequest {
    /// A value to explain.
    struct Value {
        api::ObjectKind kind = api::ObjectKind::Buffer;
        std::string object; ///< Its number or name.
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
        model::CommandId transfer; ///< What it is seen beside, if that is no launch.
        bool isAfter = true;
    };
    /// What a finding says that a work-item did.
    struct Deed {
        std::string role;
        std::array<std::uint64_t, 3> item{};
        twin::Line line;
        std::optional<std::int64_t> offset; ///< Of an access, in its object.
    };
    /// Another run of the launch, in which to find the first value that differs.
    struct Rival {
        std::string title;
        std::string device;
        std::vector<twin::Source> source;
    };

    std::shared_ptr<const lab::Experiment>
        experiment;     ///< Without one, it is about the session that is shown.
    std::string launch; ///< KERNEL:NTH. Empty for the first, or for a value as it was last written.
    std::optional<Value> value;
    std::vector<Deed> deeds; ///< It opens at the first.
    std::optional<Rival> rival;
};

} // namespace clscope::ui
