#include "core/twin/compiler.h"

#include "core/base/wire.h"
#include "core/twin/unseen_process.h"

namespace clscope::twin {

template <typename Answer, typename Question>
Answer Compiler::ask(const char* operation, Question& question) const {
    try {
        std::string bytes;
        wire::put(bytes, question);
        const ProcessAnswer answer = runUnseen(m_program, operation, bytes, std::chrono::minutes(1));
        if (answer.error == ENOENT)
            return {.problem = std::string(missingCompiler)};
        if (answer.error == ETIMEDOUT)
            return {.problem = "clscope-compiler took more than a minute"};
        if (answer.error != 0)
            return {.problem = m_program + " can't be run: " + strerror(answer.error)};
        if (answer.output.empty())
            return {.problem = "clscope-compiler crashed"};
        std::string_view rest = answer.output;
        return wire::take<Answer>(rest);
    } catch (const std::exception& error) {
        return {.problem = error.what()};
    }
}

Expanded Compiler::expand(Source source) const {
    return ask<Expanded>("expand", source);
}

Expanded Compiler::expand(Source source, const AskDevice& askDevice) const {
    for (;;) {
        Expanded expanded = ask<Expanded>("expand", source);
        if (expanded.questions.empty())
            return expanded;
        const std::size_t known = source.macros.size();
        for (Macro& answer : askDevice(expanded.questions, source))
            if (std::ranges::count(source.macros, answer.name, &Macro::name) == 0)
                source.macros.push_back(std::move(answer));
        if (source.macros.size() == known)
            return expanded;
    }
}

Twin Compiler::rewrite(TwinRequest request) const {
    return ask<Twin>("rewrite", request);
}

Facts Compiler::describe(FactsRequest request) const {
    return ask<Facts>("describe", request);
}

Review Compiler::review(ReviewRequest request) const {
    return ask<Review>("review", request);
}

} // namespace clscope::twin
