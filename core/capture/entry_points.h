#pragma once

#include "core/capture/invocation.h"

/// The C functions that stand in for the driver's.
///
/// On 64-bit Linux every integer or pointer argument takes one register or one stack slot of eight bytes. So
/// an entry point takes words and is made from its row of the call table alone, with no C prototype.
namespace clscope::capture {

/// A function that takes `function`'s calls through the stages and then to `target`. There are a few for each
/// function, since every platform and loader has its own target; zero when all are taken.
///
/// `revision` is the cl_version of the extension that the target implements. Parameters that came later are
/// not in the entry point's signature or the target's, and are zero in between.
Word entryPointFor(Function function, Word target, cl_version revision = ~cl_version{0});

/// A function that stands in for an extension function of any signature, and records that it was called. Zero
/// when all are taken.
Word entryPointForUntraced(std::string_view name, Word target);

} // namespace clscope::capture
