#include "core/capture/sanitizer/sanitizer.h"
namespace clscope::capture::sanitizer {
void proceed(Invocation& call) {
    call.callDriver();
}
bool refuses(Word) {
    return false;
}
void enterCallback(const Invocation&) {}
void expectUnseenObjects() {}
void setChecks(int) {}
} // namespace clscope::capture::sanitizer
