#include "core/capture/instrument/copies.h"

namespace clscope::capture {
namespace {

cl_mem imageLike(cl_context context, cl_mem image) {
    const auto ask = [image](cl_image_info query) {
        return valueAnswer<std::size_t>(driver.clGetImageInfo, image, query);
    };
    const auto format = valueAnswer<cl_image_format>(driver.clGetImageInfo, image, CL_IMAGE_FORMAT);
    cl_image_desc shape{};
    shape.image_type = valueAnswer<cl_mem_object_type>(driver.clGetMemObjectInfo, image, CL_MEM_TYPE);
    shape.image_width = ask(CL_IMAGE_WIDTH);
    shape.image_height = ask(CL_IMAGE_HEIGHT);
    shape.image_depth = ask(CL_IMAGE_DEPTH);
    shape.image_array_size = ask(CL_IMAGE_ARRAY_SIZE);
    return driver.clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, nullptr, nullptr);
}

} // namespace

Problem Copies::refusal() const {
    const LaunchSetting& setting = m_setting;
    bool sharesAddresses = !setting.kernel.settings.empty();
    for (std::size_t i = 0; i < m_twin.parameters.size(); ++i) {
        const TrackedPointer& object = setting.launch.arguments[i].object;
        const bool isSvm = setting.kernel.arguments[i].kind == ArgumentValue::Kind::Svm;
        sharesAddresses |= isSvm;
        if (m_twin.parameters[i].kind == twin::Parameter::Kind::Other)
            return "it takes a pipe or a queue, which can't be copied";
        const bool hostReaches = object && (isSvm ? (object->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0
                                                  : object->root().hostPointer != 0);
        if ((object && isSvm && (object->flags & CL_MEM_SVM_ATOMICS)) ||
            (hostReaches && m_twin.behaviour.polls))
            return "it shares memory with the host, and may wait for it";
        if (!setting.isWritten(m_twin, i))
            continue;
        if (!object)
            return "it writes to memory of unknown size, which can't be copied";
        if (object->kind == ObjectKind::Image && object->parent)
            return "it writes an image that lies in a buffer, which is not copied";
    }
    if (sharesAddresses && std::ranges::any_of(m_twin.uses, &twin::ParameterUse::writesUnseen))
        return "it may write to shared virtual memory by means that clscope does not follow";
    return sharesAddresses && m_twin.behaviour.writesAnywhere
               ? "it writes through pointers that it finds in shared virtual memory, which can't be copied"
               : Problem();
}

Problem Copies::allocate() {
    if (Problem problem = refusal())
        return problem;
    m_values = m_setting.kernel.arguments;
    std::vector<std::pair<std::size_t, std::size_t>> partOfArgument;
    for (std::size_t i = 0; i < m_values.size(); ++i) {
        if (!m_setting.isWritten(m_twin, i))
            continue;
        Tracked& object = *m_setting.launch.arguments[i].object;
        auto part = std::ranges::find(m_parts, &object.root(), &Part::root);
        if (part == m_parts.end())
            part = m_parts.insert(part, {&object.root()});
        part->begin = std::min(part->begin, object.origin);
        part->end = std::max(part->end, object.origin + object.size);
        partOfArgument.emplace_back(i, part - m_parts.begin());
    }
    // Drivers allocate late, so a copy that just fits could leave the program's own buffers without room.
    Word bytes = 0;
    for (const Part& part : m_parts)
        bytes += part.end - part.begin;
    if (bytes > m_setting.checks->traits.memoryBytes / 4)
        return "what it writes is over a quarter of the device's memory, and so is not copied";
    const bool made = std::ranges::all_of(m_parts, [this](Part& part) { return allocate(part); }) &&
                      std::ranges::all_of(partOfArgument, [this](const auto& each) {
                          return substitute(each.first, m_parts[each.second]);
                      });
    return made ? Problem() : "the device has no memory left for copies of what it writes";
}

bool Copies::allocate(Part& part) {
    const cl_context context = m_setting.checks->context;
    if (part.root->kind == ObjectKind::Image) {
        part.copy =
            toWord(m_owned.emplace_back(imageLike(context, fromWord<cl_mem>(part.root->handle))).get());
    } else if (part.root->kind != ObjectKind::Svm) {
        part.copy = toWord(m_setting.borrow(part.end - part.begin));
    } else if (void* copy = driver.clSVMAlloc(context, CL_MEM_READ_WRITE, part.end, 0)) {
        m_setting.call.tracked->command->whenOver([copy, context] { driver.clSVMFree(context, copy); });
        part.copy = toWord(copy);
    }
    return part.copy != 0;
}

bool Copies::substitute(std::size_t index, const Part& part) {
    const Tracked& object = *m_setting.launch.arguments[index].object;
    Word argument = part.copy;
    if (object.kind == ObjectKind::Svm) {
        argument += api::valueIn<Word>(m_values[index].bytes) - object.handle;
    } else if (const cl_buffer_region region{object.origin - part.begin, object.size}; region.origin != 0) {
        cl_mem inner = driver.clCreateSubBuffer(fromWord<cl_mem>(part.copy), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                &region, nullptr);
        argument = toWord(m_owned.emplace_back(inner).get());
    }
    m_values[index].bytes.assign(reinterpret_cast<const char*>(&argument), sizeof argument);
    return argument != 0;
}

bool Copies::fill(SideCommands& side, const Copies* others) const {
    return std::ranges::all_of(m_parts, [&](const Part& part) {
        return side.add([&](cl_command_queue on, auto... events) {
            const Word other = others ? std::ranges::find(others->m_parts, part.root, &Part::root)->copy : 0;
            const Storage from = !others                              ? part.root->storage() + part.begin
                                 : part.root->kind == ObjectKind::Svm ? Storage{nullptr, other}
                                                                      : Storage{fromWord<cl_mem>(other), 0};
            const auto to = fromWord<cl_mem>(part.copy);
            if (part.root->kind == ObjectKind::Svm)
                return driver.clEnqueueSVMMemcpy(on, CL_FALSE, fromWord<void*>(part.copy),
                                                 fromWord<void*>(from.offset), part.end, events...);
            if (part.root->kind != ObjectKind::Image)
                return driver.clEnqueueCopyBuffer(on, from.buffer, to, from.offset, 0, part.end - part.begin,
                                                  events...);
            constexpr std::array<std::size_t, 3> origin{};
            return driver.clEnqueueCopyImage(on, from.buffer, to, origin.data(), origin.data(),
                                             regionOfImage(to).data(), events...);
        }) != nullptr;
    });
}

std::vector<ArgumentExtent> Copies::moved(std::vector<ArgumentExtent> extents) const {
    for (ArgumentExtent& extent : extents)
        for (const Part& part : m_parts)
            if (extent.allocation != 0 && extent.allocation == part.root->handle)
                extent.allocation = part.copy;
    return extents;
}

} // namespace clscope::capture
