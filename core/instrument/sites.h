#pragma once

#include "core/instrument/survey.h"
#include "core/twin/twin.h"

namespace clscope::instrument {

/// Numbers the sites, places and objects of a twin, and fills its tables of them.
///
/// Each function has a run of places for its own sites, followed by a run for each of its calls. A helper
/// gets the first number of its run as the argument `_cs_at`, which is a constant once it is inlined.
class Sites {
public:
    struct Entry {
        std::uint32_t index = 0;
        Code place;
    };

    Sites(const Survey& survey, twin::Twin& twin);

    /// The site of a node, which is made at the first call. `key` tells several of one node apart.
    Entry of(const Stmt* node, twin::Site::Kind kind, QualType type = {}, const void* key = nullptr);
    twin::Site& site(const Entry& entry) { return m_twin.sites[entry.index]; }
    twin::Probe& probe(const Entry& entry) { return m_twin.probes[entry.index]; }
    /// The `_cs_at` that a call passes.
    Code enter(const CallExpr* call);

    std::uint32_t objectOf(const clang::ValueDecl* declaration);
    std::optional<std::uint32_t> knownObjectOf(const clang::ValueDecl* declaration) const;
    std::uint32_t objectOfLiteral(QualType type);
    twin::Object& object(std::uint32_t index) { return m_twin.objects[index]; }

    /// Lays the places out, and gives the macros that enter() has used.
    Code conclude();

private:
    struct Function {
        std::vector<std::uint32_t> sites;
        std::vector<std::pair<const FunctionDecl*, std::uint32_t>> calls; ///< With the call's own position.
        std::uint64_t places = 0;
    };

    std::uint32_t add(twin::Object object);
    std::uint64_t countPlaces(const FunctionDecl* function);
    void addPlaces(const FunctionDecl* function, std::uint32_t caller, bool followsCalls);

    const Survey& m_survey;
    twin::Twin& m_twin;
    std::map<std::tuple<const Stmt*, twin::Site::Kind, const void*>, Entry> m_entries;
    std::map<const FunctionDecl*, Function> m_functions;
    std::map<const clang::ValueDecl*, std::uint32_t> m_objects;
};

} // namespace clscope::instrument
