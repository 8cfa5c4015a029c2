#include "core/api/untraced.h"

#include <algorithm>

namespace clscope::api {

bool UntracedEffects::isHarmless(std::string_view function) {
    return function.starts_with("clGet") || function.starts_with("clIcd");
}

void UntracedEffects::add(std::string_view function) {
    const auto has = [function](std::string_view part) { return function.find(part) != function.npos; };
    const auto mayCreate = [this](ObjectKind kind, bool may) {
        m_creates[static_cast<std::size_t>(kind)] |= may;
    };
    const bool creates = has("Create") && !has("CommandBuffer");
    m_setsArguments |= has("SetKernelArg") || has("UpdateMutable");
    m_enqueues |= has("Enqueue") || function.starts_with("clCommand") || m_setsArguments;
    mayCreate(ObjectKind::Event, has("Enqueue") || (creates && has("Event")));
    mayCreate(ObjectKind::Buffer,
              has("Import") || (creates && (has("CreateFrom") || has("Buffer") || has("Image"))));
    mayCreate(ObjectKind::Svm, has("Alloc"));
    mayCreate(ObjectKind::Device, creates && has("Device"));
    mayCreate(ObjectKind::Queue, creates && has("Queue"));
    mayCreate(ObjectKind::Program, creates && has("Program"));
}

bool UntracedEffects::createsAny() const {
    return std::ranges::count(m_creates, true) > 0;
}

} // namespace clscope::api
