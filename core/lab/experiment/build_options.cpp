#include "core/lab/experiment/build_options.h"

#include "core/base/words.h"

namespace clscope::lab {
namespace {

/// Each option as one word: "-D N=4" becomes "-DN=4". Spaces inside double quotes stay.
std::vector<std::string> optionWords(const std::string& options) {
    std::vector<std::string> words{""};
    bool quoted = false;
    for (const char letter : options) {
        quoted ^= letter == '"';
        if (quoted || !std::isspace(static_cast<unsigned char>(letter)))
            words.back() += letter;
        else if (words.back() != "-D" && words.back() != "-I")
            words.emplace_back();
    }
    std::erase(words, "");
    return words;
}

std::string includeOption(const std::string& folder) {
    return folder.find(' ') == std::string::npos ? "-I " + folder : "-I \"" + folder + '"';
}

} // namespace

Pairs definesOf(const std::string& options) {
    Pairs defines;
    for (const std::string& word : optionWords(options))
        if (const std::size_t equals = word.find('='); word.starts_with("-D") && equals != std::string::npos)
            assign(defines, word.substr(2, equals - 2), word.substr(equals + 1));
    return defines;
}

std::string withDefine(const std::string& options, const std::string& name, const std::string& value) {
    std::vector<std::string> words = optionWords(options);
    std::erase_if(words,
                  [&](const std::string& word) { return (word + '=').starts_with("-D" + name + '='); });
    words.push_back("-D" + name + '=' + value);
    return joined(words, " ");
}

std::string withIncludeFolder(const std::string& options, const std::string& folder) {
    return options + (options.empty() ? "" : " ") + includeOption(folder);
}

std::string mapIncludeFolders(const std::string& options,
                              const std::function<std::string(std::string)>& replace) {
    if (options.find("-I") == std::string::npos)
        return options;
    std::vector<std::string> words = optionWords(options);
    for (std::string& word : words) {
        if (!word.starts_with("-I"))
            continue;
        std::erase(word, '"');
        const std::string folder = replace(word.substr(2));
        word = folder.empty() ? "" : includeOption(folder);
    }
    std::erase(words, "");
    return joined(words, " ");
}

} // namespace clscope::lab
