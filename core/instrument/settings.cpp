#include "core/instrument/settings.h"

namespace clscope::instrument {
namespace {

class SettingFinder : public clang::PPCallbacks {
public:
    SettingFinder(clang::Preprocessor& preprocessor, const DeviceNames& names,
                  std::vector<twin::Setting>& settings)
        : m_preprocessor(preprocessor), m_names(names), m_settings(settings) {}

    void Ifdef(clang::SourceLocation, const clang::Token& name,
               const clang::MacroDefinition& macro) override {
        noteTest(name, macro);
    }
    void Ifndef(clang::SourceLocation, const clang::Token& name,
                const clang::MacroDefinition& macro) override {
        noteTest(name, macro);
    }
    void Defined(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange) override {
        noteTest(name, macro);
    }

    void MacroExpands(const clang::Token& token, const clang::MacroDefinition& definition, clang::SourceRange,
                      const clang::MacroArgs*) override {
        const clang::MacroInfo& macro = *definition.getMacroInfo();
        const clang::SourceManager& sources = m_preprocessor.getSourceManager();
        const clang::SourceLocation place = macro.getDefinitionLoc();
        if (place.isInvalid() || !macro.isObjectLike() || macro.getNumTokens() != 1 ||
            !m_seen.insert(token.getIdentifierInfo()).second)
            return;
        const bool isDefault =
            m_missed.contains(token.getIdentifierInfo()) && !sources.isInSystemHeader(place);
        if (isDefault ||
            (sources.getFileID(place) == m_preprocessor.getPredefinesFileID() && m_names.isUsersOwn(&macro)))
            m_settings.push_back({m_preprocessor.getSpelling(token),
                                  m_preprocessor.getSpelling(macro.getReplacementToken(0)), isDefault});
    }

private:
    void noteTest(const clang::Token& name, const clang::MacroDefinition& macro) {
        if (!macro)
            m_missed.insert(name.getIdentifierInfo());
    }

    clang::Preprocessor& m_preprocessor;
    const DeviceNames& m_names;
    std::vector<twin::Setting>& m_settings;
    std::set<const clang::IdentifierInfo*> m_missed; ///< Tested while they were not defined.
    std::set<const clang::IdentifierInfo*> m_seen;
};

} // namespace

void noteSettings(clang::Preprocessor& preprocessor, const DeviceNames& names,
                  std::vector<twin::Setting>& settings) {
    preprocessor.addPPCallbacks(std::make_unique<SettingFinder>(preprocessor, names, settings));
}

} // namespace clscope::instrument
