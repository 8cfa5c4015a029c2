#include "core/model/arguments.h"

#include "core/model/details.h"

namespace clscope::model {

using api::Type;

Arguments::Arguments(const Model& model, CallId call) : m_signature(&model[call].signature()) {
    model.arguments.read(model[call].arguments, m_words);
    std::size_t position = 0;
    for (std::size_t i = 0; i < m_signature->count; ++i) {
        const Type type = m_signature->declared[i].type;
        m_starts[i] = m_values[i] = static_cast<std::uint32_t>(position);
        position = api::hasContents(type) ? afterBlob(position) : position + 1;
        position += api::isAddress(type) || type == Type::KernelArgument || type == Type::ImageDescription;
    }
    m_result = static_cast<std::uint32_t>(position++);
    for (std::size_t i = 0; i < m_signature->count; ++i) {
        const Type type = m_signature->declared[i].type;
        if (!api::isOutput(type))
            continue;
        m_values[i] = static_cast<std::uint32_t>(position);
        position = api::returnsContents(type) ? afterBlob(position) : position + 1;
    }
}

Arguments::Arguments(const Model& model, CommandId command)
    : Arguments(model, definitionOf(model, command)) {}

std::size_t Arguments::afterBlob(std::size_t position) const {
    return position + 1 + (word(position) == 0 ? 0 : session::wordsFor(word(position) - 1));
}

bool Arguments::isNull(Key key) const {
    const std::size_t index = indexOf(key);
    return index >= m_signature->count || word(m_starts[index]) == 0;
}

std::uint64_t Arguments::number(Key key) const {
    const std::size_t index = indexOf(key);
    return index < m_signature->count ? word(m_values[index]) : 0;
}

ObjectId Arguments::object(Key key) const {
    const std::size_t index = indexOf(key);
    if (index >= m_signature->count)
        return {};
    const std::size_t position = m_values[index];
    switch (m_signature->declared[index].type) {
    case Type::Handle:
    case Type::OutEvent: return ObjectId(word(position) - 1);
    case Type::SvmPointer:
    case Type::DeviceAddress:
    case Type::MixedPointer: return ObjectId(word(position + 1) - 1);
    case Type::KernelArgument:
    case Type::ImageDescription: return ObjectId(word(afterBlob(position)) - 1);
    default: return {};
    }
}

std::vector<ObjectId> Arguments::objects(Key key) const {
    const std::size_t index = indexOf(key);
    const Type type = m_signature->declared[std::min(index, api::Signature::absent)].type;
    std::vector<ObjectId> found;
    if (type == Type::Handles || type == Type::WaitList || type == Type::SvmPointers ||
        type == Type::OutHandles)
        for (const std::uint64_t stored : numbers(index))
            found.emplace_back(stored - 1);
    return found;
}

std::span<const std::uint64_t> Arguments::numbers(Key key) const {
    return session::wordsOf(bytes(key));
}

std::string_view Arguments::bytes(Key key) const {
    const std::size_t index = indexOf(key);
    const Type type = m_signature->declared[std::min(index, api::Signature::absent)].type;
    if ((!api::hasContents(type) && !api::returnsContents(type)) || m_values[index] >= m_words.size())
        return {};
    return session::WordReader(std::span(m_words).subspan(m_values[index])).blob();
}

std::uint64_t Arguments::result() const {
    return word(m_result);
}

std::vector<std::uint32_t> Arguments::syncPoints() const {
    const std::string_view list = bytes(Meaning::SyncPoints);
    std::vector<std::uint32_t> points(list.size() / sizeof(std::uint32_t));
    list.copy(reinterpret_cast<char*>(points.data()), points.size() * sizeof(std::uint32_t));
    return points;
}

std::vector<ObjectId> Arguments::namedObjects() const {
    std::vector<ObjectId> named;
    for (std::size_t i = 0; i < m_signature->count; ++i) {
        named.push_back(object(i));
        std::ranges::copy(objects(i), std::back_inserter(named));
    }
    std::erase(named, ObjectId());
    return named;
}

} // namespace clscope::model
