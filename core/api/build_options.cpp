#include "core/api/build_options.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace clscope::api {
namespace {

/// Whether the quote at `at` is closed before the next option. An apostrophe in a folder's name is not.
bool isClosedWithinOption(std::string_view options, std::size_t at) {
    return options.find('\'', at + 1) < options.find(" -", at + 2);
}

std::string pathIn(std::string word) {
    std::erase(word, '"');
    if (word.size() >= 2 && word.starts_with('\'') && word.ends_with('\''))
        return word.substr(1, word.size() - 2);
    for (std::size_t at = 0; (at = word.find("\\ ", at)) != std::string::npos;)
        word.erase(at, 1);
    return word;
}

void addCompilerOption(const std::string& word, BuildOptions& read) {
    constexpr std::array definingNothing{"-w", "-cl-mad-enable", "-cl-no-signed-zeros"};
    if (word.starts_with("-cl-std=")) {
        read.standard = word.substr(word.find('=') + 1);
        std::ranges::transform(read.standard, read.standard.begin(),
                               [](unsigned char letter) { return std::toupper(letter); });
    }
    read.hasSingleConstants |= word == "-cl-single-precision-constant";
    read.hasFastMath |= word == "-cl-fast-relaxed-math";
    read.mayReorderSums |= read.hasFastMath || word == "-cl-unsafe-math-optimizations";
    read.limitsRegisters |= word.starts_with("-cl-nv-maxrregcount");
    read.forCompiler += word + ' ';
    if (std::ranges::count(definingNothing, word) == 0)
        read.forMacros += word + ' ';
}

} // namespace

std::vector<std::string> optionWords(std::string_view options) {
    std::vector<std::string> words{""};
    char openQuote = 0;
    for (std::size_t at = 0; at < options.size(); ++at) {
        const char letter = options[at];
        if (letter == '\\' && at + 1 < options.size()) {
            words.back() += options.substr(at++, 2);
            continue;
        }
        if (letter == openQuote)
            openQuote = 0;
        else if (!openQuote && (letter == '"' || (letter == '\'' && isClosedWithinOption(options, at))))
            openQuote = letter;
        if (openQuote || !std::isspace(static_cast<unsigned char>(letter)))
            words.back() += letter;
        else if (words.back() != "-D" && words.back() != "-I" && words.back() != "-U")
            words.emplace_back();
    }
    std::erase(words, "");
    return words;
}

std::string includeFolderIn(std::string word) {
    if (word.starts_with("\"-I"))
        word.erase(0, 1);
    return word.starts_with("-I") ? pathIn(word.substr(2)) : "";
}

BuildOptions readBuildOptions(std::string_view options) {
    using Kind = BuildOptions::Directive::Kind;
    BuildOptions read;
    const std::vector<std::string> words = optionWords(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string word = words[i];
        if (word.starts_with("\"-D") || word.starts_with("\"-I"))
            std::rotate(word.begin(), word.begin() + 1, word.begin() + 3);
        if (word.starts_with("-D") || word.starts_with("-U"))
            read.directives.push_back({word[1] == 'D' ? Kind::Define : Kind::Undefine, word.substr(2)});
        else if (word.starts_with("-I"))
            read.includeFolders.push_back(includeFolderIn(word));
        else if (word == "-include" && i + 1 < words.size())
            read.directives.push_back({Kind::Include, pathIn(words[++i])});
        else if (word != "-Werror" && word != "-cl-kernel-arg-info")
            addCompilerOption(word, read);
    }
    return read;
}

} // namespace clscope::api
