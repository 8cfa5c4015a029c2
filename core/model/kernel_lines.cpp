#include "core/model/kernel_lines.h"

#include "core/model/details.h"
#include "core/model/program_facts.h"

#include <cctype>

namespace clscope::model {

int firstLineOf(const Model& model, ObjectId kernel) {
    const std::string& name = kernelOf(model, kernel).name;
    if (const twin::Facts* facts = recordedFactsOf(model, kernel))
        for (const twin::FunctionFacts& function : facts->functions)
            if (function.name == name && !function.variables.empty())
                return static_cast<int>(function.variables.front().line.inProgram);

    // A plain recording has no facts. This is only where to scroll to, so the text will do.
    const std::string* source = programOf(model, model[kernel].parent).source;
    for (std::size_t at = source && !name.empty() ? source->find(name, 1) : std::string::npos;
         at != std::string::npos; at = source->find(name, at + 1)) {
        const std::size_t next = source->find_first_not_of(" \t\r\n", at + name.size());
        if (std::isspace(static_cast<unsigned char>((*source)[at - 1])) && next != std::string::npos &&
            (*source)[next] == '(')
            return 1 + static_cast<int>(std::ranges::count(std::string_view(*source).substr(0, at), '\n'));
    }
    return 0;
}

} // namespace clscope::model
