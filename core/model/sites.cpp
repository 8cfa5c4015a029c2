#include "core/model/sites.h"

#include "core/model/object_names.h"

#include <fmt/core.h>

namespace clscope::model {
namespace {

using session::Language;

/// How likely a frame is to be the code that the user would change.
enum class Owner : std::uint8_t {
    System,
    Binding,
    Library,
    Unnamed, ///< Python's "<string>": generated code, or at the bottom of the stack that of `python -c`.
    User
};

std::string_view fileNameOf(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes,
                               [text](std::string_view prefix) { return text.starts_with(prefix); });
}

bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [text](std::string_view part) { return text.find(part) != text.npos; });
}

bool isInstalledPackage(std::string_view path) {
    return containsAny(path, {"/site-packages/", "/dist-packages/", "/lib/python3"});
}

/// The interpreter and its own modules, such as ctypes, whatever debug information they have.
bool isCPython(const Frame& frame) {
    return containsAny(frame.module, {"/lib-dynload/"}) ||
           startsWithAny(fileNameOf(frame.module), {"python3", "libpython", "_ctypes.", "_cffi_backend."}) ||
           fileNameOf(frame.module) == "python";
}

Owner ownerOfNative(const Frame& frame) {
    const std::string_view library = fileNameOf(frame.module);
    if (startsWithAny(library, {"libOpenCL", "libc.so", "libc-", "ld-linux", "libpthread", "libstdc++",
                                "libjvm", "libffi"}) ||
        isCPython(frame) || frame.file.starts_with("/rustc/"))
        return Owner::System;
    if (startsWithAny(library, {"liblwjgl", "libjocl", "libJOCL", "libgluegen"}) || isPyOpenCl(frame) ||
        startsWithAny(frame.function,
                      {"cl::", "boost::compute::", "cl3::", "opencl3::", "ocl::", "ocl_core::"}) ||
        containsAny(frame.file, {"/boost/compute/", "/include/c++/"}) ||
        startsWithAny(fileNameOf(frame.file), {"opencl.hpp", "cl2.hpp", "cl.hpp"}))
        return Owner::Binding;
    const bool installed = startsWithAny(frame.file, {"/usr/include/", "/usr/local/include/", "/usr/lib/"}) ||
                           isInstalledPackage(frame.module) || containsAny(frame.file, {"/.cargo/registry/"});
    return frame.file.empty() || installed ? Owner::Library : Owner::User;
}

Owner ownerOfPython(const Frame& frame) {
    if (containsAny(frame.file, {"/pyopencl/", "/pytools/"}) &&
        !containsAny(frame.file, {"/pyopencl/examples/", "/pyopencl/test/"}))
        return Owner::Binding;
    // Names in angle brackets are of generated code, except those of the user's own input.
    if (frame.file == "<string>")
        return Owner::Unnamed;
    if (frame.file.starts_with('<') && !startsWithAny(frame.file, {"<stdin>", "<ipython", "<python-input"}))
        return Owner::Binding;
    return isInstalledPackage(frame.file) ? Owner::Library : Owner::User;
}

Owner ownerOfJava(const Frame& frame) {
    if (startsWithAny(frame.function, {"java.", "jdk.", "sun."}))
        return Owner::System;
    const bool isSample = containsAny(frame.function, {".test.", ".demo", ".samples."});
    return startsWithAny(frame.function, {"org.lwjgl.", "org.jocl.", "com.jogamp.", "jogamp."}) && !isSample
               ? Owner::Binding
               : Owner::User;
}

Owner ownerOf(const Frame& frame) {
    if (frame.language == Language::Label)
        return Owner::User;
    return frame.language == Language::Python ? ownerOfPython(frame)
           : frame.language == Language::Java ? ownerOfJava(frame)
                                              : ownerOfNative(frame);
}

/// "cv2", "tinygrad", "libclblast"; empty for a program that only lacks debug information.
std::string libraryNameOf(const Frame& frame) {
    const std::string_view path = frame.language == Language::Native ? frame.module : frame.file;
    for (const std::string_view folder : {"/site-packages/", "/dist-packages/"}) {
        if (const std::size_t start = path.rfind(folder); start != path.npos) {
            const std::string_view package = path.substr(start + folder.size());
            return std::string(package.substr(0, package.find_first_of("/.")));
        }
    }
    const std::string_view name = fileNameOf(path);
    return frame.language == Language::Native && name.find(".so") != name.npos
               ? std::string(name.substr(0, name.find(".so")))
               : "";
}

