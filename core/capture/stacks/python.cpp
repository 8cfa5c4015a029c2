// Python frames, read from the structures of CPython 3.9 and later.
//
// The C API would need the GIL, which a binding gives up around its calls. Waiting for it here deadlocks a
// program whose other thread holds the GIL and wants a mutex that this one holds. A thread's own frames and
// their code cannot change while it is in a call, so they are read with no lock, and only functions that
// merely read are called.
#include "core/capture/stacks/runtime.h"
#include "core/capture/thread_log.h"

#include <dlfcn.h>
#include <sys/uio.h>
#include <utf8cpp/utf8/unchecked.h>

namespace clscope::capture {
namespace {

using Address = const char*;

template <typename Value>
Value at(Address object, std::ptrdiff_t offset) {
    Value value;
    std::memcpy(&value, object + offset, sizeof value);
    return value;
}

/// For an address that may be none. Gives null in place of a crash.
Address pointerOrNull(Address object, std::ptrdiff_t offset) {
    Address value = nullptr;
    const iovec to{&value, sizeof value}, from{const_cast<char*>(object + offset), sizeof value};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) > 0 ? value : nullptr;
}

template <typename Function>
Function* symbol(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

/// Offsets in PyThreadState and in a frame, on 64-bit systems.
struct FrameLayout {
    int minorVersion;
    int inThread; ///< The innermost frame, or the _PyCFrame that has it.
    int inCFrame; ///< Negative where there is none.
    int caller;
    int code;
    int instruction; ///< Its number until 3.10, and then its address.
};

constexpr std::array frameLayouts{
    FrameLayout{9, 24, -1, 24, 32, 104}, FrameLayout{10, 24, -1, 24, 32, 96},
    FrameLayout{11, 56, 8, 48, 32, 56},  FrameLayout{12, 56, 0, 8, 0, 56},
    FrameLayout{13, 72, -1, 8, 0, 56},
};

/// PyMemberDef
struct Member {
    const char* name;
    int type;
    std::ptrdiff_t offset;
    int flags;
    const char* documentation;
};

class Python : public Runtime {
public:
    Python(int minorVersion, Address codeType) : m_minorVersion(minorVersion), m_codeType(codeType) {
        for (const FrameLayout& layout : frameLayouts)
            if (layout.minorVersion <= minorVersion)
                m_frame = layout;
        // A build without the GIL has a longer head on every object. The type of `type` is itself.
        const auto* typeType = static_cast<Address>(dlsym(RTLD_DEFAULT, "PyType_Type"));
        while (at<Address>(typeType, m_typeOffset) != typeType)
            m_typeOffset += sizeof(Address);
        constexpr int typeToBasicSize = 24, typeToMembers = 232;
        m_instructions = at<std::ptrdiff_t>(codeType, m_typeOffset + typeToBasicSize);
        for (const auto* member = at<const Member*>(codeType, m_typeOffset + typeToMembers); member->name;
             ++member) {
            const std::string_view name = member->name;
            if (name == "co_filename")
                m_file = member->offset;
            else if (name == "co_firstlineno")
                m_firstLine = member->offset;
            else if (name == (minorVersion >= 11 ? "co_qualname" : "co_name"))
                m_name = member->offset;
        }
    }

    void take(std::vector<Position>& positions) override {
        const Address thread = m_isInitialized() ? m_threadState() : nullptr;
        if (!thread || !knowsLayout(thread))
            return;
        for (Address frame = innermostFrame(thread); frame && positions.size() < maxFrames;
             frame = at<Address>(frame, m_frame.caller)) {
            const Address code = untagged(at<Address>(frame, m_frame.code));
            if (!isUsersCode(frame, code))
                continue;
            // Code that is freed leaves its address to other code, which is told apart by its names.
            const std::uint64_t identity =
                (identityOf(at<Address>(code, m_file)) * 31 + identityOf(at<Address>(code, m_name)) +
                 at<std::uint32_t>(code, m_firstLine)) *
                0x9e37'79b9'7f4a'7c15;
            positions.emplace_back(reinterpret_cast<std::uintptr_t>(code),
                                   (identity & 0xffff'ffff'0000'0000) |
                                       static_cast<std::uint32_t>(byteIn(frame, code)));
        }
    }

    session::Frame describe(Position position) override {
        const auto code = reinterpret_cast<Address>(position.first);
        return {.function = textOf(at<Address>(code, m_name)),
                .file = textOf(at<Address>(code, m_file)),
                .line = std::max(m_lineAt(code, static_cast<std::int32_t>(position.second)), 0),
                .language = session::Language::Python};
    }

    const void* code() const override { return reinterpret_cast<const void*>(m_lineAt); }

private:
    enum class Layout : std::uint8_t { Untried, Known, Unknown };

    /// From 3.14 a frame keeps flags in the lowest bits of its references.
    static Address untagged(Address reference) {
        return reference - reinterpret_cast<std::uintptr_t>(reference) % 4;
    }

    Address innermostFrame(Address thread) const {
        const auto frame = at<Address>(thread, m_frame.inThread);
        return m_frame.inCFrame < 0 ? frame : at<Address>(frame, m_frame.inCFrame);
    }

    /// A version later than the last that was tested is trusted once one of its frames has led to code.
    bool knowsLayout(Address thread) {
        constexpr int latestTested = 15;
        if (m_minorVersion <= latestTested || m_layout != Layout::Untried)
            return m_layout != Layout::Unknown;
        const Address frame = innermostFrame(thread);
        const bool known =
            pointerOrNull(untagged(pointerOrNull(frame, m_frame.code)), m_typeOffset) == m_codeType;
        m_layout = known ? Layout::Known : Layout::Unknown;
        if (!known)
            ThreadLog::current().reportGap(session::GapKind::StacksNotRead,
                                           "Python 3." + std::to_string(m_minorVersion));
        return known;
    }

    /// The interpreter puts frames of its own between the program's.
    bool isUsersCode(Address frame, Address code) const {
        constexpr int ownerIn312 = 70, ownedByCStack = 3;
        return code && at<Address>(code, m_typeOffset) == m_codeType && at<int>(code, m_firstLine) > 0 &&
               (m_minorVersion != 12 || at<char>(frame, ownerIn312) != ownedByCStack);
    }

    /// The offset of the instruction that the frame is running.
    int byteIn(Address frame, Address code) const {
        if (m_minorVersion <= 10)
            return at<int>(frame, m_frame.instruction) * (m_minorVersion == 10 ? 2 : 1);
        if (m_minorVersion >= 13) // Each thread can have its own copy of the instructions.
            return m_lastInstruction(frame);
        return static_cast<int>(at<Address>(frame, m_frame.instruction) - (code + m_instructions));
    }

    /// A string's address, and the hash that it keeps after its length.
    std::uint64_t identityOf(Address text) const {
        return reinterpret_cast<std::uintptr_t>(text) + at<std::uint64_t>(text, m_typeOffset + 16);
    }

    std::string textOf(Address text) const {
        std::string bytes;
        for (std::ptrdiff_t i = 0; i < m_length(text); ++i)
            utf8::unchecked::append(m_letter(text, i), std::back_inserter(bytes));
        return bytes;
    }

    int (*m_isInitialized)() = symbol<int()>("Py_IsInitialized");
    Address (*m_threadState)() = symbol<Address()>("PyGILState_GetThisThreadState");
    int (*m_lineAt)(Address, int) = symbol<int(Address, int)>("PyCode_Addr2Line");
    int (*m_lastInstruction)(Address) = symbol<int(Address)>("PyUnstable_InterpreterFrame_GetLasti");
    std::ptrdiff_t (*m_length)(Address) = symbol<std::ptrdiff_t(Address)>("PyUnicode_GetLength");
    char32_t (*m_letter)(Address,
                         std::ptrdiff_t) = symbol<char32_t(Address, std::ptrdiff_t)>("PyUnicode_ReadChar");

    int m_minorVersion;
    Address m_codeType;
    FrameLayout m_frame{};
    std::atomic<Layout> m_layout = Layout::Untried;
    std::ptrdiff_t m_typeOffset = 0;
    // Offsets in a code object.
    std::ptrdiff_t m_file = 0, m_name = 0, m_firstLine = 0, m_instructions = 0;
};

} // namespace

std::unique_ptr<Runtime> findPython() {
    const auto version = symbol<const char*()>("Py_GetVersion");
    const auto* codeType = static_cast<Address>(dlsym(RTLD_DEFAULT, "PyCode_Type"));
    if (!version || !codeType || !std::string_view(version()).starts_with("3."))
        return nullptr;
    const auto minorVersion = static_cast<int>(std::strtol(version() + 2, nullptr, 10));
    return minorVersion >= frameLayouts[0].minorVersion ? std::make_unique<Python>(minorVersion, codeType)
                                                        : nullptr;
}

} // namespace clscope::capture
