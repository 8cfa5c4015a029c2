#include "core/model/replay/argument_resolver.h"

#include "core/api/opencl.h"
#include "core/model/details.h"

#include <cstring>

namespace clscope::model {
namespace {

using api::ObjectKind;
using api::Role;
using api::Type;
using session::Word;

constexpr std::size_t imageDescriptionWords = 9;

Word stored(ObjectId object) {
    return object ? Word{object.index()} + 1 : 0;
}

/// The blob's last word is padded in the record that it lies in.
void appendBlob(std::vector<Word>& words, std::string_view blob) {
    words.push_back(blob.data() ? blob.size() + 1 : 0);
    const auto* first = reinterpret_cast<const Word*>(blob.data());
    for (const Word word : std::span(first, session::wordsFor(blob.size())))
        words.push_back(word);
}

} // namespace

inline Word ArgumentResolver::use(OpenCall& call, std::size_t index, ObjectId object) {
    if (object && call.arguments.m_signature->effect.role != Role::Callback)
        noteUse(call, {.call = call.id, .object = object, .parameter = index});
    return stored(object);
}

Word ArgumentResolver::useAddress(OpenCall& call, std::size_t index, Word address) {
    const api::Parameter& parameter = call.arguments.m_signature->declared[index];
    if (parameter.type == Type::DeviceAddress)
        return use(call, index, m_objects.findByDeviceAddress(call.process, address));
    const ObjectId allocation = m_objects.findAllocation(call.process, address);
    if (parameter.type == Type::SvmPointer)
        return use(call, index, allocation);
    // Where host memory will do, a freed allocation's address may be the C library's by now. And as the host
    // memory of a read or a write, an allocation may be of any context.
    if (!allocation || m_model[allocation].releasedBy)
        return 0;
    return parameter.kind == ObjectKind::Svm ? use(call, index, allocation) : stored(allocation);
}

bool ArgumentResolver::repeat(OpenCall& call, const api::Signature& signature, session::Words words) {
    call.repeated = call.arguments.m_signature == &signature &&
                    call.lifetimesVersion == m_objects.version() && !words.empty() &&
                    call.commandWords.size() == words.size() && !call.mixesContexts &&
                    std::equal(words.begin(), words.end() - 1, call.commandWords.begin());
    if (call.repeated) {
        call.stored = false;
        call.commandToken = words.back();
        call.arguments.m_words.resize(call.arguments.m_result);
    }
    return call.repeated;
}

void ArgumentResolver::enter(OpenCall& call, const api::Signature& signature, session::Words words) {
    call.firstWithContext = {};
    call.mixesContexts = call.stored = false;
    call.plainReturn.reset();
    call.commandWords.clear();
    const std::size_t staleUses = m_model.staleUses.size();
    Arguments& arguments = call.arguments;
    arguments.m_signature = &signature;
    std::vector<Word>& out = arguments.m_words;
    out.clear();
    if (&signature == &api::signature(api::Function::clSetKernelArg) && words.size() == 5 &&
        words[3] - 2 < sizeof(Word))
        return enterArgument(call, words);
    session::WordReader reader(words);
    for (std::size_t i = 0; i < signature.count; ++i) {
        const api::Parameter& parameter = signature.declared[i];
        arguments.m_starts[i] = static_cast<std::uint32_t>(out.size());
        arguments.m_values[i] = api::isOutput(parameter.type) ? ~0U : arguments.m_starts[i];
        if (api::hasContents(parameter.type)) {
            putContents(call, i, reader.blob());
            continue;
        }
        const Word word = reader.next();
        if (parameter.type == Type::Handle) {
            out.push_back(use(call, i, m_objects.resolve(call.process, call.id, word, parameter.kind)));
            continue;
        }
        out.push_back(word);
        if (api::isAddress(parameter.type))
            out.push_back(useAddress(call, i, word));
    }
    arguments.m_result = static_cast<std::uint32_t>(out.size());
    call.commandToken = reader.next();
    call.lifetimesVersion = m_objects.version();
    if (signature.effect.role == Role::Enqueue && m_model.staleUses.size() == staleUses)
        call.commandWords.assign(words.begin(), words.end());
}

/// What enter() does, for a clSetKernelArg with a value of one word. Most calls of real programs are that.
void ArgumentResolver::enterArgument(OpenCall& call, session::Words words) {
    constexpr std::uint32_t kernel = 0, value = 3, object = 5;
    Arguments& arguments = call.arguments;
    for (std::uint32_t i = kernel; i <= value; ++i)
        arguments.m_starts[i] = arguments.m_values[i] = i;
    std::vector<Word>& out = arguments.m_words;
    out.resize(arguments.m_result = object + 1);
    std::ranges::copy(words.first<object>(), out.begin());
    out[kernel] =
        use(call, kernel, m_objects.resolve(call.process, call.id, words[kernel], ObjectKind::Kernel));
    const std::string_view bytes = session::WordReader(words.subspan(value)).blob();
    out[object] = bytes.size() == sizeof(Word) ? use(call, value, kernelArgumentObject(call, bytes)) : 0;
}

void ArgumentResolver::putContents(OpenCall& call, std::size_t index, std::string_view blob) {
    const api::Parameter& parameter = call.arguments.m_signature->declared[index];
    std::vector<Word>& out = call.arguments.m_words;
    const session::Words items = session::wordsOf(blob);
    switch (parameter.type) {
    case Type::Handles:
    case Type::WaitList:
    case Type::SvmPointers:
        out.push_back(blob.data() ? items.size_bytes() + 1 : 0);
        if (parameter.type == Type::WaitList && m_model.isSkipping()) [[unlikely]] {
            out.resize(out.size() + items.size()); // The session may lack these events.
            break;
        }
        for (const Word address : items)
            out.push_back(use(call, index,
                              parameter.type == Type::SvmPointers
                                  ? m_objects.findAllocation(call.process, address)
                                  : m_objects.resolve(call.process, call.id, address, parameter.kind)));
        break;
    case Type::Sources:
        call.source = blob;
        out.push_back(blob.data() != nullptr);
        break;
    case Type::KernelArgument:
        appendBlob(out, blob);
        out.push_back(blob.size() == sizeof(Word) ? use(call, index, kernelArgumentObject(call, blob)) : 0);
        break;
    case Type::ImageDescription: {
        appendBlob(out, blob);
        Word buffer = 0;
        if (items.size() == imageDescriptionWords) {
            out[out.size() - items.size()] &= 0xffff'ffff; // The type is followed by padding.
            buffer = items.back();
        }
        out.push_back(use(call, index, m_objects.resolve(call.process, call.id, buffer, ObjectKind::Buffer)));
        break;
    }
    default: appendBlob(out, blob);
    }
}

ObjectId ArgumentResolver::kernelArgumentObject(const OpenCall& call, std::string_view value) {
    const Word address = session::wordsOf(value).front();
    const std::vector<KernelParameter>& parameters =
        kernelOf(m_model, call.arguments.object(Meaning::Kernel)).parameters;
    const std::size_t index = call.arguments.number(Meaning::ArgumentIndex);
    using Takes = KernelParameter::Kind;
    const auto resolve = [&](ObjectKind kind) {
        return m_objects.resolve(call.process, call.id, address, kind);
    };
    switch (index < parameters.size() ? parameters[index].kind() : Takes::Unknown) {
    case Takes::Unknown: break;
    case Takes::Value:
    case Takes::Local: return {};
    case Takes::Sampler: return resolve(ObjectKind::Sampler);
    case Takes::Queue: return resolve(ObjectKind::Queue);
    default: return resolve(ObjectKind::Buffer);
    }
    // Without the parameter's type, a value is a handle if it is an address that a handle had.
    const ObjectId memory = m_objects.find(call.process, address, ObjectKind::Buffer);
    const ObjectId sampler = m_objects.find(call.process, address, ObjectKind::Sampler);
    return sampler && (!memory || memory < sampler) ? sampler
           : memory                                 ? resolve(ObjectKind::Buffer)
                                                    : ObjectId();
}

void ArgumentResolver::leave(OpenCall& call, const CallOutcome& outcome, std::span<const ObjectId> made) {
    const bool isPlain = outcome.result == 0 && outcome.outputs.size() == 1 && outcome.outputs[0] == 0;
    if (isPlain && call.plainReturn) {
        m_model.calls[call.id].arguments = *call.plainReturn;
        return;
    }
    const api::Signature& signature = *call.arguments.m_signature;
    std::vector<Word>& out = call.arguments.m_words;
    const bool resultIsObject =
        signature.effect.role == Role::Create && signature.effect.kind != ObjectKind::Svm;
    out.push_back(resultIsObject ? 0 : outcome.result);
    session::WordReader reader(outcome.outputs);
    for (std::size_t i = 0; i < signature.count && signature.hasOutputs; ++i) {
        switch (signature.declared[i].type) {
        case Type::OutEvent:
            reader.next();
            out.push_back(made.empty() ? 0 : stored(made.front()));
            break;
        case Type::OutHandles:
            reader.blob();
            out.push_back(made.size() * sizeof(Word) + 1);
            std::ranges::transform(made, std::back_inserter(out), stored);
            break;
        case Type::OutSizes:
        case Type::OutData: appendBlob(out, reader.blob()); break;
        case Type::OutNumber: out.push_back(reader.next()); break;
        case Type::OutStatus: out.push_back(0); break;
        default: break;
        }
    }
    store(call);
    if (isPlain)
        call.plainReturn = m_model[call.id].arguments;
}

void ArgumentResolver::noteStale(const OpenCall& call, StaleUse use) {
    const Object& object = m_model[use.object];
    const api::Signature& signature = *call.arguments.m_signature;
    const bool isSubject = handleKind(signature.effect.kind) == handleKind(object.kind);
    // clSVMFree waits for nothing.
    const bool freed = object.kind == ObjectKind::Svm && object.releasedBy &&
                       m_model[object.releasedBy].role() == Role::Release;
    use.destroyed = object.destroyedAt != never || freed;
    use.releases = (signature.effect.role == Role::Release && isSubject) ||
                   (signature.effect.command == api::CommandKind::Free && object.kind == ObjectKind::Svm);
    const bool revives = signature.effect.role == Role::Retain && !use.destroyed;
    const bool mayBeSetAnew = use.kernelArgument >= 0 && m_model[call.process].untraced.setsArguments();
    if (object.origin == Origin::Created && !revives && !mayBeSetAnew && !m_model.isSkipping())
        m_model.staleUses.push_back(use);
}

void ArgumentResolver::noteContext(OpenCall& call, ObjectId object) {
    const auto context = [this](ObjectId id) { return m_model[id].context ? m_model[id].context : id; };
    if (!call.firstWithContext) {
        call.firstWithContext = object;
    } else if (!call.mixesContexts && context(object) != context(call.firstWithContext)) {
        call.mixesContexts = true;
        m_model.contextMixes.push_back({call.id, call.firstWithContext, object});
    }
}

} // namespace clscope::model
