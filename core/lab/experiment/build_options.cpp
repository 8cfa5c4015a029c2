#include "core/lab/experiment/build_options.h"

#include "core/api/build_options.h"
#include "core/base/words.h"

namespace clscope::lab {
namespace {

using api::optionWords;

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
        const std::string folder = replace(api::includeFolderIn(word));
        word = folder.empty() ? "" : includeOption(folder);
    }
    std::erase(words, "");
    return joined(words, " ");
}

} // namespace clscope::lab
