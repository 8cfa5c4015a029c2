#include "core/instrument/device_names.h"

#include "core/instrument/embedded.h"
#include "core/twin/macro_probe.h"

namespace clscope::instrument {
namespace {

/// An operator such as __has_builtin(x) becomes a macro that makes the name _CS_ASK__has_builtin_0x.
constexpr std::string_view askedPrefix = "_CS_ASK", beforeOperand = "_0";
/// What is defined after this macro comes from the program's options or its source.
constexpr std::string_view endOfPredefined = "_CS_END_OF_PREDEFINED";

bool hasPrefixAmong(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Macros of Clang's header that a driver defines in its own way. They are left for it to expand.
bool belongsToDriver(std::string_view name) {
    return hasPrefixAmong(name, {"CLK_", "as_", "M_", "ATOMIC_", "FP_ILOGB", "HUGE_VAL"}) || name == "NULL" ||
           name == "MAXFLOAT" || name == "INFINITY" || name == "NAN";
}

/// The names that C and OpenCL leave to the compiler, and those that drivers are known to take.
bool isReservedName(std::string_view name) {
    return hasPrefixAmong(name, {"_", "cl_", "cles_", "CL_", "CLK_", "FP_FAST_", "POCL_", "LLVM_", "CLANG_",
                                 "NV_", "AMD"}) ||
           name == "linux" || name == "unix";
}

/// Some drivers make macros of these, so `#ifndef max` depends on the device.
bool isBuiltinFunctionName(std::string_view name) {
    static const std::string_view header = clscopeWholeHeader;
    return std::islower(static_cast<unsigned char>(name.front())) &&
           header.find(fmt::format(" {}(", name)) != std::string_view::npos;
}

bool isCompilerOperator(std::string_view name) {
    return std::ranges::count(twin::compilerOperators, name) > 0;
}

/// Whether a macro's value has a name in it, which only the device's own compiler may know.
bool valueHasName(const std::string& value) {
    clang::Lexer lexer({}, clang::LangOptions(), value.data(), value.data(), value.data() + value.size());
    clang::Token token;
    do
        lexer.LexFromRawLexer(token);
    while (!token.isOneOf(clang::tok::raw_identifier, clang::tok::eof));
    return token.is(clang::tok::raw_identifier);
}

} // namespace

class DeviceNames::Watcher : public clang::PPCallbacks {
public:
    explicit Watcher(DeviceNames& names)
        : m_names(names), m_sources(names.m_preprocessor->getSourceManager()) {}

    void MacroDefined(const clang::Token& token, const clang::MacroDirective* directive) override {
        if (m_isPastPredefined)
            return;
        const std::string_view name = token.getIdentifierInfo()->getName();
        m_isPastPredefined = name == endOfPredefined;
        m_names.m_definedByClang.emplace(name);
        m_names.m_predefined.insert(directive->getMacroInfo());
        if (m_sources.isInSystemHeader(token.getLocation()) && belongsToDriver(name))
            const_cast<clang::MacroInfo*>(directive->getMacroInfo())->DisableMacro();
    }
    void MacroExpands(const clang::Token& token, const clang::MacroDefinition& definition, clang::SourceRange,
                      const clang::MacroArgs*) override {
        // The specification fixes the values of the others, such as INT_MAX.
        const std::string_view name = token.getIdentifierInfo()->getName();
        if (isReservedName(name) && definition.getMacroInfo()->isObjectLike())
            tested(token);
    }
    void Ifdef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition&) override {
        tested(name);
    }
    void Ifndef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition&) override {
        tested(name);
    }
    void FileChanged(clang::SourceLocation place, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind kind, clang::FileID) override {
        const clang::FileID file = m_sources.getFileID(place);
        if (reason == EnterFile && kind == clang::SrcMgr::C_User && m_sources.getFileEntryForID(file))
            m_names.noteAllConditions(file);
    }

    /// Gets every token after macros were expanded, those of directives too.
    void lexed(const clang::Token& token) {
        if (token.isAnnotation() || token.is(clang::tok::raw_identifier) || !token.getIdentifierInfo())
            return;
        if (m_names.m_preprocessor->isParsingIfOrElifDirective() ||
            std::string_view(token.getIdentifierInfo()->getName()).starts_with(askedPrefix))
            tested(token);
    }

private:
    void tested(const clang::Token& name) {
        if (m_isPastPredefined)
            m_names.noteTested(name);
    }

