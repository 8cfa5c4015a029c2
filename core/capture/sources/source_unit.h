#pragma once

#include "core/capture/owned.h"
#include "core/twin/compiler.h"

#include <map>
#include <mutex>

namespace clscope::capture {

/// One translation unit, as the program compiled it.
class SourceUnit {
public:
    /// It takes the working folder as it is now.
    SourceUnit(std::string text, std::string options, std::vector<twin::Header> headers);
    /// Source that an earlier run has preprocessed.
    SourceUnit(twin::GivenSource given, twin::Expanded expanded)
        : m_source{std::move(given.text), std::move(given.options)}, m_remembered(std::move(expanded)) {}

    twin::GivenSource given() const { return {m_source.text, m_source.options}; }

    /// Whether it may read files, which could be changed or gone by the time of a launch.
    bool includesFiles() const;
    /// Preprocessed as the device would. This is done once.
    twin::Expanded expandedFor(cl_context context, cl_device_id device);

    /// Whether it can do without these extensions.
    twin::Review reviewWithout(std::vector<std::string> lacking, cl_context context,
                               cl_device_id device) const;

private:
    std::mutex m_mutex;
    twin::Source m_source;
    std::optional<twin::Expanded> m_remembered;
    std::map<cl_device_id, twin::Expanded> m_expanded;
};

using SourceUnits = std::vector<std::shared_ptr<SourceUnit>>;

std::vector<twin::Expanded> expandAll(const SourceUnits& units, cl_context context, cl_device_id device);

const twin::Compiler& twinCompiler();

} // namespace clscope::capture
