#pragma once

#include "core/api/names.h"
#include "core/api/opencl.h"
#include "core/findings/policy.h"
#include "core/findings/rules.h"
#include "core/findings/wording.h"
#include "core/model/details.h"

#include <deque>
#include <memory>
#include <unordered_map>

namespace clscope::findings {

class Ordering;

/// An OpenCL function called from one place in the user's code, in any thread or process.
enum class Site : std::uint64_t {};

/// One run of the rules over a model: what they have found so far, and what several of them need.
class Inspection {
public:
    Inspection(const Model& inspected, const Policy& policy);
    ~Inspection();

    const Model& model;

    /// Counts one occurrence at the site of `call`. For the first there it returns a finding to describe, and
    /// null for repeats, which so cost no formatting. `variant` keeps different mistakes at one site apart.
    Finding* add(Rule rule, Severity severity, CallId call, int variant = 0);
    /// The same, and keeps less specific rules away from the call.
    Finding* claim(Rule rule, Severity severity, CallId call, int variant = 0);
    void claim(CallId call) { m_claimed[call.index()] = true; }
    bool claimed(CallId call) const { return m_claimed[call.index()]; }
    /// Whether the rule has fired at the site of `call`.
    bool found(Rule rule, CallId call);

    Site siteOf(CallId call);
    const Ordering& ordering(); ///< Built on first use.
    /// For each process, the calls in which it waited for the device, in order.
    const std::vector<std::vector<CallId>>& hostWaits();

    bool made(Function call) const { return model.callsByFunction[static_cast<std::size_t>(call)] > 0; }
    /// Whether the process came to its own end, so that what it left undone it would never have done.
    bool ranToItsEnd(ProcessId process) const;
    /// Whether the process may have enqueued commands through extensions that are not traced.
    bool hasUnseenCommands(ProcessId process) const { return m_unseenCommands[process.index()]; }

    Analysis conclude() &&;

private:
    using Key = std::tuple<Rule, Site, Severity, int>;

    std::uint32_t placeOf(model::StackId stack);

    const Policy& m_policy;
    std::deque<Finding> m_findings;
    std::map<Key, Finding*> m_bySite;
    std::vector<bool> m_claimed;
    std::vector<bool> m_unseenCommands;
    std::vector<std::uint32_t> m_placeOfStack; ///< Zero until it is worked out.
    std::unordered_map<std::string, std::uint32_t> m_places;
    std::unique_ptr<Ordering> m_ordering;
    std::vector<std::vector<CallId>> m_hostWaits;
};

} // namespace clscope::findings
