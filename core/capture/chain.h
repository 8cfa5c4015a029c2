#pragma once

#include "core/capture/invocation.h"

/// The stages that a call passes between the program and the driver. Each is a folder, and chain.cpp has
/// their order. A stage gives its handler for a function, or null when it is off or has nothing to do with
/// that function, and then it costs those calls nothing.
namespace clscope::capture {

/// --replace-source. It is in sources/.
Handler replacingStage(Function function);
/// Writes calls, callbacks, device times and facts about new objects into the session.
Handler recordingStage(Function function);
/// --as-device: answers with its limits, and refuses what goes beyond them.
Handler limitsStage(Function function);
/// Turns on profiling and argument information, and hides that from the program.
Handler disguiseStage(Function function);
/// Follows objects and unfinished commands, for the stages after it.
Handler trackingStage(Function function);
/// Keeps each program's source, for the stages after it.
Handler sourcesStage(Function function);
/// The part of --contents that must see a release before the sanitizer holds it back. It is in that folder.
Handler lastContentsStage(Function function);
/// The first part of --sanitize, in that folder. It readies guarded buffers for the later stages' commands.
Handler paddingStage(Function function);
/// --profile-kernels
Handler countingStage(Function function);
/// --check-kernels. It keeps the arguments for the stage above too.
Handler instrumentStage(Function function);
/// --sanitize
Handler sanitizerStage(Function function);
/// --contents and --capture-launch
Handler contentsStage(Function function);
/// The part of --as-device that hides extensions from the driver's compiler. It is in limits/, and comes late
/// so that the other stages see the source as the program gave it.
Handler extensionsStage(Function function);
/// Keeps the program from learning that a command is over while the layer's own still use its memory. It is
/// in tracking/.
Handler trailingStage(Function function);

/// Asks every stage about every function, once the settings are known.
void buildChain();
/// Whether calls of this function go straight from the recording to the driver.
bool isOnlyRecorded(Function function);

} // namespace clscope::capture
