// A driver has no option that takes an extension away. So each source gets lines in front of it which
// undefine the macros, and which fail the build when clscope-compiler has found that the source needs an
// extension.

#include "core/capture/chain.h"
#include "core/capture/sources/device_macros.h"
#include "core/capture/sources/source_unit.h"
#include "core/capture/thread_log.h"
#include "core/session/kernel_notes.h"

namespace clscope::capture {
namespace {

constexpr std::string_view prefaceStart = "/* clscope --as-device */\n", prefaceEnd = "#line 1\n";
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

std::string prefaceFor(const std::vector<std::string>& lacking) {
    std::string text(prefaceStart);
    for (const std::string& name : lacking)
        text.append("#undef ")
            .append(name)
            .append("\n#ifdef _CS_NEEDS_")
            .append(name)
            .append("\n#line _CS_NEEDS_")
            .append(name)
            .append("\n#error this needs ")
            .append(name)
            .append(", which the device does not support\n#endif\n");
    return text.append(prefaceEnd);
}

/// None if the driver's text has no preface.
std::optional<std::string> sourceBehindPreface(const Invocation& call) {
    const std::string text =
        textAnswer(call.below(Function::clGetProgramInfo), call.number(Meaning::Program), CL_PROGRAM_SOURCE);
    const std::size_t start = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    if (text.compare(start, prefaceStart.size(), prefaceStart) != 0)
        return {};
    return text.substr(0, start) + text.substr(text.find(prefaceEnd) + prefaceEnd.size());
}

void addPreface(Invocation& call) {
    std::string text = call.source();
    const std::vector<std::string> lacking = hiddenMacrosOf(listAnswer<cl_device_id>(
        call.below(Function::clGetContextInfo), call.number(Meaning::Context), CL_CONTEXT_DEVICES));
    if (text.empty() || lacking.empty())
        return call.proceed();
    text.insert(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0, prefaceFor(lacking));
    proceedWithSource(call, text);
}

void hidePreface(Invocation& call) {
    if (const auto text = call.asks(CL_PROGRAM_SOURCE) ? sourceBehindPreface(call) : std::nullopt)
        call.answerWith(text->c_str(), text->size() + 1);
    else
        call.proceed();
}

void buildWithoutExtensions(Invocation& call) {
    const std::optional<std::string> text = sourceBehindPreface(call);
    if (!text)
        return call.proceed();
    const auto devices = listAnswer<cl_device_id>(driver.clGetProgramInfo,
                                                  call.get<cl_program>(Meaning::Program), CL_PROGRAM_DEVICES);
    std::string options(call.bytes(Meaning::Options));
    std::vector<twin::Header> headers;
    const auto* names = call.get<const char* const*>(Meaning::Name);
    for (std::size_t i = 0; names && i < call.numbers(Meaning::Objects).size(); ++i)
        headers.push_back(
            {names[i] ? names[i] : "", textAnswer(call.below(Function::clGetProgramInfo),
                                                  call.numbers(Meaning::Objects)[i], CL_PROGRAM_SOURCE)});
    const twin::Review review =
        SourceUnit(*text, options, std::move(headers))
            .reviewWithout(hiddenMacrosOf(devices),
                           valueAnswer<cl_context>(driver.clGetProgramInfo,
                                                   call.get<cl_program>(Meaning::Program),
                                                   CL_PROGRAM_CONTEXT),
                           devices.at(0));
    if (review.needed.empty()) {
        call.proceed();
        if (!review.problem.empty() && call.succeeded())
            ThreadLog::current().reportGap(session::GapKind::ExtensionsNotEnforced, review.problem);
        return;
    }
    ThreadLog::current().record(session::LackingExtension{review.needed, review.error});
    options +=
        " -D_CS_NEEDS_" + review.needed + '=' + std::to_string(std::max(review.error.line.inProgram, 1U));
    const Substitution failing(call, Meaning::Options, options.c_str());
    call.proceed();
}

} // namespace

Handler extensionsStage(Function function) {
    if (otherDevice().name.empty())
        return nullptr;
    if (function == Function::clCreateProgramWithSource)
        return addPreface;
    if (function == Function::clGetProgramInfo)
        return hidePreface;
    return api::signature(function).effect.role == Role::Build ? buildWithoutExtensions : nullptr;
}

} // namespace clscope::capture
