#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

/// What each OpenCL call takes and does. The rows are in call_table.inc.
namespace clscope::api {

/// Every traced call and callback.
enum class Function : std::uint16_t {
#define CL_ROW(name, ...) name,
#include "core/api/call_table.inc"
};

inline constexpr std::size_t functionCount =
    std::initializer_list<Function>{
#define CL_ROW(name, ...) Function::name,
#include "core/api/call_table.inc"
    }
        .size();

enum class ObjectKind : std::uint8_t {
#define CL_KIND(kind, ...) kind,
#include "core/api/object_kinds.inc"
};

inline constexpr std::size_t objectKindCount =
    std::initializer_list<ObjectKind>{
#define CL_KIND(kind, ...) ObjectKind::kind,
#include "core/api/object_kinds.inc"
    }
        .size();

constexpr bool isMemory(ObjectKind kind) {
    return kind >= ObjectKind::Buffer && kind <= ObjectKind::Svm;
}

/// Buffers, images and pipes are all cl_mem.
constexpr ObjectKind handleKind(ObjectKind kind) {
    return kind == ObjectKind::Image || kind == ObjectKind::Pipe ? ObjectKind::Buffer : kind;
}

enum class Role : std::uint8_t {
    Query,
    Create,
    Retain,
    Release,
    Enqueue,
    Record, ///< Adds a command to a command buffer.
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
    Acquire,       ///< From another API, such as OpenGL.
    Release,       ///< To another API.
    CommandBuffer, ///< The end of one run of a command buffer, which follows its commands.
    Signal,        ///< Of semaphores.
    Wait           ///< For semaphores.
};

/// A read, write, copy, fill, map or unmap.
constexpr bool isTransfer(CommandKind kind) {
    return kind >= CommandKind::Read && kind <= CommandKind::Unmap;
}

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
    Constant,
    Pointer,
    MemFlags,
    MapFlags,
    QueueFlags,
    MigrationFlags,
    DeviceType,
    Handle,
    SvmPointer,    ///< Must lie in an SVM allocation.
    MixedPointer,  ///< In an SVM allocation or in plain host memory.
    DeviceAddress, ///< In a buffer that was created with an address on the device.
    // Pointers whose contents are recorded on entry.
    Handles,
    WaitList,
    SvmPointers,
    Sizes,
    SyncPoints,
    Text,
    Sources, ///< An array of strings, recorded joined.
    Names,   ///< An array of strings, recorded one a line.
    Data,
    KernelArgument,
    Properties,
    ImageFormat,
    ImageDescription,
    // Pointers whose contents are recorded on return.
    OutEvent,
    OutHandles,
    OutSizes,
    OutData, ///< The start of a query's answer.
    OutNumber,
    OutStatus
};

/// An address that stands for the memory object in which it lies.
constexpr bool isAddress(Type type) {
    return type >= Type::SvmPointer && type <= Type::DeviceAddress;
}
constexpr bool hasContents(Type type) {
    return type >= Type::Handles && type < Type::OutEvent;
}
constexpr bool isOutput(Type type) {
    return type >= Type::OutEvent;
}
/// An output that is recorded as a blob, and not as one word.
constexpr bool returnsContents(Type type) {
    return type >= Type::OutHandles && type <= Type::OutData;
}

/// What a parameter is to its call. Code asks for a parameter by this, never by its name or position.
enum class Meaning : std::uint8_t {
    None,
    // Objects
    Platform,
    Device,
    Devices,
    Context,
    Queue,
    Queues,
    Memory, ///< A memory object or an address in one, unless it is an end of a transfer.
    Program,
    Kernel,
    Event,
    CommandBuffer,
    Objects,  ///< The memory objects, allocations or semaphores that a command is about.
    Parent,   ///< What a sub-buffer or a sub-device is a part of.
    Original, ///< What a new object is a copy of.
    // Creation
    Flags,
    Properties,
    Size,
    Alignment,
    HostData,
    PartType,
    Part, ///< The origin and size of a sub-buffer.
    ImageFormat,
    ImageDescription,
    Width,
    Height,
    Depth,
    RowPitch, ///< Of a new image's host data, or of a mapped image.
    SlicePitch,
    Packets, ///< Of a pipe; each has `Size` bytes.
    Normalized,
    Addressing,
    Filter,
    DeviceType,
    Sources,
    Lengths,
    Options,
    Name,
    // Transfers. Either end can be host memory. What a map shows is its source.
    Source,
    SourceOffset,
    SourceOrigin,
    SourceRowPitch,
    SourceSlicePitch,
    Target,
    TargetOffset,
    TargetOrigin,
    TargetRowPitch,
    TargetSlicePitch,
    Region,
    Pattern,
    PatternSize,
    Color,
    MapFlags,
    MappedPointer,
    // Kernels
    Dimensions,
    GlobalOffset,
    GlobalSize,
    LocalSize,
    ArgumentIndex,
    ArgumentSize,
    ArgumentValue,
    NativeFunction,
    HandlePlaces, ///< Where a native kernel's arguments hold memory objects.
    // Order
    Blocking,
    WaitList,
    NewEvent,
    SyncPoints,
    NewSyncPoint,
    ExecutionStatus,
    // Queries and settings
    Query,
    Room, ///< For the answer, or for the handles that are found.
    Answer,
    Found,
    ReturnedSize, ///< The answer's bytes, or the number of handles.
    Value,
    Enable,
    OldFlags,
    // Others
    Callback,
    UserData,
    Message,
    Status ///< The last one.
};

