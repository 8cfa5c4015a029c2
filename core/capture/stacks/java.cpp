// Java frames, through JVMTI. A running JVM grants what this needs without an agent or a flag.
#include "core/capture/stacks/hotspot.h"
#include "core/capture/stacks/runtime.h"

#if __has_include(<jvmti.h>)

#include <dlfcn.h>
#include <jvmti.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace clscope::capture {
namespace {

class Java : public Runtime {
public:
    Java(JavaVM* machine, const void* code) : m_machine(machine), m_code(code) {}

    void take(std::vector<Position>& positions) override {
        const JNIEnv* thread = threadEnvironment();
        if (!thread || !hasLeftJava(thread) || !tools())
            return;
        std::array<jvmtiFrameInfo, maxFrames> frames{};
        jint count = 0;
        if (tools()->GetStackTrace(nullptr, 0, frames.size(), frames.data(), &count) == JVMTI_ERROR_NONE)
            for (jint i = 0; i < count; ++i)
                positions.emplace_back(reinterpret_cast<std::uintptr_t>(frames[i].method),
                                       frames[i].location);
    }

    session::Frame describe(Position position) override {
        const auto method = reinterpret_cast<jmethodID>(position.first);
        static thread_local std::unordered_map<jmethodID, session::Frame> methods;
        const auto [entry, isNew] = methods.try_emplace(method);
        if (isNew)
            entry->second = describeMethod(method);
        session::Frame frame = entry->second;
        frame.line = lineAt(method, position.second);
        return frame;
    }

    const void* code() const override { return m_code; }

private:
    /// The reference to its class is left for the JVM to free when the native method returns. Deleting it
    /// would be a JNI call, which is forbidden while a binding holds a critical array.
    session::Frame describeMethod(jmethodID method) const {
        char *name = nullptr, *signature = nullptr, *file = nullptr;
        jclass owner = nullptr;
        tools()->GetMethodName(method, &name, nullptr, nullptr);
        if (tools()->GetMethodDeclaringClass(method, &owner) == JVMTI_ERROR_NONE) {
            tools()->GetClassSignature(owner, &signature, nullptr);
            tools()->GetSourceFileName(owner, &file);
        }
        std::string type = adopt(signature); // "Lorg/example/Main;"
        type = type.size() > 2 ? type.substr(1, type.size() - 2) : type;
        const std::string fileName = adopt(file);
        const std::string path = fileName.empty() ? "" : type.substr(0, type.rfind('/') + 1) + fileName;
        std::ranges::replace(type, '/', '.');
        return {.function = type + '.' + adopt(name), .file = path, .language = session::Language::Java};
    }

    /// Null on a thread that is not Java's, such as a driver's.
    JNIEnv* threadEnvironment() const {
        void* environment = nullptr;
        return m_machine->GetEnv(&environment, JNI_VERSION_1_6) == JNI_OK ? static_cast<JNIEnv*>(environment)
                                                                          : nullptr;
    }

    /// The first call must come from a Java thread.
    jvmtiEnv* tools() const {
        static jvmtiEnv* const environment = [this] {
            void* found = nullptr;
            if (m_machine->GetEnv(&found, JVMTI_VERSION_1_0) == JNI_OK) {
                jvmtiCapabilities capabilities{};
                capabilities.can_get_line_numbers = 1;
                capabilities.can_get_source_file_name = 1;
                static_cast<jvmtiEnv*>(found)->AddCapabilities(&capabilities);
            }
            return static_cast<jvmtiEnv*>(found);
        }();
        return environment;
    }

    std::string adopt(char* text) const {
        std::string copy = text ? text : "";
        tools()->Deallocate(reinterpret_cast<unsigned char*>(text));
        return copy;
    }

    int lineAt(jmethodID method, jlocation location) const {
        jint count = 0;
        jvmtiLineNumberEntry* table = nullptr;
        if (tools()->GetLineNumberTable(method, &count, &table) != JVMTI_ERROR_NONE)
            return 0;
        jvmtiLineNumberEntry nearest{-1, 0};
        for (jint i = 0; i < count; ++i)
            if (table[i].start_location <= location && table[i].start_location > nearest.start_location)
                nearest = table[i];
        tools()->Deallocate(reinterpret_cast<unsigned char*>(table));
        return nearest.line_number;
    }

    JavaVM* m_machine;
    const void* m_code;
};

} // namespace

std::unique_ptr<Runtime> findJava() {
    void* symbol = dlsym(RTLD_DEFAULT, "JNI_GetCreatedJavaVMs");
    JavaVM* machine = nullptr;
    jsize count = 0;
    if (!symbol || reinterpret_cast<decltype(&JNI_GetCreatedJavaVMs)>(symbol)(&machine, 1, &count) != JNI_OK)
        return nullptr;
    return count > 0 ? std::make_unique<Java>(machine, symbol) : nullptr;
}

} // namespace clscope::capture

#else

std::unique_ptr<clscope::capture::Runtime> clscope::capture::findJava() {
    return nullptr;
}

#endif
