#pragma once

#include "core/model/session_set.h"
#include "core/report/json.h"
#include "core/report/report.h"

namespace clscope::report {

/// What `clscope report` prints for several sessions. It keeps only their figures and findings, so they can
/// be loaded one at a time.
class MergedReport {
public:
    enum class Form : std::uint8_t { Text, Json };

    /// The set must outlast it.
    MergedReport(const model::SessionSet& set, Form form) : m_set(set), m_form(form) {}

    /// Call it for each member in turn.
    void add(const model::Model& model, const Digest& digest, const query::Scope& scope);
    std::string print() const { return m_form == Form::Text ? asText() : asJson(); }

private:
    /// One figure of every session. None where a session does not know it.
    struct Measure {
        std::string key;
        std::string title;
        std::string kernel; ///< If it is one kernel's device time.
        bool inBytes = false;
        std::vector<std::optional<std::int64_t>> values;
    };
    struct Spread {
        const Measure* measure = nullptr;
        std::int64_t least = 0;
        std::int64_t mean = 0;
        std::int64_t most = 0;
        std::size_t mostIn = 0;

        double ratio() const { return static_cast<double>(most) / static_cast<double>(mean); }
    };
    /// A finding or a gap, in the words of the first session that has it.
    struct Shared {
        std::string printed;
        Json json;
        findings::Finding finding; ///< With the count and the cost of all.
        std::vector<std::size_t> members;
    };
    class SharedList {
    public:
        /// True if it is new, and needs its words.
        bool add(std::string key, std::size_t member, const findings::Finding& finding);
        std::vector<Shared> items;

    private:
        std::map<std::string, std::size_t> m_rows;
    };
    struct Session {
        std::string command;
        std::string host;
        std::string ending;
        std::uint64_t calls = 0;
        bool truncated = false;
        Json json;
    };

    void addFigures(const model::Model& model, const query::Overview& overview, const query::Scope& scope);
    void set(Measure measure, std::optional<std::int64_t> value);
    /// The totals, and then the kernels by the time that an even share would save.
    std::vector<Spread> spreads() const;
    std::vector<Shared> sortedFindings() const;
    /// Each sentence, with the sessions that it is about unless that is all of them.
    std::string bySessions(const std::map<std::string, std::vector<std::size_t>>& sentences) const;
    std::string asText() const;
    std::string sessionTable() const;
    std::string imbalanceText() const;
    std::string asJson() const;

    const model::SessionSet& m_set;
    Form m_form;
    std::vector<Session> m_sessions;
    std::vector<Measure> m_measures;
    SharedList m_findings;
    SharedList m_gaps;
    std::map<std::string, std::vector<std::size_t>>
        m_scopes; ///< The sessions that have each of these sentences.
    std::map<std::string, std::vector<std::size_t>> m_instrumented;
    std::map<std::string, std::vector<std::size_t>> m_headlines;
    bool m_hasCheckedKernels = false;
    bool m_isPartial = false; ///< Some session lacks a part of its run.
    bool m_estimated = false; ///< Some device times are estimates.
    bool m_narrowed = false;
};

} // namespace clscope::report
