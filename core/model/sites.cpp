#include "core/model/sites.h"

#include <fmt/core.h>

namespace clscope::model {
namespace {

using session::Language;

/// How likely a frame is to be the code that the user would change.
enum class Owner : std::uint8_t { System, Binding, Library, User };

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

Owner ownerOfNative(const Frame& frame) {
    const std::string_view library = fileNameOf(frame.module);
    if (startsWithAny(library,
                      {"libOpenCL", "libc.so", "libc-", "ld-linux", "libpthread", "libstdc++", "libjvm"}))
        return Owner::System;
    if (startsWithAny(library, {"liblwjgl", "libjocl", "libJOCL", "libgluegen", "libffi"}) ||
        containsAny(frame.module, {"/pyopencl/"}) ||
        startsWithAny(frame.function, {"cl::", "boost::compute::"}) ||
        containsAny(frame.file, {"/boost/compute/", "/include/c++/"}) ||
        startsWithAny(fileNameOf(frame.file), {"opencl.hpp", "cl2.hpp", "cl.hpp"}))
        return Owner::Binding;
    return frame.file.empty() || frame.file.starts_with("/usr/include/") ? Owner::Library : Owner::User;
}

Owner ownerOfPython(const Frame& frame) {
    // Names in angle brackets are of generated code, except those of the user's own input.
    if (containsAny(frame.file, {"/pyopencl/", "/pytools/"}) &&
        !containsAny(frame.file, {"/pyopencl/examples/", "/pyopencl/test/"}))
        return Owner::Binding;
    if (frame.file.starts_with('<') &&
        !startsWithAny(frame.file, {"<string>", "<stdin>", "<ipython", "<python-input"}))
        return Owner::Binding;
    return containsAny(frame.file, {"/site-packages/", "/dist-packages/", "/lib/python3"}) ? Owner::Library
                                                                                           : Owner::User;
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
    return frame.language == Language::Python ? ownerOfPython(frame)
           : frame.language == Language::Java ? ownerOfJava(frame)
                                              : ownerOfNative(frame);
}

std::string shortNameOf(const Frame& frame) {
    if (frame.language == Language::Native && containsAny(frame.module, {"/pyopencl/"}))
        return "PyOpenCL";
    if (frame.function.empty())
        return std::string(fileNameOf(frame.module));
    std::string_view name = frame.function;
    if (const std::size_t method = name.rfind('.');
        frame.language == Language::Java && method != name.npos && method > 0)
        name = name.substr(name.rfind('.', method - 1) + 1);
    if (frame.language == Language::Native && name.find("operator") == name.npos) {
        std::string plain; // Without template arguments, and the return type that comes with them.
        int depth = 0;
        for (const char letter : name) {
            depth += letter == '<';
            if (depth == 0)
                plain += letter;
            depth -= letter == '>';
        }
        return plain.substr(plain.rfind(' ') + 1) + "()";
    }
    return std::string(name) + "()";
}

} // namespace

Stack classifyStack(std::vector<Frame> frames) {
    Stack stack{std::move(frames)};
    Owner best = Owner::System;
    for (std::size_t i = 0; i < stack.frames.size(); ++i) {
        // With nothing but a binding's frames, as in a finalizer, the outermost says most.
        const Owner owner = ownerOf(stack.frames[i]);
        if (owner > best || (owner == best && owner == Owner::Binding) || stack.site < 0) {
            best = owner;
            stack.site = static_cast<int>(i);
        }
    }
    if (stack.site > 0 && ownerOf(stack.frames[stack.site - 1]) != Owner::System)
        stack.via = stack.site - 1;
    return stack;
}

const Frame* siteOf(const Model& model, CallId call) {
    const StackId stack = call ? model[call].stack : StackId();
    return stack && model[stack].site >= 0 ? &model[stack].frames[model[stack].site] : nullptr;
}

std::string viaOf(const Model& model, CallId call) {
    const StackId stack = call ? model[call].stack : StackId();
    return stack && model[stack].via >= 0 ? shortNameOf(model[stack].frames[model[stack].via]) : "";
}

std::string placeOf(const Frame& frame) {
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
    const std::string via = viaOf(model, call);
    return placeOf(*site) + (site->function.empty() ? "" : " in " + site->function) +
           (via.empty() ? "" : ", via " + via);
}

} // namespace clscope::model
