#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace clscope::api {

/// Every traced call and callback. The values are stored in sessions.
enum class Function : std::uint8_t {
#define CL_ROW(name, ...) name,
#include "core/api/call_table.inc"
};

inline constexpr std::size_t functionCount =
    std::initializer_list<Function>{
#define CL_ROW(name, ...) Function::name,
#include "core/api/call_table.inc"
    }
        .size();

/// A sub-buffer is a Buffer with a parent, and a sub-device a Device with one.
enum class ObjectKind : std::uint8_t {
    Platform,
    Device,
    Context,
    Queue,
    Buffer,
    Image,
    Pipe,
    Svm,
    Sampler,
    Program,
    Kernel,
    Event
};
inline constexpr std::size_t objectKindCount = 12;

constexpr bool isMemory(ObjectKind kind) {
    return kind >= ObjectKind::Buffer && kind <= ObjectKind::Svm;
}

enum class Role : std::uint8_t {
    Query,
    Create,
    Retain,
    Release,
    Enqueue,
    Wait,
    Build,
    Change,  ///< Sets something on an object, or flushes it.
    Callback ///< Not a call of the program's: the driver calling the program.
};

enum class CommandKind : std::uint8_t {
    None,
    Kernel,
    NativeKernel,
    Read,
    Write,
    Copy,
    Fill,
    Map,
    Unmap,
    Migrate,
    Marker,
    Barrier,
    Free,
    Acquire, ///< From OpenGL or EGL.
    Release  ///< To OpenGL or EGL.
};

enum class Access : std::uint8_t { None = 0, Read = 1, Write = 2, ReadWrite = 3 };

constexpr bool reads(Access access) {
    return access == Access::Read || access == Access::ReadWrite;
}
constexpr bool writes(Access access) {
    return access == Access::Write || access == Access::ReadWrite;
}

/// How a parameter is recorded and shown.
enum class Type : std::uint8_t {
    // Passed by value.
    Number,
    Signed,
    Bool,
    Blocking,
    Constant,
    Pointer,
    MemFlags,
    MapFlags,
    QueueFlags,
    MigrationFlags,
    DeviceType,
    Handle,
    SvmPointer,   ///< Must lie in an SVM allocation.
    MixedPointer, ///< In an SVM allocation or in plain host memory.
    // Pointers whose contents are recorded on entry.
    Handles,
    WaitList,
    SvmPointers,
    Sizes,
    Text,
    Sources, ///< An array of strings, recorded joined. Their lengths, if any, are the next parameter.
    Names,   ///< An array of strings, recorded one a line.
    Data,
    KernelArgument,
    Properties,
    ImageFormat,
    ImageDescription,
    // Pointers whose contents are recorded on return.
    OutEvent,
    OutHandles, ///< The driver stores how many there are through the next parameter.
    OutData,    ///< The start of a query's answer.
    OutNumber,
    OutStatus
};

constexpr bool hasContents(Type type) {
    return type >= Type::Handles && type < Type::OutEvent;
}
constexpr bool isOutput(Type type) {
    return type >= Type::OutEvent;
}

struct Parameter {
    std::string_view name; ///< As the specification spells it.
    Type type = Type::Number;
    ObjectKind kind = ObjectKind::Buffer; ///< Of a handle. Buffer where any memory object will do.
    Access access = Access::None;         ///< What the command does to this memory.
    std::string_view countName;           ///< The parameter that holds this one's number of elements,
    std::uint8_t fixedCount = 0;          ///< or else that number.
    std::uint8_t countIndex = 0;          ///< Where `countName` is.
};

struct Effect {
    Role role = Role::Query;
    ObjectKind kind = ObjectKind::Platform; ///< Of what is created, retained or released.
    CommandKind command = CommandKind::None;
};

struct Signature {
    static constexpr std::size_t maxParameters = 14;
    static constexpr std::size_t absent = maxParameters;

    std::string_view name;
    Effect effect;
    std::array<Parameter, maxParameters> declared;
    std::size_t count = 0;
    // What find() gives for these types, kept because every call needs it.
    std::size_t waitList = absent, outEvent = absent, outStatus = absent, blocking = absent;
    bool hasOutputs = false;

    constexpr std::span<const Parameter> parameters() const { return {declared.data(), count}; }

    /// The index of the parameter of that name, or `absent`.
    constexpr std::size_t find(std::string_view parameter) const {
        for (std::size_t i = 0; i < count; ++i)
            if (declared[i].name == parameter)
                return i;
        return absent;
    }

    /// The index of the first parameter of that type, or `absent`.
    constexpr std::size_t find(Type type) const {
        for (std::size_t i = 0; i < count; ++i)
            if (declared[i].type == type)
                return i;
        return absent;
    }
};

extern const std::array<Signature, functionCount> signatures;

inline const Signature& signature(Function function) {
    return signatures[static_cast<std::size_t>(function)];
}

} // namespace clscope::api
