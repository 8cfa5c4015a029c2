#pragma once

#include "core/api/build_options.h"
#include "core/instrument/clang.h"
#include "core/twin/source.h"

namespace clscope::instrument {

/// Gives Clang's preprocessor the device's macros in the place of its own, and notes where the source depends
/// on one that the device has not been asked about.
class DeviceNames {
public:
    DeviceNames(const std::vector<twin::Macro>& answers, const api::BuildOptions& options);

    /// Before the preprocessor starts. It must not outlive this.
    void attachTo(clang::Preprocessor& preprocessor);
    /// The same for a parse, which has no questions and needs the values of the driver's own macros.
    void defineIn(clang::Preprocessor& preprocessor);
    /// Once the preprocessor is done. Empty if the device's compiler would have given the same tokens.
    std::vector<std::string> questions() const;
    /// Whether the device may define a name, as things stand, and has not said if it does.
    bool isUnanswered(std::string_view name) const;
    bool isUsersOwn(const clang::MacroInfo* macro) const;

private:
    class Watcher;

    std::string directivesOfAnswers() const;
    std::string directivesOfOptions();
    std::string asDriverReads(const std::string& definition);
    bool deviceMayDefine(std::string_view name) const;
    void noteTested(const clang::Token& name);
    void noteAllConditions(clang::FileID file);

    std::map<std::string, twin::Macro, std::less<>> m_answers;
    const api::BuildOptions& m_options;
    clang::Preprocessor* m_preprocessor = nullptr;
    std::set<std::string, std::less<>> m_definedByClang;
    std::set<const clang::MacroInfo*> m_predefined;
    std::set<std::string> m_needed;
    std::set<std::string>
        m_inAnyBranch; ///< Asked along with those, since the answers may open other branches.
};

} // namespace clscope::instrument
