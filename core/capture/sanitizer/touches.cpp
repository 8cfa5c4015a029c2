#include "core/capture/sanitizer/touches.h"

#include "core/capture/stacks/stack_table.h"
#include "core/capture/thread_log.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <unwind.h>

#include <algorithm>

/// libgcc's look-up of the unwinding instructions for some code. They begin with their length.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const std::uint32_t* _Unwind_Find_FDE(void* code, std::array<void*, 3>* bases);

namespace clscope::capture {
namespace {

struct Registers {
    Word instruction = 0; ///< The one after the access.
    Word stack = 0;
    std::array<Word, 2> arguments{};

    explicit Registers([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
        const greg_t* values = context.uc_mcontext.gregs;
        instruction = values[REG_RIP];
        stack = values[REG_RSP];
        arguments = {toWord(values[REG_RDI]), toWord(values[REG_RSI])};
#endif
    }
};

/// Names the loaded file that has this address. Zero for generated code, and for what is no code.
Word moduleOf(Word address) {
    std::pair<Word, Word> search{address, 0};
    dl_iterate_phdr(
        [](dl_phdr_info* loaded, std::size_t, void* data) {
            auto& [wanted, found] = *static_cast<std::pair<Word, Word>*>(data);
            for (const auto& segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum))
                if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
                    wanted - loaded->dlpi_addr - segment.p_vaddr < segment.p_memsz)
                    found = toWord(loaded->dlpi_phdr);
            return found != 0 ? 1 : 0;
        },
        &search);
    return search.second;
}

/// Names the function that has the instruction before this address.
const std::uint32_t* functionBefore(Word address) {
    std::array<void*, 3> bases{};
    return _Unwind_Find_FDE(fromWord<void*>(address - 1), &bases);
}

/// What the handler must know of the process's code.
struct KnownCode {
    using Functions = std::vector<const std::uint32_t*>;

    void* const cLibrary = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
    const Word cModule = moduleOf(toWord(dlsym(cLibrary, "getpid")));
    const Word linker = moduleOf(toWord(dlsym(RTLD_DEFAULT, "__tls_get_addr")));
    const Word allocator = moduleOf(toWord(dlsym(RTLD_DEFAULT, "free")));
    const Word layer = moduleOf(toWord(&moduleOf));
    const Word executable = moduleOf(getauxval(AT_ENTRY));
    /// A sanitizer that is linked into the program is on the stacks of the driver's threads too.
    const bool executableCopiesForAll = moduleOf(toWord(dlsym(RTLD_DEFAULT, "memcpy"))) == executable;

    /// These load whole vectors, and so the bytes around what they are given.
    const Functions scanners = functionsNamed(
        {"memchr",        "memcmp",  "__memcmpeq", "memrchr",      "rawmemchr", "stpcpy",    "stpncpy",
         "strcasecmp",    "strcat",  "strchr",     "strcasecmp_l", "strcmp",    "strchrnul", "strcpy",
         "strcspn",       "strlen",  "strncat",    "strncmp",      "strncpy",   "strnlen",   "strncasecmp",
         "strncasecmp_l", "strpbrk", "strrchr",    "strspn",       "strstr",    "wcschr",    "wcscmp",
         "wcscpy",        "wcslen",  "wcsncmp",    "wcsnlen",      "wcsrchr",   "wmemchr",   "wmemcmp"});
    /// These touch the caller's memory with the allocator at rest.
    const Functions copiers = functionsNamed(
        {"memcpy", "memmove", "memset", "memcmp", "write", "pwrite", "writev", "send", "fwrite", "read"});

    Runtime* const python = findPython().release();

    Functions functionsNamed(std::initializer_list<const char*> names) const {
        Functions functions;
        for (const char* name : names)
            if (const void* code = dlsym(cLibrary, name))
                functions.push_back(functionBefore(toWord(code) + 1));
        std::erase(functions, nullptr);
        return functions;
    }
    bool mayAllocate(Word module) const {
        return module == cModule || module == linker || module == allocator;
    }
};

const KnownCode* knownCode = nullptr;

/// The stack of the code that a signal has interrupted.
class InterruptedStack {
public:
    InterruptedStack() = default;
    explicit InterruptedStack(const Registers& registers) : m_addresses{registers.instruction} {
        if (canBeUnwound(registers))
            _Unwind_Backtrace(addFrame, this);
        m_size = std::max<std::size_t>(m_size, 1);
    }

    std::span<const std::uintptr_t> addresses() const { return {m_addresses.data(), m_size}; }
    bool passesThrough(Word module) const {
        return std::ranges::any_of(addresses(),
                                   [module](Word address) { return moduleOf(address) == module; });
    }
    /// Whether the handler may allocate and write records.
    bool isAtRest() const {
        std::size_t inner = 0;
        while (inner < m_size && knownCode->mayAllocate(moduleOf(m_addresses[inner])))
            ++inner;
        return !passesThrough(knownCode->layer) &&
               (inner == 0 ||
                (inner < m_size &&
                 std::ranges::count(knownCode->copiers, functionBefore(m_addresses[inner - 1])) > 0));
    }

private:
    /// Assembly such as OpenBLAS's moves the stack pointer and does not say so. The unwinder would follow
    /// whatever lies there.
    static bool canBeUnwound(const Registers& registers) {
        constexpr std::uint32_t lengthOfNone = 0x14;
        const std::uint32_t* instructions = functionBefore(registers.instruction);
        return instructions &&
               (*instructions > lengthOfNone || moduleOf(*fromWord<const Word*>(registers.stack)) != 0);
    }

