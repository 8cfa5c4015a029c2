#include "core/lab/outputs.h"

#include "core/data/formats.h"
#include "core/lab/destinations.h"
#include "core/lab/errors.h"

#include <fmt/core.h>

namespace clscope::lab {

void checkOutputs(const Experiment& experiment, Buffers& buffers, RunResult& result) {
    for (const BufferSpec& spec : experiment.buffers) {
        const Buffers::Buffer& buffer = buffers.named(spec.name);
        if (!buffer.expected)
            continue;
        data::Agreement agreement{.equal = false, .text = "nothing wrote it"};
        if (buffer.contents)
            agreement = buffer.agreementWith(buffer.expected);
        if (!agreement.equal && result.passed())
            result.failure = fmt::format("buffer '{}' is not as expected: {}", buffer.name, agreement.text);
        result.checks.push_back(
            {buffer.name, std::move(agreement), buffer.startsAsExpected || buffer.asAtFirst});
    }
}

void saveOutputs(const Experiment& experiment, Buffers& buffers, RunResult& result) {
    checkSaves(experiment, result.program); // Once more, since the run may have taken long.
    for (const BufferSpec& spec : experiment.buffers) {
        if (spec.save.empty())
            continue;
        concerning(fmt::format("{}saving buffer '{}'", experiment.placeOf(spec.line), spec.name), [&] {
            const data::SharedArray& contents = buffers.named(spec.name).contents;
            if (!contents)
                throw Error("nothing wrote it");
            data::writeArray(result.saved.emplace_back(savedFileOf(experiment, spec)), *contents);
        });
    }
}

} // namespace clscope::lab
