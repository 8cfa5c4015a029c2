#pragma once

#include "core/twin/facts.h"
#include "core/twin/twin.h"

#include <functional>

namespace clscope::twin {

inline constexpr std::string_view missingCompiler =
    "clscope-compiler is missing: clscope was built without the development files of Clang and LLVM "
    "(libclang-dev and llvm-dev)";

/// Answers Expanded::questions about a source, as far as it can. It may answer others too.
using AskDevice = std::function<std::vector<Macro>(const std::vector<std::string>& questions, const Source&)>;

/// Asks clscope-compiler, which runs once for each question. It is a process of its own because drivers
/// bring their own LLVM. Whatever goes wrong comes back as the answer's `problem`. Threads may ask at once.
class Compiler {
public:
    explicit Compiler(std::string program) : m_program(std::move(program)) {}

    Expanded expand(Source source) const;
    /// Expands again with the device's answers, until no question is left or none gets an answer.
    Expanded expand(Source source, const AskDevice& askDevice) const;
    Twin rewrite(TwinRequest request) const;
    Facts describe(FactsRequest request) const;
    Review review(ReviewRequest request) const;

private:
    template <typename Answer, typename Question>
    Answer ask(const char* operation, Question& question) const;

    std::string m_program;
};

} // namespace clscope::twin