    static _Unwind_Reason_Code addFrame(_Unwind_Context* frame, void* data) {
        auto& stack = *static_cast<InterruptedStack*>(data);
        const std::uintptr_t address = _Unwind_GetIP(frame);
        if (address != 0 && (stack.m_size > 0 || address == stack.m_addresses[0]))
            stack.m_addresses[stack.m_size++] = address;
        return stack.m_size < stack.m_addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
    }

    std::array<std::uintptr_t, 32> m_addresses{};
    std::size_t m_size = 0;
};

bool onlyScansPast(const Watchpoint& point, const Registers& registers) {
    constexpr Word widestVector = 64;
    // A scan of what follows the result may have rounded its pointer down into it.
    const auto pointsInside = [&point](Word pointer) {
        return pointer == point.start || (pointer > point.start && pointer + widestVector < point.end);
    };
    return moduleOf(registers.instruction) == knownCode->linker ||
           (std::ranges::count(knownCode->scanners, functionBefore(registers.instruction)) > 0 &&
            std::ranges::none_of(registers.arguments, pointsInside));
}

StackTable::Positions pythonFrames() {
    StackTable::Positions positions;
    if (knownCode->python)
        knownCode->python->take(positions);
    return positions;
}

void recordHostAccess(Word command, const InterruptedStack& stack, const StackTable::Positions& positions) {
    constexpr auto function = static_cast<std::uint16_t>(Function::hostAccess);
    ThreadLog& log = ThreadLog::current();
    const std::uint32_t number =
        settings.stacks == session::Stacks::Off
            ? 0
            : log.stacks().define(log, stack.addresses(), positions.empty() ? nullptr : knownCode->python,
                                  positions);
    log.publish(session::Kind::Enter, function, number);
    ThreadLog::current().record(session::Violation{session::ViolationKind::ResultTouched, command});
    log.publish(session::Kind::Return, function);
}

struct KeptTouch {
    enum class State : std::uint8_t { Empty, InUse, Full };

    std::atomic<State> state = State::Empty;
    Word command = 0;
    InterruptedStack stack;

    bool claim(State from) { return state == from && state.compare_exchange_strong(from, State::InUse); }
};
constinit KeptTouch keptTouch;

} // namespace

void prepareForTouches() {
    if (knownCode)
        return;
    knownCode = new KnownCode;
    dlerror(); // A name that this C library lacks is no error of the program's.
    std::atexit(recordKeptTouch);
    pthread_atfork(nullptr, nullptr, [] { keptTouch.state = KeptTouch::State::Empty; });
}

Toucher identifyToucher(const Watchpoint& point, const ucontext_t& interrupted) {
    const Registers registers(interrupted);
    if (onlyScansPast(point, registers))
        return Toucher::Bystander;
    if (point.isProgramsThread) {
        const ThreadLog* log = ThreadLog::ifAttached();
        return log && log->inProgress ? Toucher::Bystander : Toucher::Program;
    }
    const InterruptedStack stack(registers);
    if (stack.passesThrough(knownCode->layer)) {
        const ThreadLog* log = ThreadLog::ifAttached();
        return log && !log->inProgress && log->callbackDepth > 0 ? Toucher::Program : Toucher::Bystander;
    }
    const bool isPrograms =
        (!knownCode->executableCopiesForAll && stack.passesThrough(knownCode->executable)) ||
        (knownCode->python && stack.passesThrough(moduleOf(toWord(knownCode->python->code()))));
    return isPrograms ? Toucher::Program : Toucher::DriversThread;
}

void recordTouch(const Watchpoint& point, const ucontext_t& interrupted) {
    static constinit std::atomic<Word> latest = 0;
    if (latest.exchange(point.command) == point.command)
        return;
    const InterruptedStack stack{Registers(interrupted)};
    if (stack.isAtRest()) {
        try {
            recordHostAccess(point.command, stack, pythonFrames());
        } catch (const std::exception& failure) {
            ThreadLog::reportFailure(failure);
        }
    } else if (keptTouch.claim(KeptTouch::State::Empty)) {
        keptTouch.command = point.command;
        keptTouch.stack = stack;
        keptTouch.state = KeptTouch::State::Full;
    }
}

void recordKeptTouch() {
    if (!keptTouch.claim(KeptTouch::State::Full))
        return;
    try {
        recordHostAccess(keptTouch.command, keptTouch.stack, {});
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
    keptTouch.state = KeptTouch::State::Empty;
}

} // namespace clscope::capture
