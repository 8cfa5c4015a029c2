#pragma once

#include "core/api/meanings.h"
#include "core/api/names.h"
#include "core/findings/policy.h"
#include "core/findings/probes.h"
#include "core/findings/wording.h"
#include "core/model/details.h"
#include "core/model/site_groups.h"

#include <deque>
#include <memory>
#include <unordered_map>

namespace clscope::findings {

class Ordering;

/// An OpenCL function called from one place in the user's code, in any thread or process: see SiteGroups.
enum class Site : std::uint64_t {};

/// One run of the rules over a model: what they have found so far, and what several of them need.
class Inspection {
public:
    Inspection(const Model& inspected, const Policy& policy);
    ~Inspection();

    const Model& model;
    const Policy& policy;
    Probes probes;

    /// Counts one occurrence at the site of `call`. For the first there it returns a finding to describe, and
    /// null for repeats, which so cost no formatting. `variant` keeps different mistakes at one site apart.
    Finding* add(Rule rule, Severity severity, CallId call, int variant = 0);
    /// The same for a command. Different kernels, and the commands of a command buffer, are kept apart too.
    Finding* add(Rule rule, Severity severity, CommandId command, int variant = 0);
    /// The same for a finding that is not one site's. All with this `key` are counted together.
    Finding* addAcrossSites(Rule rule, Severity severity, CallId call, std::string_view key);
    /// The same, and keeps less specific rules away from the call.
    Finding* claim(Rule rule, Severity severity, CallId call, int variant = 0);
    Finding* claim(Rule rule, Severity severity, CommandId command, int variant = 0);
    void claim(CallId call) { m_claimed[call.index()] = true; }
    bool claimed(CallId call) const { return m_claimed[call.index()]; }
    /// Whether the rule has fired at the site of `call`.
    bool found(Rule rule, CallId call);

    /// Says that a rule has left something unchecked.
    void addGap(Gap gap) { m_gaps.push_back(std::move(gap)); }
    /// Whether a cost is large enough to be worth a note.
    bool matters(Nanoseconds cost) const;

    /// Whether a trend between two calls is longer than all that was skipped outside it. A shorter one may be
    /// a phase, or one edge of a sawtooth.
    bool outlastsSkips(CallId from, CallId to) const;

    Site siteOf(CallId call);
    const Ordering& ordering(); ///< Built on first use.
    /// For each process, the calls in which it waited for the device, in order.
    const std::vector<std::vector<CallId>>& hostWaits();

    bool made(Function call) const { return model.callsByFunction[static_cast<std::size_t>(call)] > 0; }
    /// Whether the process came to its own end, so that what it left undone it would never have done.
    bool ranToItsEnd(ProcessId process) const { return m_ranToItsEnd[process.index()]; }
    /// Whether the process may have enqueued commands through extensions that are not traced.
    bool hasUnseenCommands(ProcessId process) const { return model[process].untraced.enqueues(); }

    Analysis conclude() &&;

private:
    using Key = std::tuple<Rule, Site, Severity, int, std::string_view, std::uint32_t>;

    Finding* add(const Key& key, CallId call);
    std::uint32_t placeOf(model::StackId stack);

    model::SiteGroups m_groups;
    std::vector<Gap> m_gaps;
    std::deque<Finding> m_findings;
    std::map<Key, Finding*> m_bySite;
    std::vector<bool> m_claimed;
    std::vector<bool> m_ranToItsEnd;
    std::vector<std::uint32_t> m_placeOfStack; ///< Zero until it is worked out.
    std::unordered_map<std::string, std::uint32_t> m_places;
    std::unique_ptr<Ordering> m_ordering;
    std::vector<std::vector<CallId>> m_hostWaits;
};

#define CL_RULE(rule, name, needs, find) void find(Inspection& inspection);
#include "core/findings/rules.inc"

/// The part of `growth` that is about host memory.
void findResidentGrowth(Inspection& inspection);

/// The part of `uninitialized-read` that is about what checked launches left unwritten.
void findUnwrittenResults(Inspection& inspection);

} // namespace clscope::findings