/// Python's "outer.<locals>.inner" is "inner".
std::string_view withoutOuterFunctions(std::string_view name) {
    constexpr std::string_view locals = ".<locals>.";
    const std::size_t at = name.rfind(locals);
    return at == name.npos ? name : name.substr(at + locals.size());
}

/// Whether a binding's or library's function is one that its users know by that name.
bool hasPublicName(const Frame& frame) {
    const std::string_view name = frame.function;
    return frame.language != Language::Python ||
           (!frame.file.starts_with('<') && name.find('<') == name.npos &&
            (!name.starts_with('_') || name.starts_with("__")));
}

std::string shortNameOf(const Frame& frame) {
    if (isPyOpenCl(frame))
        return "PyOpenCL";
    if (frame.function.empty())
        return std::string(fileNameOf(frame.module));
    return plainFunctionOf(frame) + "()";
}

} // namespace

std::string plainFunctionOf(const Frame& frame) {
    std::string_view name = withoutOuterFunctions(frame.function);
    if (const std::size_t method = name.rfind('.');
        frame.language == Language::Java && method != name.npos && method > 0)
        name = name.substr(name.rfind('.', method - 1) + 1);
    if (frame.language != Language::Native || name.find("operator") != name.npos)
        return std::string(name);
    std::string plain; // Without template arguments, and the return type that comes with them.
    int depth = 0;
    for (const char letter : name) {
        depth += letter == '<';
        if (depth == 0)
            plain += letter;
        depth -= letter == '>';
    }
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    for (std::size_t at = plain.find(anonymous); at != plain.npos; at = plain.find(anonymous))
        plain.erase(at, anonymous.size());
    if (const std::size_t space = plain.substr(0, plain.find('(')).rfind(' '); space != plain.npos)
        plain.erase(0, space + 1); // A local class's name has a parameter list, with spaces of its own.
    return plain;
}

std::string functionOf(const Frame& frame) {
    constexpr std::size_t longest = 60;
    if (frame.language == Language::Python)
        return plainFunctionOf(frame);
    const std::size_t open = frame.function.find('<'), close = frame.function.rfind('>');
    if (frame.function.size() <= longest || open == 0 || close == std::string::npos || close < open)
        return frame.function;
    std::string shortened;
    int depth = 0;
    for (const char letter : frame.function) {
        depth -= letter == '>' && depth > 0;
        if (depth == 0)
            shortened += letter == '<' ? "<…" : std::string(1, letter);
        depth += letter == '<';
    }
    return depth == 0 ? shortened : frame.function;
}

bool isUsersOwn(const Frame& frame) {
    return ownerOf(frame) == Owner::User;
}

bool isPyOpenCl(const Frame& frame) {
    return frame.language == Language::Native && containsAny(frame.module, {"/pyopencl/"});
}

bool isPlumbing(const Frame& frame) {
    return ownerOf(frame) <= Owner::Binding;
}

Stack classifyStack(std::vector<Frame> frames) {
    Stack stack{std::move(frames)};
    Owner best = Owner::System;
    for (std::size_t i = 0; i < stack.frames.size() && best != Owner::User; ++i) {
        Owner owner = ownerOf(stack.frames[i]);
        if (owner == Owner::Unnamed && i + 1 < stack.frames.size() && stack.frames[i + 1].file != "<string>")
            owner = Owner::Binding;
        // With nothing but a binding's frames, as in a finalizer, the outermost says most.
        if (owner > best || (owner == best && owner == Owner::Binding) || stack.site < 0) {
            best = owner;
            stack.site = static_cast<int>(i);
        }
    }
    for (int i = stack.site; i >= 0; --i) {
        const Owner owner = ownerOf(stack.frames[i]);
        if (i == stack.site - 1 && owner != Owner::System && owner != Owner::Unnamed)
            stack.via = i;
        if (owner == Owner::Library && !libraryNameOf(stack.frames[i]).empty())
            stack.library = i;
    }
    stack.own = stack.site;
    stack.variable = variableOf(stack);
    return stack;
}

