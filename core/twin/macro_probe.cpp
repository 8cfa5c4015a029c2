#include "core/twin/macro_probe.h"

#include "core/api/build_options.h"

#include <algorithm>

// A source is parsed in the language of its device. The preprocessor notes each name that the result depends
// on and that a driver may define: reserved names, those of OpenCL's header, and operators such as
// __has_builtin(x), also when other macros lead to them. A name of the ordinary kind counts as undefined
// unless the source or its options define it.
//
// A small kernel, built with the program's options, has the device answer for those names. The first such
// probe asks about the common names too, and source that depends on none needs no probe. The layer keeps the
// answers for each device, driver version and set of options, and the lab until it closes the device.
//
// The parse also follows -cl-std and -cl-single-precision-constant, whether the device has doubles and
// generic pointers, and its vendor's builtins as far as Clang declares them.

namespace clscope::twin {
namespace {

// clang-format off
constexpr std::array commonQuestions{
    "__OPENCL_VERSION__", "__OPENCL_C_VERSION__", "__OPENCL_CPP_VERSION__", "__OPENCL__", "__ENDIAN_LITTLE__",
    "__IMAGE_SUPPORT__", "__EMBEDDED_PROFILE__", "__FAST_RELAXED_MATH__", "__FINITE_MATH_ONLY__",
    "CL_VERSION_1_0", "CL_VERSION_1_1", "CL_VERSION_1_2", "CL_VERSION_2_0", "CL_VERSION_3_0",
    "FP_FAST_FMA", "FP_FAST_FMAF", "FP_FAST_FMA_HALF", "M_PI", "M_PI_F", "NULL", "INFINITY", "NAN", "FLT_MAX",
    "FLT_EPSILON", "DBL_MAX", "INT_MAX", "min", "max",
    "cl_khr_fp16", "cl_khr_fp64", "cl_amd_fp64", "cl_khr_subgroups", "cl_intel_subgroups",
    "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_khr_3d_image_writes",
    "cl_amd_printf", "cl_amd_media_ops", "cl_amd_media_ops2", "cl_nv_pragma_unroll", "cl_nv_compiler_options",
    "__opencl_c_fp64", "__opencl_c_generic_address_space", "__opencl_c_subgroups",
    "__cplusplus", "__STDC_VERSION__", "__clang__", "__clang_major__", "__GNUC__", "_MSC_VER", "_WIN32",
    "__APPLE__", "__linux__", "__x86_64__", "__aarch64__", "__SPIR__", "__AMD__", "__AMDGCN__", "__GPU__",
    "__CPU__", "__NV_CL_C_VERSION", "__NVPTX__", "__CUDACC__", "__CUDA_ARCH__", "__HIPCC__",
    "__HIP_DEVICE_COMPILE__", "__METAL_VERSION__", "POCL_DEVICE_ADDRESS_BITS", "__has_builtin",
    "__has_attribute", "__has_extension", "__has_feature"};
// clang-format on

/// The lines that give a question's answer as a string: "-", or "+" and the value in parentheses.
std::string linesThatAnswer(const std::string& question) {
    const std::string name = question.substr(0, question.find('('));
    std::string value = "_CS_TEXT(" + name + ")";
    if (name != question)
        value = "\n#if " + question + "\n\"(1)\"\n#else\n\"(0)\"\n#endif\n";
    else if (std::ranges::count(compilerOperators, name) > 0) // It can't be expanded without an operand.
        value = "\"()\"";
    return "#ifdef " + name + "\n\"+\" " + value + " \"\\n\"\n#else\n\"-\\n\"\n#endif\n";
}

} // namespace

bool canNameMacro(const std::string& extension) {
    return (extension.starts_with("cl") || extension.starts_with("__opencl")) &&
           std::ranges::all_of(extension, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

MacroProbe::MacroProbe(std::vector<std::string> questions, const Source& source)
    : m_questions(std::move(questions)), m_options(api::readBuildOptions(source.options).forMacros + "-w") {
    if (source.macros.empty()) {
        m_questions.insert(m_questions.end(), commonQuestions.begin(), commonQuestions.end());
        std::ranges::copy_if(source.language, std::back_inserter(m_questions), canNameMacro);
    }
    std::ranges::sort(m_questions);
    m_questions.erase(std::ranges::unique(m_questions).begin(), m_questions.end());
}

std::string MacroProbe::source() const {
    std::string source =
        "#define _CS_QUOTE(x) #x\n#define _CS_TEXT(x) _CS_QUOTE((x))\n__constant char answers[] =\n";
    for (const std::string& question : m_questions)
        source += linesThatAnswer(question);
    return source + ";\n__kernel void " + kernel +
           "(__global char* out, uint room) {\n"
           "    for (uint i = 0; i < sizeof answers && i < room; i++) out[i] = answers[i];\n}\n";
}

std::string MacroProbe::options() const {
    std::string options = m_options;
    for (const QuotingSample& sample : {singleQuotes, doubleQuotes, spacedSingleQuotes, spacedDoubleQuotes})
        if (std::ranges::count(m_questions, sample.name) > 0)
            options.append(" -D").append(sample.name).append("=").append(sample.value);
    return options;
}

std::uint32_t MacroProbe::room() const {
    return static_cast<std::uint32_t>(4096 + 256 * m_questions.size());
}

std::vector<Macro> MacroProbe::answersIn(std::string_view text) const {
    std::vector<Macro> answers;
    for (const std::string& question : m_questions) {
        const std::size_t end = text.find('\n');
        const std::string_view line = text.substr(0, end);
        const bool defined = line.starts_with("+(") && line.ends_with(')');
        if (end == std::string_view::npos || (!defined && line != "-"))
            return {};
        answers.push_back({question, defined, std::string(defined ? line.substr(2, line.size() - 3) : "")});
        text.remove_prefix(end + 1);
    }
    return answers;
}

std::vector<Macro> answersFromLanguage(const std::vector<std::string>& questions, const Source& source) {
    std::vector<Macro> answers;
    for (const std::string& name : questions)
        if (name.starts_with("cl_") && !source.language.empty())
            answers.push_back({name, std::ranges::count(source.language, name) > 0, "1"});
    return answers;
}

} // namespace clscope::twin
