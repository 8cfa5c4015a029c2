#pragma once

#include "core/twin/twin.h"

namespace clscope::twin {

inline constexpr std::string_view missingCompiler =
    "clscope-compiler is missing: clscope was built without the development files of Clang and LLVM "
    "(libclang-dev and llvm-dev)";

/// Asks clscope-compiler, which runs once for each question. It is a process of its own because drivers
/// bring their own LLVM. Whatever goes wrong comes back as the answer's `problem`.
class Compiler {
public:
    explicit Compiler(std::string program) : m_program(std::move(program)) {}

    Expanded expand(Source source) const;
    Twin rewrite(TwinRequest request) const;
    /// The kernels' parameters, with the layout of their structs.
    Signatures describe(Source source) const;

private:
    template <typename Answer, typename Question>
    Answer ask(const char* operation, Question& question) const;

    std::string m_program;
};

} // namespace clscope::twin
