#include "core/capture/chain.h"
#include "core/capture/connection.h"

#include <fstream>
#include <iterator>
#include <string>

namespace clscope::capture {
namespace {

std::string textOfFile(const char* path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

void replaceSource(Invocation& call) {
    std::string text = call.source();
    const std::string replaced = textOfFile(settings.replacedSource.data());
    const std::size_t at = replaced.empty() ? std::string::npos : text.find(replaced);
    if (at == std::string::npos)
        return call.proceed();
    ++shared->replacedSources;
    text.replace(at, replaced.size(), textOfFile(settings.newSource.data()));
    proceedWithSource(call, text);
}

} // namespace

Handler replacingStage(Function function) {
    return settings.replacedSource.front() != '\0' && function == Function::clCreateProgramWithSource
               ? replaceSource
               : nullptr;
}

} // namespace clscope::capture
