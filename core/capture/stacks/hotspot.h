#pragma once

namespace clscope::capture {

/// Whether the calling thread, whose JNIEnv this is, has left Java for native code in the regular way. A
/// critical downcall of the foreign function API does not, and calling into the JVM from one corrupts its
/// heap. True where the JVM does not say.
bool hasLeftJava(const void* threadEnvironment);

} // namespace clscope::capture
