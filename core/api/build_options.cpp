#include "core/api/build_options.h"

#include <cctype>

namespace clscope::api {

std::vector<std::string> optionWords(std::string_view options) {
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

std::string includeFolderIn(std::string word) {
    std::erase(word, '"');
    return word.starts_with("-I") ? word.substr(2) : "";
}

} // namespace clscope::api