std::string libraryOf(const Model& model, CallId call) {
    const StackId stack = call ? model[call].stack : StackId();
    return stack && model[stack].library >= 0 ? libraryNameOf(model[stack].frames[model[stack].library]) : "";
}

const Frame* entryOf(const Model& model, CallId call) {
    const StackId stack = call ? model[call].stack : StackId();
    for (int i = stack ? model[stack].own - 1 : -1; i >= 0; --i)
        if (const Frame& frame = model[stack].frames[i]; ownerOf(frame) != Owner::System &&
                                                         !frame.file.starts_with('<') &&
                                                         !containsAny(frame.file, {"/pytools/"}))
            return &frame;
    return nullptr;
}

std::string kernelLibraryOf(const Model& model, CallId call) {
    // ElementwiseKernel is left out, since the script writes its body.
    const Frame* entry = entryOf(model, call);
    return entry && containsAny(entry->file,
                                {"/pyopencl/scan.py", "/pyopencl/algorithm.py", "/pyopencl/reduction.py",
                                 "/pyopencl/bitonic_sort.py", "/pyopencl/clrandom.py", "/pyopencl/clmath.py",
                                 "/pyopencl/array.py"})
               ? "PyOpenCL"
               : libraryOf(model, call);
}

bool isBindingsOwn(const Model& model, CallId call) {
    const Frame* site = siteOf(model, call);
    return site && site->language == Language::Java && ownerOfJava(*site) == Owner::Binding;
}

const Frame* siteOf(const Model& model, CallId call) {
    const StackId stack = call ? model[call].stack : StackId();
    return stack && model[stack].site >= 0 ? &model[stack].frames[model[stack].site] : nullptr;
}

const Frame* ownFrameOf(const Model& model, CallId call) {
    const StackId stack = call ? model[call].stack : StackId();
    return stack && model[stack].own >= 0 ? &model[stack].frames[model[stack].own] : nullptr;
}

bool isWrapped(const Model& model, CallId call) {
    return siteOf(model, call) != ownFrameOf(model, call);
}

std::string outsideFunctionOf(const Model& model, CallId call) {
    const StackId id = call ? model[call].stack : StackId();
    if (!id || model[id].via < 0)
        return {};
    const Stack& stack = model[id];
    const Frame& called = stack.frames[stack.via];
    if (hasPublicName(called))
        return shortNameOf(called);
    if (ownerOf(called) == Owner::Library)
        return libraryNameOf(called);
    const bool throughPyOpenCl =
        std::ranges::any_of(stack.frames | std::views::take(stack.own), [](const Frame& frame) {
            return isPyOpenCl(frame) || containsAny(frame.file, {"/pyopencl/"});
        });
    return throughPyOpenCl ? "PyOpenCL" : "";
}

std::string viaOf(const Model& model, CallId call) {
    if (!isWrapped(model, call))
        return outsideFunctionOf(model, call);
    const Stack& stack = model[model[call].stack];
    int wrapper = stack.site - 1;
    while (wrapper > stack.own && !isUsersOwn(stack.frames[wrapper]))
        --wrapper;
    return shortNameOf(stack.frames[wrapper]);
}

std::string placeOf(const Frame& frame) {
    if (frame.language == Language::Label)
        return frame.function;
    if (!frame.file.empty())
        return frame.line > 0 ? fmt::format("{}:{}", fileNameOf(frame.file), frame.line)
                              : std::string(fileNameOf(frame.file));
    return frame.module.empty() ? "unknown source"
                                : fmt::format("{}+{:#x}", fileNameOf(frame.module), frame.offset);
}

std::string describeSite(const Model& model, CallId call) {
    const Frame* site = siteOf(model, call);
    if (!site)
        return {};
    std::string via = viaOf(model, call);
    if (const std::string library = libraryOf(model, call); !via.starts_with(library))
        via += via.empty() ? library : " of " + library;
    return placeOf(*site) +
           (site->function.empty() || site->language == Language::Label ? "" : " in " + functionOf(*site)) +
           (via.empty() ? "" : ", via " + via);
}

} // namespace clscope::model
