#include "core/instrument/embedded.h"
#include "core/instrument/pass.h"

// Each inspected work-item has a column of the log, so writing needs no atomic. An access and its fault share
// one event, since a driver's time to compile grows faster than the number of probes. What does not fit goes
// to a spare row but is counted, which tells how long the next log must be. Buffers that the launch can't
// write are left out, unless they are write-only.

namespace clscope::instrument {
namespace {

class LogPass : public Pass {
public:
    using Pass::Pass;

    Support support() override {
        const bool samplesWarps = draft.request.purpose == twin::Purpose::Count;
        return {.fields = "__global ulong* column; uint columns; uint room; uint step; ",
                .functions = clscope_pass_log,
                .atStart = fmt::format("_cs_beginLog(_cs, _cs_logged, {}); ",
                                       samplesWarps ? "_cs_columnInWarps(_cs)"
                                                    : "_cs_columnInSample(_cs, _cs_logged)"),
                .atEnd = "_cs_endLog(_cs); "};
    }
};

} // namespace

std::unique_ptr<Pass> logPass(Draft& draft) {
    return std::make_unique<LogPass>(draft);
}

} // namespace clscope::instrument
