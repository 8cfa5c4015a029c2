#pragma once

#include "core/model/model.h"

#include <map>
#include <set>

namespace clscope::findings {

/// Tells the failed calls that are a program's way to learn what it can have from those that are mistakes.
class Probes {
public:
    explicit Probes(const model::Model& model) : m_model(model) {}

    bool includes(model::CallId failed);
    bool includes(model::CommandId failed);
    /// Whether the object only served to find out how much memory there is.
    bool isTrialMemory(model::ObjectId memory);

private:
    bool isRefusedCache(model::CallId failed);
    bool looksForKernel(model::CallId failed) const;
    bool isLibrarysTrial(model::CallId failed);
    bool triesMemory(model::CallId failed, int status);
    bool goesOn(model::CallId failed) const;
    bool succeedsLater(model::CallId failed, api::Function function);

    const model::Model& m_model;
    /// The last call of each function that succeeded in each process. It is filled on first use.
    std::map<std::pair<model::ProcessId, api::Function>, model::CallId> m_lastSuccesses;
    std::optional<std::set<model::ObjectId>> m_trialMemory;
};

} // namespace clscope::findings
