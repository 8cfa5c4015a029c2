#include "core/capture/stacks/stack_table.h"

#include "core/capture/thread_log.h"

#include <link.h>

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

} // namespace

std::uint32_t StackTable::take(ThreadLog& log) {
    if (m_count >= maxStacks) [[unlikely]]
        *this = {};
    if (m_label != 0) [[unlikely]]
        return m_label;
    const std::uint32_t native = m_native.take();
    if (!runtimes().empty()) [[unlikely]]
        if (const std::uint32_t mixed = takeMixed(log, native))
            return mixed;
    if (native >= m_nativeNumbers.size()) [[unlikely]]
        m_nativeNumbers.resize(native + 1);
    if (m_nativeNumbers[native] == 0) [[unlikely]]
        m_nativeNumbers[native] = define(log, m_native.addresses(native), nullptr, {});
    return m_nativeNumbers[native];
}

void StackTable::setLabel(ThreadLog& log, const char* text) {
    m_label = 0;
    if (!text)
        return;
    if (m_count + 1 >= maxStacks)
        *this = {};
    log.put(static_cast<Word>(session::Language::Label));
    log.put(0);
    log.putBlob("");
    log.putBlob(text);
    log.publish(session::Message::StackFrames, 0, m_label = ++m_count);
}

std::uint32_t StackTable::takeMixed(ThreadLog& log, std::uint32_t native) {
    for (Runtime* runtime : runtimes()) {
        Positions& positions = m_positions;
        positions.clear();
        runtime->take(positions);
        if (positions.empty())
            continue;
        positions.emplace_back(native, 0);
        const auto [entry, isNew] = m_mixedNumbers.try_emplace(positions);
        positions.pop_back();
        if (isNew)
            entry->second = define(log, m_native.addresses(native), runtime, positions);
        return entry->second;
    }
    return 0;
}

std::uint32_t StackTable::define(ThreadLog& log, std::span<const std::uintptr_t> addresses, Runtime* runtime,
                                 const Positions& positions) {
    const char* const layer = moduleAt(reinterpret_cast<std::uintptr_t>(&moduleAt)).path;
    const char* const interpreter =
        runtime ? moduleAt(reinterpret_cast<std::uintptr_t>(runtime->code())).path : nullptr;
    for (const std::uintptr_t address : addresses) {
        const Module module = moduleAt(address);
        if (!module.path || module.path == interpreter)
            break;
        if (module.path == layer)
            continue;
        log.put(static_cast<Word>(session::Language::Native));
        log.put(address - module.bias);
        log.putBlob(absolutePath(module.path));
        log.putBlob("");
    }
    for (const Runtime::Position& position : positions) {
        const session::Frame frame = runtime->describe(position);
        log.put(static_cast<Word>(frame.language));
        log.put(static_cast<Word>(frame.line));
        log.putBlob(frame.file);
        log.putBlob(frame.function);
    }
    log.publish(session::Message::StackFrames, 0, ++m_count);
    return m_count;
}

} // namespace clscope::capture
