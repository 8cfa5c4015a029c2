#include "core/lab/outputs.h"

#include "core/data/formats.h"
#include "core/lab/errors.h"

#include <fmt/core.h>

namespace clscope::lab {

void checkOutputs(const Experiment& experiment, Buffers& buffers, RunResult& result) {
    bool anyHadToChange = false;
    for (const BufferSpec& spec : experiment.buffers) {
        const Buffers::Buffer& buffer = buffers.named(spec.name);
        if (!buffer.expected)
            continue;
        anyHadToChange |= !buffer.startsAsExpected;
        data::Agreement agreement{.equal = false, .text = "nothing wrote it"};
        if (buffer.contents)
            agreement = buffer.agreementWith(buffer.expected);
        if (!agreement.equal && result.passed())
            result.failure = fmt::format("buffer '{}' is not as expected: {}", buffer.name, agreement.text);
        result.checks.push_back({buffer.name, std::move(agreement)});
    }
    if (result.passed() && !result.checks.empty() && !anyHadToChange)
        result.notes.emplace_back(
            "every checked buffer held its expected values from the start, so a kernel that "
            "does nothing would pass too");
}

void saveOutputs(const Experiment& experiment, Buffers& buffers, RunResult& result) {
    for (const BufferSpec& spec : experiment.buffers) {
        if (spec.save.empty())
            continue;
        concerning(fmt::format("{}saving buffer '{}'", experiment.placeOf(spec.line), spec.name), [&] {
            const data::SharedArray& contents = buffers.named(spec.name).contents;
            if (!contents)
                throw Error("nothing wrote it");
            data::writeArray(result.saved.emplace_back((experiment.folder / spec.save).lexically_normal()),
                             *contents);
        });
    }
}

} // namespace clscope::lab
