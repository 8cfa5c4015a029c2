#pragma once

#include "core/api/signature.h"

/// The vocabulary of call_table.inc, and the table as a constant. Read it through api::signature().
namespace clscope::api::table {

using enum Type;
using Kind = ObjectKind;
using Does = CommandKind;
using Name = std::string_view;

inline constexpr Effect query{Role::Query}, waits{Role::Wait}, builds{Role::Build}, changes{Role::Change},
    callback{Role::Callback};

constexpr Effect creates(Kind kind) {
    return {Role::Create, kind};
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

constexpr Parameter arg(Name name, Type type = Number) {
    return {name, type};
}
constexpr Parameter handle(Name name, Kind kind = Kind::Buffer) {
    return {name, Handle, kind};
}
constexpr Parameter array(Name name, Type type, Name count, Kind kind = Kind::Buffer) {
    return {name, type, kind, Access::None, count};
}
constexpr Parameter fixed(Name name, Type type, std::uint8_t count) {
    return {name, type, Kind::Buffer, Access::None, {}, count};
}
constexpr Parameter triple(Name name) {
    return fixed(name, Sizes, 3);
}
constexpr Parameter source(Name name, Kind kind = Kind::Buffer) {
    return {name, kind == Kind::Svm ? MixedPointer : Handle, kind, Access::Read};
}
constexpr Parameter target(Name name, Kind kind = Kind::Buffer) {
    return {name, kind == Kind::Svm ? MixedPointer : Handle, kind, Access::Write};
}

inline constexpr Parameter platform = handle("platform", Kind::Platform),
                           device = handle("device", Kind::Device),
                           context = handle("context", Kind::Context),
                           queue = handle("command_queue", Kind::Queue), memobj = handle("memobj"),
                           sampler = handle("sampler", Kind::Sampler),
                           program = handle("program", Kind::Program),
                           kernel = handle("kernel", Kind::Kernel), event = handle("event", Kind::Event),
                           flags = arg("flags", MemFlags), properties = arg("properties", Properties),
                           hostPointer = arg("host_ptr", Pointer),
                           format = fixed("image_format", ImageFormat, 8),
                           description = fixed("image_desc", ImageDescription, 72),
                           status = arg("errcode_ret", OutStatus);

template <typename... Parameters>
constexpr Signature row(Name name, Effect effect, Parameters... parameters) {
    Signature made{name, effect, {parameters...}, sizeof...(parameters)};
    for (Parameter& parameter : made.declared) {
        parameter.countIndex = static_cast<std::uint8_t>(made.find(parameter.countName));
        made.hasOutputs |= isOutput(parameter.type);
    }
    made.waitList = made.find(WaitList);
    made.outEvent = made.find(OutEvent);
    made.outStatus = made.find(OutStatus);
    made.blocking = made.find(Blocking);
    return made;
}

#define CL_WAIT_LIST                                                                                         \
    arg("num_events_in_wait_list"),                                                                          \
        array("event_wait_list", WaitList, "num_events_in_wait_list", Kind::Event), arg("event", OutEvent)
#define CL_ANSWER                                                                                            \
    arg("param_value_size"), array("param_value", OutData, "param_value_size"),                              \
        arg("param_value_size_ret", OutNumber)
#define CL_INFO arg("param_name", Constant), CL_ANSWER
#define CL_DEVICES arg("num_devices"), array("device_list", Handles, "num_devices", Kind::Device)
#define CL_NOTIFY arg("pfn_notify", Pointer), arg("user_data", Pointer)
#define CL_OBJECTS arg("num_objects"), array("mem_objects", Handles, "num_objects")
#define CL_RECTANGLE                                                                                         \
    triple("buffer_origin"), triple("host_origin"), triple("region"), arg("buffer_row_pitch"),               \
        arg("buffer_slice_pitch"), arg("host_row_pitch"), arg("host_slice_pitch"), arg("ptr", Pointer)

inline constexpr std::array<Signature, functionCount> rows{
#define CL_ROW(name, ...) row(#name, __VA_ARGS__),
#include "core/api/call_table.inc"
};

#undef CL_WAIT_LIST
#undef CL_ANSWER
#undef CL_INFO
#undef CL_DEVICES
#undef CL_NOTIFY
#undef CL_OBJECTS
#undef CL_RECTANGLE

} // namespace clscope::api::table