    DeviceNames& m_names;
    const clang::SourceManager& m_sources;
    bool m_isPastPredefined = false;
};

DeviceNames::DeviceNames(const std::vector<twin::Macro>& answers, const api::BuildOptions& options)
    : m_options(options) {
    for (const twin::Macro& answer : answers)
        m_answers[answer.name] = answer;
}

void DeviceNames::attachTo(clang::Preprocessor& preprocessor) {
    m_preprocessor = &preprocessor;
    preprocessor.setPredefines(fmt::format("{}\n{}#define {}\n{}", preprocessor.getPredefines(),
                                           directivesOfAnswers(), endOfPredefined, directivesOfOptions()));
    auto watcher = std::make_unique<Watcher>(*this);
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([&seen = *watcher](const clang::Token& token) { seen.lexed(token); });
    preprocessor.addPPCallbacks(std::move(watcher));
}

void DeviceNames::defineIn(clang::Preprocessor& preprocessor) {
    m_preprocessor = &preprocessor;
    std::string answers = "#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 300\n";
    for (const auto& [name, answer] : m_answers)
        if (name.find('(') == std::string::npos && !isCompilerOperator(name))
            answers += !answer.defined ? fmt::format("#undef {}\n", name)
                       : valueHasName(answer.value) || !isReservedName(name)
                           ? ""
                           : fmt::format("#undef {0}\n#define {0} {1}\n", name, answer.value);
    preprocessor.setPredefines(
        fmt::format("{}\n{}{}", preprocessor.getPredefines(), answers, directivesOfOptions()));
}

std::string DeviceNames::directivesOfAnswers() const {
    std::string text = "#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 300\n";
    for (const std::string_view name : twin::compilerOperators)
        text += fmt::format("#undef {0}\n#define {0}(x) {1}{0}{2}##x\n", name, askedPrefix, beforeOperand);
    for (const auto& [name, answer] : m_answers) {
        if (const std::size_t open = name.find('('); open != std::string::npos)
            text += fmt::format("#define {}{}{}{} {}\n", askedPrefix, name.substr(0, open), beforeOperand,
                                name.substr(open + 1, name.size() - open - 2), answer.value == "1" ? 1 : 0);
        else if (!answer.defined)
            text += fmt::format("#undef {}\n", name);
        else if (isCompilerOperator(name))
            continue;
        else if (belongsToDriver(name) || valueHasName(answer.value) ||
                 m_preprocessor->getIdentifierInfo(name)->getTokenID() != clang::tok::identifier)
            // It counts as defined, and stays in the text for the driver to expand.
            text += fmt::format("#ifndef {0}\n#define {0} {0}\n#endif\n", name);
        else
            text += fmt::format("#undef {0}\n#define {0} {1}\n", name, answer.value);
    }
    return text;
}

