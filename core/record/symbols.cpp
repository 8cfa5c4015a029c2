#include "core/record/symbols.h"
#include "core/record/host_structs.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
// Without this, libiberty declares a basename() that conflicts with the C library's.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include <filesystem>
#include <map>
#include <span>

namespace clscope::record {
namespace {

using session::Frame;

template <typename Value>
using Malloced = std::unique_ptr<Value, decltype([](void* memory) { std::free(memory); })>;

/// "ns::Class::method", without its parameters. It reads the names of C++ and of Rust.
std::string readableName(const char* symbol) {
    const Malloced<char> demangled(symbol ? cplus_demangle(symbol, DMGL_AUTO) : nullptr);
    return demangled ? demangled.get() : symbol ? symbol : "";
}

std::string nameOf(Dwarf_Die* function) {
    Dwarf_Attribute attribute{};
    const char* linkage = dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    return readableName(linkage ? linkage : dwarf_diename(function));
}

Dwarf_Word numberOf(Dwarf_Die* entry, unsigned name) {
    Dwarf_Attribute attribute{};
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

std::string sourcePath(Dwarf_Die* unit, const char* file) {
    Dwarf_Attribute attribute{};
    const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return file ? (std::filesystem::path(folder ? folder : "") / file).lexically_normal().string() : "";
}

/// With -gsplit-dwarf the program has a skeleton of each unit, and its scopes are in a file beside the object
/// file.
Dwarf_Die withScopes(Dwarf_Die* unit) {
    std::uint8_t type = 0;
    Dwarf_Die split{};
    dwarf_cu_info(unit->cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
    return type == DW_UT_skeleton && split.addr ? split : *unit;
}

/// The functions, inlined calls and blocks under `scope` that hold the address, outermost first.
bool findScopes(Dwarf_Die* scope, Dwarf_Addr address, std::vector<Dwarf_Die>& scopes) {
    Dwarf_Die child{};
    for (int more = dwarf_child(scope, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) > 0) {
            scopes.push_back(child);
            findScopes(&child, address, scopes);
            return true;
        }
        if (dwarf_tag(&child) == DW_TAG_namespace && findScopes(&child, address, scopes))
            return true;
    }
    return false;
}

/// The system's libraries and drivers are never the user's code, and their debug files are slow to load.
bool isSystemLibrary(std::string_view path) {
    return path.starts_with("/usr/lib") || path.starts_with("/lib");
}

int findNoDebugFile(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*, GElf_Word,
                    char**) {
    return -1;
}

} // namespace

class Symbols::Module {
public:
    explicit Module(const std::string& path)
        : m_path(path), m_callbacks{.find_debuginfo = isSystemLibrary(path) ? findNoDebugFile
                                                                            : dwfl_standard_find_debuginfo},
          m_session(dwfl_begin(&m_callbacks), dwfl_end) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(path, ignored))
            m_module = dwfl_report_elf(m_session.get(), path.c_str(), path.c_str(), -1, 0, true);
        dwfl_report_end(m_session.get(), nullptr, nullptr);
        // Clang writes no address index, which libdw's own lookup needs.
        for (Dwarf_Die* unit = nullptr; m_module && (unit = dwfl_module_nextcu(m_module, unit, &m_bias));) {
            Dwarf_Addr base = 0, start = 0, end = 0;
            for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;)
                if (start != 0)
                    m_unitsByEnd.try_emplace(end, start, unit);
        }
    }

    const std::vector<Frame>& framesAt(std::uint64_t offset) {
        const auto [entry, isNew] = m_frames.try_emplace(offset);
        if (isNew)
            entry->second = resolve(offset);
        return entry->second;
    }

private:
    std::vector<Frame> resolve(std::uint64_t offset) {
        const Dwarf_Addr call = offset - 1; // The return address may be on the next line already.
        std::vector<Frame> frames;
        Frame frame{.module = m_path, .offset = offset};
        const auto found = m_unitsByEnd.upper_bound(call - m_bias);
        if (found != m_unitsByEnd.end() && found->second.first <= call - m_bias) {
            Dwarf_Die* unit = found->second.second;
            if (Dwarf_Line* line = dwarf_getsrc_die(unit, call - m_bias)) {
                frame.file = sourcePath(unit, dwarf_linesrc(line, nullptr, nullptr));
                dwarf_lineno(line, &frame.line);
            }
            Dwarf_Die whole = withScopes(unit);
            std::vector<Dwarf_Die> scopes{whole};
            findScopes(&whole, call - m_bias, scopes);
            Dwarf_Files* files = nullptr;
            dwarf_getsrcfiles(unit, &files, nullptr);
            for (std::size_t i = scopes.size(); i-- > 0;) {
                if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
                    continue;
                frame.function = nameOf(&scopes[i]);
                frame.structs = m_structs.inScopes(std::span(scopes).subspan(i));
                frames.push_back(frame);
                const Dwarf_Word file = numberOf(&scopes[i], DW_AT_call_file);
                frame.file = sourcePath(unit, dwarf_filesrc(files, file, nullptr, nullptr));
                frame.line = static_cast<int>(numberOf(&scopes[i], DW_AT_call_line));
                scopes.resize(i);
            }
            frame.structs = m_structs.inScopes(scopes);
        }
        GElf_Off within = 0;
        GElf_Sym symbol{};
        const char* name = dwfl_module_addrinfo(m_module, call, &within, &symbol, nullptr, nullptr, nullptr);
        frame.function = within < symbol.st_size ? readableName(name) : "";
        if (!frame.function.empty() && frame.function.find("::") == std::string::npos)
            frame.function.resize(std::min(frame.function.size(), frame.function.find('.'))); // "main.cold"
        frames.push_back(frame);
        return frames;
    }

    std::string m_path;
    Dwfl_Callbacks m_callbacks;
    std::unique_ptr<Dwfl, void (*)(Dwfl*)> m_session;
    Dwfl_Module* m_module = nullptr;
    Dwarf_Addr m_bias = 0;
    HostStructs m_structs;
    std::map<Dwarf_Addr, std::pair<Dwarf_Addr, Dwarf_Die*>> m_unitsByEnd;
    std::unordered_map<std::uint64_t, std::vector<Frame>> m_frames;
};

Symbols::Symbols() {
    unsetenv("DEBUGINFOD_URLS"); // libdw would go to the network for what is not on this machine.
}

Symbols::~Symbols() = default;

const std::vector<Frame>& Symbols::framesAt(const std::string& module, std::uint64_t offset) {
    std::unique_ptr<Module>& opened = m_modules[module];
    if (!opened)
        opened = std::make_unique<Module>(module);
    return opened->framesAt(offset);
}

} // namespace clscope::record