constexpr bool isDestructor(Function callback) {
    return callback == Function::memoryDestructorCallback ||
           callback == Function::contextDestructorCallback || callback == Function::programReleaseCallback;
}

struct Parameter {
    std::string_view name; ///< As the specification spells it.
    Type type = Type::Number;
    Meaning meaning = Meaning::None;
    ObjectKind kind = ObjectKind::Buffer; ///< Of a handle.
    bool anyMemory = false;               ///< An image or a pipe will do as well as a buffer.
    bool mayBeNull = true;
    std::uint8_t bytes = 8;      ///< Of the value, of one element of an array, or of what an output stores.
    std::string_view countName;  ///< The parameter that holds this one's number of elements.
    std::uint8_t countIndex = 0; ///< Where `countName` is.
    std::uint8_t maxCount = 0;   ///< If it has a limit. With no `countName`, it has exactly this many.
    Function upcall{};           ///< What a callback is recorded as.
    std::uint32_t since = 0;     ///< The revision of its extension that added it, as a cl_version.
};

/// Who else uses the memory that a call creates.
enum class Sharing : std::uint8_t {
    None,
    OtherApi, ///< It was imported, and the arguments do not give its size.
    Host      ///< The host uses it with no map.
};

struct Effect {
    Role role = Role::Query;
    ObjectKind kind = ObjectKind::Platform; ///< Of what is created, retained or released.
    CommandKind command = CommandKind::None;
    Sharing sharing = Sharing::None;
    bool returnsPointer = false; ///< Or else it returns a status, or nothing.
    bool returnsNothing = false;
};

struct Signature {
    static constexpr std::size_t maxParameters = 16;
    static constexpr std::size_t absent = maxParameters;

    std::string_view name;
    Effect effect;
    std::size_t count = 0;
    bool hasOutputs = false;
    std::array<std::uint8_t, static_cast<std::size_t>(Meaning::Status) + 1> indices{};
    /// The one after the last is blank, and stands for every parameter that the call lacks.
    std::array<Parameter, maxParameters + 1> declared;

    constexpr std::span<const Parameter> parameters() const { return {declared.data(), count}; }
    /// The index of the parameter with that meaning, or `absent`.
    constexpr std::size_t find(Meaning meaning) const { return indices[static_cast<std::size_t>(meaning)]; }
    constexpr bool has(Meaning meaning) const { return find(meaning) != absent; }
    constexpr const Parameter& operator[](Meaning meaning) const { return declared[find(meaning)]; }

    /// Whether it compiles or links.
    constexpr bool builds() const { return has(Meaning::Options); }
    constexpr bool setsArgument() const { return has(Meaning::ArgumentValue); }
};

/// A parameter of some call, given by its meaning or by its index.
class ParameterKey {
public:
    constexpr ParameterKey(Meaning meaning) : m_meaning(meaning) {}
    constexpr ParameterKey(std::size_t index) : m_index(index) {}

    constexpr std::size_t in(const Signature& signature) const {
        return m_meaning == Meaning::None ? m_index : signature.find(m_meaning);
    }

private:
    Meaning m_meaning = Meaning::None;
    std::size_t m_index = Signature::absent;
};

extern const std::array<Signature, functionCount> signatures;

inline const Signature& signature(Function function) {
    return signatures[static_cast<std::size_t>(function)];
}

} // namespace clscope::api