std::string DeviceNames::directivesOfOptions() {
    using Kind = api::BuildOptions::Directive::Kind;
    std::string text;
    for (const auto& [kind, operand] : m_options.directives) {
        const std::size_t start = text.size();
        if (kind == Kind::Define) {
            std::string definition = asDriverReads(operand);
            if (const std::size_t equals = definition.find('='); equals != std::string::npos)
                definition[equals] = ' ';
            else
                definition += " 1";
            text += "#define " + definition + '\n';
        } else {
            text += kind == Kind::Undefine ? "#undef " + operand + '\n' : "#include \"" + operand + "\"\n";
        }
        // A quoted value may span lines, and a directive may not.
        std::replace_if(
            text.begin() + start, text.end() - 1, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    }
    return text;
}

/// Takes off the quotes that the driver takes off.
std::string DeviceNames::asDriverReads(const std::string& definition) {
    const auto staysQuoted = [this](char quote, bool isSpaced) {
        const twin::QuotingSample& sample = quote == '"'
                                                ? (isSpaced ? twin::spacedDoubleQuotes : twin::doubleQuotes)
                                            : isSpaced ? twin::spacedSingleQuotes
                                                       : twin::singleQuotes;
        const auto answer = m_answers.find(sample.name);
        m_needed.emplace(sample.name);
        return answer == m_answers.end() ? quote == '\'' : answer->second.value.starts_with(quote);
    };
    std::string read;
    char openQuote = 0;
    bool stays = false;
    for (std::size_t at = 0; at < definition.size(); ++at) {
        const char letter = definition[at];
        if (letter == '\\' && at + 1 < definition.size()) {
            const char escaped = definition[++at];
            if ((openQuote && stays) || (escaped != '"' && escaped != ' '))
                read += letter;
            read += escaped;
            continue;
        }
        const bool opens = !openQuote && (letter == '"' || letter == '\''), closes = letter == openQuote;
        if (opens) {
            const std::size_t end = definition.find(letter, at + 1);
            // No macro's name has quotes. And a driver that takes them off would make nothing of ' '.
            stays = at > definition.find('=') && (definition.substr(at, 3) == "' '" ||
                                                  staysQuoted(letter, definition.find(' ', at) < end));
        }
        if (stays || (!opens && !closes))
            read += letter;
        openQuote = opens ? letter : closes ? '\0' : openQuote;
    }
    return read;
}

bool DeviceNames::deviceMayDefine(std::string_view name) const {
    if (isCompilerOperator(name))
        return true;
    const clang::IdentifierInfo* identifier = m_preprocessor->getIdentifierInfo(name);
    const clang::MacroInfo* macro = m_preprocessor->getMacroInfo(identifier);
    if ((macro && macro->isBuiltinMacro()) || name == "defined" || name == "__VA_ARGS__" ||
        name == "__VA_OPT__")
        return false;
    return isReservedName(name) || m_definedByClang.contains(name) || isBuiltinFunctionName(name) ||
           identifier->getTokenID() != clang::tok::identifier;
}

bool DeviceNames::isUsersOwn(const clang::MacroInfo* macro) const {
    return macro && !m_predefined.contains(macro);
}

void DeviceNames::noteTested(const clang::Token& token) {
    std::string_view name = token.getIdentifierInfo()->getName();
    if (name.starts_with(askedPrefix)) {
        name.remove_prefix(askedPrefix.size());
        if (const std::size_t end = name.find(beforeOperand); end != std::string_view::npos)
            m_needed.insert(
                fmt::format("{}({})", name.substr(0, end), name.substr(end + beforeOperand.size())));
    } else if (!isUsersOwn(m_preprocessor->getMacroInfo(token.getIdentifierInfo())) &&
               deviceMayDefine(name)) {
        m_needed.emplace(name);
    }
}

void DeviceNames::noteAllConditions(clang::FileID file) {
    const clang::SourceManager& sources = m_preprocessor->getSourceManager();
    clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, m_preprocessor->getLangOpts());
    bool afterHash = false, inCondition = false;
    for (bool last = false; !last;) {
        clang::Token token;
        last = lexer.LexFromRawLexer(token);
        inCondition &= !token.isAtStartOfLine();
        if (token.is(clang::tok::raw_identifier) && !token.needsCleaning()) {
            const std::string_view name = token.getRawIdentifier();
            if (afterHash)
                inCondition = name.starts_with("if") || name.starts_with("elif");
            else if (inCondition && isReservedName(name) && deviceMayDefine(name))
                m_inAnyBranch.emplace(name);
        }
        afterHash = token.is(clang::tok::hash) && token.isAtStartOfLine();
    }
}

bool DeviceNames::isUnanswered(std::string_view name) const {
    return !m_answers.contains(name) && deviceMayDefine(name) &&
           !isUsersOwn(m_preprocessor->getMacroInfo(m_preprocessor->getIdentifierInfo(name)));
}

std::vector<std::string> DeviceNames::questions() const {
    const auto isOpen = [this](const std::string& name) {
        const clang::MacroInfo* macro = m_preprocessor->getMacroInfo(m_preprocessor->getIdentifierInfo(name));
        return !m_answers.contains(name) &&
               !(isUsersOwn(macro) && macro->isUsedForHeaderGuard() && macro->tokens_empty());
    };
    if (std::ranges::none_of(m_needed, isOpen))
        return {};
    std::set<std::string> all = m_needed;
    all.insert(m_inAnyBranch.begin(), m_inAnyBranch.end());
    std::vector<std::string> open;
    std::ranges::copy_if(all, std::back_inserter(open), isOpen);
    return open;
}

} // namespace clscope::instrument
