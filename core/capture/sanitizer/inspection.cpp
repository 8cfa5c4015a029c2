#include "core/capture/sanitizer/inspection.h"

#include "core/capture/call_records.h"
#include "core/capture/queries.h"

#include <algorithm>

namespace clscope::capture::sanitizer {

SharedEvent adoptEvent(cl_event event) {
    return {event, [](cl_event owned) { driver.clReleaseEvent(owned); }};
}

cl_int stateOf(const SharedEvent& event) {
    cl_int state = CL_QUEUED;
    const cl_int problem =
        driver.clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return problem != CL_SUCCESS ? problem : state;
}

Inspection::Inspection(const Invocation& launch)
    : m_queue(launch.get<cl_command_queue>(0)), m_token(launch.commandToken) {
    for (const Word event : arrayOf(launch, launch.signature.waitList))
        m_follows.push_back(fromWord<cl_event>(event));
}

template <typename Enqueue>
bool Inspection::enqueue(Enqueue command) {
    cl_event event = nullptr;
    if (command(static_cast<cl_uint>(m_follows.size()), m_follows.empty() ? nullptr : m_follows.data(),
                &event) != CL_SUCCESS)
        return false;
    m_events.push_back(adoptEvent(event));
    return true;
}

Inspection::Bytes Inspection::keep(Word size) {
    return m_memory.emplace_back(std::make_shared<std::string>(size, '\0'));
}

Inspection::Bytes Inspection::read(Storage from, Word size, bool hostMayRead) {
    Bytes bytes = keep(size);
    const auto readBuffer = [&](cl_mem buffer, Word offset, auto... events) {
        return driver.clEnqueueReadBuffer(m_queue, buffer, CL_FALSE, offset, size, bytes->data(), events...);
    };
    const auto command = [&](cl_uint count, const cl_event* follows, cl_event* event) {
        if (!from.buffer)
            return driver.clEnqueueSVMMemcpy(m_queue, CL_FALSE, bytes->data(), fromWord<void*>(from.offset),
                                             size, count, follows, event);
        if (hostMayRead)
            return readBuffer(from.buffer, from.offset, count, follows, event);
        const auto context = ask<cl_context>(driver.clGetCommandQueueInfo, m_queue, CL_QUEUE_CONTEXT);
        cl_int status = CL_SUCCESS;
        cl_mem copy = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, &status);
        if (!copy)
            return status;
        cl_event copied = nullptr;
        status = driver.clEnqueueCopyBuffer(m_queue, from.buffer, copy, from.offset, 0, size, count, follows,
                                            &copied);
        if (status == CL_SUCCESS) {
            m_events.push_back(adoptEvent(copied));
            status = readBuffer(copy, 0, 1, &copied, event);
        }
        driver.clReleaseMemObject(copy);
        return status;
    };
    if (size == 0 || !enqueue(command))
        bytes->clear();
    return bytes;
}

Inspection::Bytes Inspection::readImage(cl_mem image) {
    const auto extent = [image](cl_uint query) {
        return ask<std::size_t>(driver.clGetImageInfo, image, query);
    };
    std::array<std::size_t, 3> region{extent(CL_IMAGE_WIDTH), extent(CL_IMAGE_HEIGHT),
                                      extent(CL_IMAGE_DEPTH)};
    const auto type = ask<cl_mem_object_type>(driver.clGetMemObjectInfo, image, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        region[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] = extent(CL_IMAGE_ARRAY_SIZE);
    std::ranges::replace(region, 0, 1);
    Bytes bytes = keep(region[0] * region[1] * region[2] * extent(CL_IMAGE_ELEMENT_SIZE));
    constexpr std::array<std::size_t, 3> origin{};
    if (!enqueue([&](auto... events) {
            return driver.clEnqueueReadImage(m_queue, image, CL_FALSE, origin.data(), region.data(), 0, 0,
                                             bytes->data(), events...);
        }))
        bytes->clear();
    return bytes;
}

bool Inspection::write(Storage to, std::string_view bytes) {
    return enqueue([&](auto... events) {
        return to.buffer ? driver.clEnqueueWriteBuffer(m_queue, to.buffer, CL_FALSE, to.offset, bytes.size(),
                                                       bytes.data(), events...)
                         : driver.clEnqueueSVMMemcpy(m_queue, CL_FALSE, fromWord<void*>(to.offset),
                                                     bytes.data(), bytes.size(), events...);
    });
}

std::vector<cl_event> Inspection::waitList() const {
    std::vector<cl_event> events = m_follows;
    for (const SharedEvent& event : m_events)
        events.push_back(event.get());
    return events;
}

void Inspection::launched(const SharedEvent& launch) {
    if (!launch) {
        m_conclusions.clear();
        return;
    }
    m_follows = {launch.get()};
    m_events.push_back(launch);
    for (const auto& step : std::exchange(m_afterLaunch, {}))
        step();
}

bool Inspection::ends(Nanoseconds patience) {
    // No sooner than this: once a queue is flushed, rusticl's clFinish no longer waits for it.
    if (patience > 0 && !m_events.empty() && stateOf(m_events.back()) > CL_COMPLETE)
        driver.clFlush(m_queue);
    const Nanoseconds deadline = monotonicNow() + patience;
    for (const SharedEvent& event : m_events) {
        while (stateOf(event) > CL_COMPLETE) {
            if (monotonicNow() >= deadline)
                return false;
            usleep(20);
        }
    }
    return true;
}

void Inspection::drawConclusions() const {
    if (std::ranges::all_of(m_events, [](const SharedEvent& event) { return stateOf(event) == CL_COMPLETE; }))
        for (const auto& step : m_conclusions)
            step();
}

} // namespace clscope::capture::sanitizer
