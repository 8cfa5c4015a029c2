#pragma once

#include "core/model/versions.h"

#include <CLI/CLI.hpp>

#include <string>

namespace clscope::cli {

/// Which memory object of a session a command is about, and at what moment.
class MemoryOptions {
public:
    /// The object must outlive the parsing.
    void declare(CLI::App& app);

    /// These throw Error.
    void requireObject() const;
    model::ObjectId objectIn(const model::Model& model) const;
    model::Moment momentIn(const model::Model& model, model::ObjectId object) const;
    /// A sentence, if the last contents were asked for and something may have changed them unmeasured.
    std::string doubtIn(const model::Model& model, model::ObjectId object) const;

private:
    api::ObjectKind m_kind{};
    std::string m_name;
    std::string m_afterLaunch;
    std::string m_beforeLaunch;
};

} // namespace clscope::cli
