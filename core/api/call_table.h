#pragma once

#include "core/api/signature.h"

#include <algorithm>
#include <stdexcept>

/// The vocabulary of call_table.inc, and the table as a constant. Read it through api::signature().
namespace clscope::api::table {

using enum Type;
using Kind = ObjectKind;
using Does = CommandKind;
using Is = Meaning;
using Name = std::string_view;

// What a call does.

inline constexpr Effect query{Role::Query}, waits{Role::Wait}, builds{Role::Build}, changes{Role::Change},
    callback{.role = Role::Callback, .returnsNothing = true},
    findsAddress{.role = Role::Query, .returnsPointer = true},
    freesSilently{.role = Role::Release, .kind = Kind::Svm, .returnsNothing = true};

constexpr Effect creates(Kind kind, Sharing sharing = Sharing::None) {
    return {Role::Create, kind, Does::None, sharing};
}
constexpr Effect imports(Kind kind) {
    return creates(kind, Sharing::OtherApi);
}
constexpr Effect retains(Kind kind) {
    return {Role::Retain, kind};
}
constexpr Effect releases(Kind kind) {
    return {Role::Release, kind};
}
constexpr Effect enqueues(Does command) {
    return {Role::Enqueue, Kind::Event, command};
}
constexpr Effect records(Does command) {
    return {Role::Record, Kind::CommandBuffer, command};
}

// Parameters.

constexpr Parameter arg(Name name, Type type = Number, Is meaning = Is::None) {
    const bool narrow = type == Signed || type == Bool || type == Constant || type == SyncPoints;
    const bool raw = type == Data || type == KernelArgument || type == OutData || type == ImageFormat ||
                     type == ImageDescription;
    return {.name = name, .type = type, .meaning = meaning, .bytes = std::uint8_t(raw ? 1 : narrow ? 4 : 8)};
}
/// A size_t or a cl_ulong.
constexpr Parameter size(Name name, Is meaning = Is::None) {
    return arg(name, Number, meaning);
}
/// A cl_uint, or with OutNumber a pointer to one.
constexpr Parameter uint32(Name name, Is meaning = Is::None, Type type = Number) {
    Parameter parameter = arg(name, type, meaning);
    parameter.bytes = 4;
    return parameter;
}
constexpr Parameter handle(Name name, Kind kind, Is meaning = Is::None) {
    return {name, Handle, meaning, kind};
}
constexpr Parameter array(Name name, Type type, Name count, Is meaning = Is::None, Kind kind = Kind::Buffer) {
    Parameter parameter = arg(name, type, meaning);
    parameter.countName = count;
    parameter.kind = kind;
    return parameter;
}
constexpr Parameter atMost(std::uint8_t count, Parameter parameter) {
    parameter.maxCount = count;
    return parameter;
}
constexpr Parameter required(Parameter parameter) {
    parameter.mayBeNull = false;
    return parameter;
}
constexpr Parameter ofAnyMemory(Parameter parameter) {
    parameter.anyMemory = true;
    return parameter;
}
constexpr Parameter triple(Name name, Is meaning) {
    return required(atMost(3, arg(name, Sizes, meaning)));
}
constexpr Parameter workSizes(Name name, Is meaning, Type type = Sizes) {
    return atMost(3, array(name, type, "work_dim", meaning));
}
constexpr Parameter source(Name name, Kind kind = Kind::Buffer) {
    return handle(name, kind, Is::Source);
}
constexpr Parameter target(Name name, Kind kind = Kind::Buffer) {
    return handle(name, kind, Is::Target);
}
constexpr Parameter address(Name name, Type type, Is meaning) {
    return required({name, type, meaning, Kind::Svm});
}
constexpr Parameter calls(Function upcall, Name name = "pfn_notify") {
    return {.name = name, .type = Pointer, .meaning = Is::Callback, .upcall = upcall};
}
constexpr Parameter since(unsigned major, unsigned minor, unsigned patch, Parameter parameter) {
    parameter.since = major << 22 | minor << 12 | patch;
    return parameter;
}

inline constexpr Parameter platform = handle("platform", Kind::Platform, Is::Platform),
                           device = handle("device", Kind::Device, Is::Device),
                           context = handle("context", Kind::Context, Is::Context),
                           queue = handle("command_queue", Kind::Queue, Is::Queue),
                           memobj = ofAnyMemory(handle("memobj", Kind::Buffer, Is::Memory)),
                           sampler = handle("sampler", Kind::Sampler),
                           program = handle("program", Kind::Program, Is::Program),
                           kernel = handle("kernel", Kind::Kernel, Is::Kernel),
                           event = handle("event", Kind::Event, Is::Event),
                           commandBuffer = handle("command_buffer", Kind::CommandBuffer, Is::CommandBuffer),
                           semaphore = handle("sema_object", Kind::Semaphore),
                           flags = arg("flags", MemFlags, Is::Flags),
                           properties = arg("properties", Properties, Is::Properties),
                           bytes = size("size", Is::Size), alignment = uint32("alignment", Is::Alignment),
                           hostData = arg("host_ptr", Pointer, Is::HostData),
                           format = atMost(8, arg("image_format", ImageFormat, Is::ImageFormat)),
                           description =
                               atMost(72, arg("image_desc", ImageDescription, Is::ImageDescription)),
                           options = arg("options", Text, Is::Options), region = triple("region", Is::Region),
                           color = required(atMost(16, arg("fill_color", Data, Is::Color))),
                           mapFlags = arg("map_flags", MapFlags, Is::MapFlags),
                           migrationFlags = arg("flags", MigrationFlags),
                           argumentIndex = uint32("arg_index", Is::ArgumentIndex),
                           svmArgument = {"arg_value", SvmPointer, Is::ArgumentValue, Kind::Svm},
                           freed = {"svm_pointer", SvmPointer, Is::Memory, Kind::Svm},
                           queryName = arg("param_name", Constant, Is::Query),
                           userData = arg("user_data", Pointer, Is::UserData),
                           newEvent = arg("event", OutEvent, Is::NewEvent),
                           status = arg("errcode_ret", OutStatus, Is::Status);

constexpr Parameter blocking(Name name) {
    return arg(name, Bool, Is::Blocking);
}

/// A mistake in a row throws, and so fails to compile.
consteval Signature row(Name name, Effect effect, std::initializer_list<Parameter> parameters) {
    Signature made{name, effect, parameters.size()};
    made.indices.fill(Signature::absent);
    std::ranges::copy(parameters, made.declared.begin());
    for (std::size_t i = 0; i < made.count; ++i) {
        Parameter& parameter = made.declared[i];
        const auto counter = std::ranges::find(parameters, parameter.countName, &Parameter::name);
        if (!parameter.countName.empty() && counter == parameters.end())
            throw std::logic_error("no parameter has the name of this one's count");
        if (made.has(parameter.meaning))
            throw std::logic_error("two parameters have one meaning");
        parameter.countIndex = static_cast<std::uint8_t>(counter - parameters.begin());
        if (parameter.meaning != Is::None)
            made.indices[static_cast<std::size_t>(parameter.meaning)] = static_cast<std::uint8_t>(i);
        made.hasOutputs |= isOutput(parameter.type);
    }
    made.effect.returnsPointer |=
        made.has(Is::Status) || (effect.role == Role::Create && !made.has(Is::Found));
    return made;
}

// Runs of parameters.

#define CL_LIST(count, name, type, meaning, kind) uint32(count), array(name, type, count, meaning, kind)
#define CL_NONEMPTY(count, name, type, meaning, kind)                                                        \
    uint32(count), required(array(name, type, count, meaning, kind))
#define CL_FOUND(room, name, count, kind)                                                                    \
    uint32(room, Is::Room), array(name, OutHandles, room, Is::Found, kind),                                  \
        uint32(count, Is::ReturnedSize, OutNumber)
#define CL_WAIT_LIST                                                                                         \
    CL_LIST("num_events_in_wait_list", "event_wait_list", WaitList, Is::WaitList, Kind::Event), newEvent
#define CL_EVENTS CL_NONEMPTY("num_events", "event_list", WaitList, Is::WaitList, Kind::Event)
#define CL_ANSWER                                                                                            \
    size("param_value_size", Is::Room), array("param_value", OutData, "param_value_size", Is::Answer),       \
        arg("param_value_size_ret", OutNumber, Is::ReturnedSize)
#define CL_INFO queryName, CL_ANSWER
#define CL_SETTING                                                                                           \
    queryName, size("param_value_size"), array("param_value", Data, "param_value_size", Is::Value)
#define CL_DEVICES CL_NONEMPTY("num_devices", "device_list", Handles, Is::Devices, Kind::Device)
#define CL_ANY_DEVICES CL_LIST("num_devices", "device_list", Handles, Is::Devices, Kind::Device)
#define CL_NOTIFY(upcall) calls(Function::upcall), userData
#define CL_OBJECTS                                                                                           \
    uint32("num_objects"), ofAnyMemory(required(array("mem_objects", Handles, "num_objects", Is::Objects)))
#define CL_ANY_OBJECTS                                                                                       \
    uint32("num_objects"), ofAnyMemory(array("mem_objects", Handles, "num_objects", Is::Objects))
#define CL_ALLOCATIONS CL_LIST("num_svm_pointers", "svm_pointers", SvmPointers, Is::Objects, Kind::Svm)
#define CL_SEMAPHORES                                                                                        \
    CL_NONEMPTY("num_sema_objects", "sema_objects", Handles, Is::Objects, Kind::Semaphore),                  \
        array("sema_payload_list", Sizes, "num_sema_objects")
#define CL_PATTERN                                                                                           \
    required(array("pattern", Data, "pattern_size", Is::Pattern)), size("pattern_size", Is::PatternSize)
#define CL_GRID                                                                                              \
    uint32("work_dim", Is::Dimensions), workSizes("global_work_offset", Is::GlobalOffset),                   \
        workSizes("global_work_size", Is::GlobalSize)
#define CL_LAUNCH kernel, CL_GRID, workSizes("local_work_size", Is::LocalSize)
#define CL_PITCHES(prefix, End)                                                                              \
    size(prefix "row_pitch", Is::End##RowPitch), size(prefix "slice_pitch", Is::End##SlicePitch)
#define CL_HOST(End) required(arg("ptr", MixedPointer, Is::End))
#define CL_RECTANGLE(Buffer, Host)                                                                           \
    triple("buffer_origin", Is::Buffer##Origin), triple("host_origin", Is::Host##Origin), region,            \
        CL_PITCHES("buffer_", Buffer), CL_PITCHES("host_", Host), CL_HOST(Host)
#define CL_ORIGINS triple("src_origin", Is::SourceOrigin), triple("dst_origin", Is::TargetOrigin), region

// Commands that can be enqueued, and recorded in a command buffer too.

#define CL_COPY                                                                                              \
    source("src_buffer"), target("dst_buffer"), size("src_offset", Is::SourceOffset),                        \
        size("dst_offset", Is::TargetOffset), bytes
#define CL_COPY_RECTANGLE                                                                                    \
    source("src_buffer"), target("dst_buffer"), CL_ORIGINS, CL_PITCHES("src_", Source),                      \
        CL_PITCHES("dst_", Target)
#define CL_COPY_IMAGE source("src_image", Kind::Image), target("dst_image", Kind::Image), CL_ORIGINS
#define CL_COPY_FROM_IMAGE                                                                                   \
    source("src_image", Kind::Image), target("dst_buffer"), triple("src_origin", Is::SourceOrigin), region,  \
        size("dst_offset", Is::TargetOffset)
#define CL_COPY_TO_IMAGE                                                                                     \
    source("src_buffer"), target("dst_image", Kind::Image), size("src_offset", Is::SourceOffset),            \
        triple("dst_origin", Is::TargetOrigin), region
#define CL_COPY_SVM                                                                                          \
    address("dst_ptr", MixedPointer, Is::Target), address("src_ptr", MixedPointer, Is::Source), bytes
#define CL_FILL target("buffer"), CL_PATTERN, size("offset", Is::TargetOffset), bytes
#define CL_FILL_IMAGE target("image", Kind::Image), color, triple("origin", Is::TargetOrigin), region
#define CL_FILL_SVM address("svm_ptr", SvmPointer, Is::Target), CL_PATTERN, bytes
#define CL_INTO_BUFFER commandBuffer, queue, since(0, 9, 5, properties)
#define CL_SYNC_POINTS                                                                                       \
    CL_LIST("num_sync_points_in_wait_list", "sync_point_wait_list", SyncPoints, Is::SyncPoints,              \
            Kind::Buffer),                                                                                   \
        uint32("sync_point", Is::NewSyncPoint, OutNumber), arg("mutable_handle", OutNumber)

inline constexpr std::array<Signature, functionCount> rows{
#define CL_ROW(name, effect, ...) row(#name, effect, {__VA_ARGS__}),
#include "core/api/call_table.inc"
};

} // namespace clscope::api::table
