#include "core/lab/buffers.h"

#include "core/base/words.h"
#include "core/lab/errors.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <ranges>

namespace clscope::lab {

using protocol::Operation;

namespace {
const std::string& rootOf(const BufferStatus& buffer) {
    return buffer.parent.empty() ? buffer.name : buffer.parent;
}

std::uint64_t hashOf(const data::Array& array) {
    return XXH3_64bits(array.bytes.data(), array.bytes.size());
}
} // namespace

void Buffers::provide(const Experiment& experiment, const Program& program) {
    const std::vector<BufferPlan> plans = planBuffers(experiment, program);
    std::vector<std::string> outdated;
    for (const Buffer& buffer : m_buffers) {
        const auto plan =
            std::ranges::find_if(plans, [&](const BufferPlan& p) { return p.spec.name == buffer.name; });
        if (buffer.fingerprint != (plan == plans.end() ? "" : plan->fingerprint()))
            outdated.push_back(buffer.name);
    }
    for (const std::string& name : outdated)
        discard(name);

    for (const BufferPlan& plan : plans) {
        const BufferSpec& spec = plan.spec;
        concerning(fmt::format("{}buffer '{}'", experiment.placeOf(spec.line), spec.name), [&] {
            if (std::ranges::count(m_buffers, spec.name, &Buffer::name) == 0)
                create(plan);
            loadExpectation(named(spec.name), plan);
        });
    }
}

void Buffers::loadExpectation(Buffer& buffer, const BufferPlan& plan) {
    const BufferSpec& spec = plan.spec;
    buffer.tolerance = spec.automaticTolerance ? std::nullopt : std::optional(spec.tolerance);
    const std::string expectation = spec.expect + fileStampOf(spec.expect, plan.folder);
    if (expectation == buffer.expectation)
        return;
    data::Notes notes;
    buffer.expected = nullptr;
    buffer.expectation.clear();
    if (!spec.expect.empty())
        buffer.expected = std::make_shared<data::Array>(concerning(
            "expect", [&] { return valuesFor(plan, spec.expect, buffer.type, buffer.shape, notes); }));
    buffer.expectation = expectation;
    buffer.startsAsExpected =
        buffer.expected && buffer.contents && !buffer.changed && buffer.agreementWith(buffer.expected).equal;
    note(fmt::format("what buffer '{}' expects", spec.name), notes);
}

void Buffers::note(const std::string& subject, const data::Notes& notes) {
    for (const std::string& text : notes)
        m_notes.push_back(fmt::format("{}: {}", subject, text));
}

void Buffers::create(const BufferPlan& plan) {
    const Buffer* parent = plan.spec.parent.empty() ? nullptr : &named(plan.spec.parent);
    BufferPlan typed = plan;
    if (parent && plan.spec.type.empty() && !plan.parameter)
        typed.spec.type = parent->type.name();
    data::Notes notes;
    const auto contents =
        std::make_shared<data::Array>(initialContents(typed, m_device.maxBufferBytes, notes));
    note(fmt::format("buffer '{}'", plan.spec.name), notes);
    protocol::Create creation = creationOf(plan, *contents);
    if (plan.isImage() && !m_device.images)
        throw Error("the device has no images");
    if (parent)
        checkRegion(*parent, creation);
    creation.buffer = ++m_lastId;
    creation.parent = parent ? parent->id : 0;
    try {
        m_worker.call(creation, contents->bytes);
    } catch (const WorkerLost&) {
        throw;
    } catch (const Failure& failure) {
        throw Failure(
            fmt::format("buffer '{}' ({}): {}", plan.spec.name, contents->describe(), failure.what()));
    }

    Buffer buffer{{plan.spec.name, plan.spec.parent, contents->type, contents->shape, creation.bytes},
                  creation.buffer,
                  plan,
                  plan.fingerprint()};
    if (plan.parameter && plan.parameter->layout.bytes <= buffer.bytes)
        buffer.layout = plan.parameter->layout;
    buffer.touched = parent ? parent->touched : !contents->bytes.empty();
    buffer.stale = parent && (parent->contents || parent->stale);
    if (!contents->bytes.empty()) {
        buffer.contents = contents;
        buffer.firstHash = hashOf(*contents);
    }
    m_buffers.push_back(std::move(buffer));
}

void Buffers::checkRegion(const Buffer& parent, const protocol::Create& creation) const {
    if (!parent.parent.empty() || parent.plan.isImage())
        throw Error(fmt::format("OpenCL has no sub-buffers of {} like '{}'",
                                parent.parent.empty() ? "an image" : "a sub-buffer", parent.name));
    if (creation.offset > parent.bytes || creation.bytes > parent.bytes - creation.offset)
        throw Error(fmt::format("{} from byte {} do not fit in the {} of '{}'",
                                counted(creation.bytes, "byte"), formatCount(creation.offset),
                                counted(parent.bytes, "byte"), parent.name));
    if (creation.offset % m_device.alignmentBytes != 0)
        throw Error(fmt::format("its origin {} is not a multiple of the device's alignment, {}",
                                creation.offset, counted(m_device.alignmentBytes, "byte")));
}

void Buffers::discard(const std::string& name) {
    const auto goes = [&](const Buffer& buffer) { return buffer.name == name || buffer.parent == name; };
    for (Buffer& buffer : m_buffers | std::views::reverse | std::views::filter(goes)) {
        for (; buffer.references > 0 && buffer.mappings > 0; --buffer.mappings)
            operate(buffer, Operation::Unmap);
        for (; buffer.references > 0; --buffer.references)
            operate(buffer, Operation::Release);
    }
    m_buffers.remove_if(goes);
}

void Buffers::discardAll() {
    while (!m_buffers.empty())
        discard(std::string(m_buffers.back().name));
}

std::vector<std::string> Buffers::changed() const {
    std::vector<std::string> names;
    for (const Buffer& buffer : m_buffers)
        if (buffer.changed && buffer.references > 0)
            names.push_back(buffer.name);
    return names;
}

void Buffers::releaseOwn() {
    for (; !m_buffers.empty(); m_buffers.pop_back())
        if (m_buffers.back().references > 0)
            operate(m_buffers.back(), Operation::Release);
}

Buffers::Buffer& Buffers::named(const std::string& name) {
    std::vector<std::string> names;
    for (Buffer& buffer : m_buffers)
        if (names.emplace_back(buffer.name) == name)
            return buffer;
    throw Error(fmt::format("there is no buffer {}{}", excerpt(name),
                            names.empty() ? "" : "; there are " + joined(names)));
}

void Buffers::perform(const Step& step) {
    Buffer& buffer = named(step.buffer);
    switch (step.action) {
    case Action::Retain:
        operate(buffer, Operation::Retain);
        ++buffer.references;
        break;
    case Action::Release:
        if (buffer.references == 1)
            fetch(); // Its last contents are still to be checked, saved and shown.
        --buffer.references;
        operate(buffer, Operation::Release);
        break;
    case Action::Write: write(buffer, step.fill); break;
    case Action::Read: read(buffer, Operation::Read); break;
    case Action::Map:
        fetch();
        operate(buffer, Operation::Map);
        noteUse(buffer, false);
        ++buffer.mappings;
        break;
    case Action::Unmap:
        operate(buffer, Operation::Unmap);
        --buffer.mappings;
        break;
    case Action::SubBuffer: makeSubBuffer(step); break;
    case Action::Launch: break;
    }
}

void Buffers::makeSubBuffer(const Step& step) {
    const BufferSpec spec = subBufferOf(step, named(step.buffer).type);
    if (const auto same = std::ranges::find(m_buffers, step.name, &Buffer::name);
        same != m_buffers.end() && !same->fingerprint.empty())
        throw Error(fmt::format("there is already a buffer '{}'", step.name));
    discard(step.name);
    create({spec, named(step.buffer).plan.folder});
    m_buffers.back().fingerprint.clear();
}

void Buffers::write(Buffer& buffer, const std::string& fill) {
    data::Notes notes;
    data::Array values = valuesToWrite(buffer.plan, fill, buffer.type, buffer.shape, notes);
    note(fmt::format("buffer '{}'", buffer.name), notes);
    operate(buffer, Operation::Write, values.bytes);
    noteUse(buffer, true);
    buffer.contents = std::make_shared<data::Array>(std::move(values));
    buffer.stale = false;
}

void Buffers::read(Buffer& buffer, Operation operation) {
    operate(buffer, operation);
    buffer.contents =
        std::make_shared<data::Array>(data::Array{buffer.type, buffer.shape, m_worker.takePayload()});
    buffer.asAtFirst = buffer.firstHash
                           ? buffer.firstHash == hashOf(*buffer.contents)
                           : buffer.contents->bytes.find_first_not_of(protocol::poison) == std::string::npos;
    buffer.stale = false;
    noteUse(buffer, false);
}

void Buffers::operate(const Buffer& buffer, Operation operation, std::string_view payload) {
    m_worker.call(protocol::Operate{buffer.id, operation}, payload);
}

void Buffers::noteUse(Buffer& buffer, bool written) {
    const std::uint64_t start = buffer.plan.spec.origin;
    for (Buffer& other : m_buffers) {
        if (rootOf(other) != rootOf(buffer))
            continue;
        other.touched = true;
        if (written && other.plan.spec.origin < start + buffer.bytes &&
            start < other.plan.spec.origin + other.bytes)
            other.stale = other.changed = true;
    }
}

void Buffers::poisonIfUnfilled(Buffer& buffer) {
    Buffer& root = named(rootOf(buffer));
    Buffer& whole = root.references > 0 ? root : buffer;
    if (whole.contents || whole.stale || whole.references <= 0)
        return;
    operate(whole, Operation::Poison);
    noteUse(whole, true);
}

void Buffers::fetch() {
    // Released and mapped buffers are not read, or the lab's own read would be reported as a mistake.
    const auto mapped = [&](const Buffer& buffer) {
        return std::ranges::any_of(m_buffers, [&](const Buffer& other) {
            return other.mappings > 0 && rootOf(other) == rootOf(buffer);
        });
    };
    for (Buffer& buffer : m_buffers)
        if (buffer.stale && buffer.references > 0 && !mapped(buffer))
            read(buffer, Operation::Peek);
}

bool Buffers::isLingering(const Buffer& buffer) const {
    return buffer.references <= 0 && std::ranges::any_of(m_buffers, [&](const Buffer& other) {
               return other.parent == buffer.name && other.references > 0;
           });
}

MemoryStatus Buffers::status() const {
    MemoryStatus status;
    for (const Buffer& buffer : m_buffers) {
        status.buffers.push_back(buffer);
        const bool lingering = status.buffers.back().lingering = isLingering(buffer);
        if (buffer.parent.empty() && (buffer.references > 0 || lingering)) {
            status.requestedBytes += buffer.bytes;
            status.touchedBytes += buffer.touched ? buffer.bytes : 0;
        }
    }
    return status;
}

} // namespace clscope::lab
