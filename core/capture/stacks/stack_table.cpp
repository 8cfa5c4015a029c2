#include "core/capture/stacks/stack_table.h"

#include "core/capture/thread_log.h"

#include <link.h>

#include <algorithm>
#include <filesystem>

namespace clscope::capture {
namespace {

/// Past this many stacks a thread starts its table afresh, so that its memory stays bounded.
constexpr std::size_t maxStacks = 1 << 15;

const std::vector<Runtime*>& runtimes() {
    static const auto& found = *[] {
        auto* list = new std::vector<Runtime*>{findPython().release(), findJava().release()};
        std::erase(*list, nullptr);
        return list;
    }();
    return found;
}

struct Module {
    std::uintptr_t address;     ///< That is looked for.
    const char* path = nullptr; ///< Null for generated code, and empty for the program itself.
    std::uintptr_t bias = 0;
};

Module moduleAt(std::uintptr_t address) {
    Module module{address};
    dl_iterate_phdr(
        [](dl_phdr_info* loaded, std::size_t, void* data) {
            Module& wanted = *static_cast<Module*>(data);
            for (const auto& segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum))
                if (segment.p_type == PT_LOAD &&
                    wanted.address - loaded->dlpi_addr - segment.p_vaddr < segment.p_memsz)
                    wanted = {wanted.address, loaded->dlpi_name, loaded->dlpi_addr};
            return wanted.path ? 1 : 0;
        },
        &module);
    return module;
}

/// The recorder opens it, from another folder and perhaps after the process has gone.
std::string absolutePath(const char* path) {
    std::error_code ignored;
    return path[0] == '/' ? path
                          : std::filesystem::canonical(path[0] ? path : "/proc/self/exe", ignored).string();
}

bool isInRuntime(std::uintptr_t address) {
    const char* const module = moduleAt(address).path;
    return std::ranges::any_of(runtimes(), [module](const Runtime* runtime) {
        return moduleAt(reinterpret_cast<std::uintptr_t>(runtime->code())).path == module;
    });
}

} // namespace

StackTable::StackTable() : m_belowRuntime(isInRuntime) {}

inline StackTable::Known& StackTable::entryFor(std::uint64_t hash) {
    const std::size_t mask = m_known.size() - 1;
    std::size_t index = hash >> 40 & mask;
    while (m_known[index].hash != hash && m_known[index].number != 0)
        index = (index + 1) & mask;
    return m_known[index];
}

std::uint32_t StackTable::take(ThreadLog& log, const void* entryFrame) {
    const void* frame = entryFrame ? entryFrame : __builtin_dwarf_cfa();
    if (m_label != 0) [[unlikely]]
        return m_label;
    Runtime* const runtime = m_mayHaveRuntimes ? takePositions() : nullptr;
    if (const std::uint32_t number = m_expected.recognise(frame, m_positions))
        return number;
    NativeStacks& native = runtime ? m_belowRuntime : m_native;
    std::uint64_t hash = native.take(frame);
    for (const auto& [method, position] : m_positions)
        hash = mixed(mixed(hash, method), static_cast<std::uint64_t>(position));
    std::uint32_t number = entryFor(hash).number;
    if (number == 0) {
        number = define(log, native.addresses(), runtime, m_positions);
        entryFor(hash) = {hash, number};
    }
    m_expected.add(number, native, m_positions);
    return number;
}

void StackTable::setLabel(ThreadLog& log, const char* text) {
    m_label = 0;
    if (!text)
        return;
    makeRoom();
    log.put(static_cast<Word>(session::Language::Label));
    log.put(0);
    log.putBlob("");
    log.putBlob(text);
    log.publish(session::Message::StackFrames, 0, m_label = ++m_count);
}

Runtime* StackTable::takePositions() {
    m_mayHaveRuntimes = !runtimes().empty();
    m_positions.clear();
    for (Runtime* runtime : runtimes()) {
        runtime->take(m_positions);
        if (!m_positions.empty())
            return runtime;
    }
    return nullptr;
}

/// For one more stack.
void StackTable::makeRoom() {
    if (m_count >= maxStacks) {
        m_count = 0;
        std::ranges::fill(m_known, Known());
        m_expected.clear();
        m_nativeFrames.clear();
        m_runtimeFrames.clear();
    } else if (m_count >= m_known.size() / 2) {
        for (const Known& known : std::exchange(m_known, std::vector<Known>(2 * m_known.size())))
            if (known.number != 0)
                entryFor(known.hash) = known;
    }
}

const StackTable::NativeFrame& StackTable::frameAt(std::uintptr_t address) {
    const auto [entry, isNew] = m_nativeFrames.try_emplace(address);
    if (const Module module = isNew ? moduleAt(address) : Module(); module.path)
        entry->second = {module.path, address - module.bias, absolutePath(module.path)};
    return entry->second;
}

std::uint32_t StackTable::define(ThreadLog& log, std::span<const std::uintptr_t> addresses, Runtime* runtime,
                                 const Positions& positions) {
    makeRoom();
    const char* const layer = frameAt(reinterpret_cast<std::uintptr_t>(&moduleAt)).module;
    const char* const interpreter =
        runtime ? frameAt(reinterpret_cast<std::uintptr_t>(runtime->code())).module : nullptr;
    for (const std::uintptr_t address : addresses) {
        const NativeFrame& frame = frameAt(address);
        if (!frame.module || frame.module == interpreter)
            break;
        if (frame.module == layer)
            continue;
        log.put(static_cast<Word>(session::Language::Native));
        log.put(frame.offset);
        log.putBlob(frame.path);
        log.putBlob("");
    }
    for (const Runtime::Position& position : positions) {
        auto known = m_runtimeFrames.find(position);
        if (known == m_runtimeFrames.end())
            known = m_runtimeFrames.emplace(position, runtime->describe(position)).first;
        const session::Frame& frame = known->second;
        log.put(static_cast<Word>(frame.language));
        log.put(static_cast<Word>(frame.line));
        log.putBlob(frame.file);
        log.putBlob(frame.function);
    }
    log.publish(session::Message::StackFrames, 0, ++m_count);
    return m_count;
}

} // namespace clscope::capture
