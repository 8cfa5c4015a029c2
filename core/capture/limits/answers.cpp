#include "core/capture/limits/answers.h"

#include "core/api/device_language.h"
#include "core/capture/connection.h"

namespace clscope::capture {
namespace {

/// Whether a query is about a floating type that the other device lacks. Its answer is zero then.
bool isOfLackingType(cl_uint query) {
    switch (query) {
    case CL_DEVICE_DOUBLE_FP_CONFIG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return otherDevice().lacks("cl_khr_fp64");
    case CL_DEVICE_HALF_FP_CONFIG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return otherDevice().lacks("cl_khr_fp16");
    default: return false;
    }
}

std::string withoutLackingNames(std::string_view list) {
    std::string kept;
    for (; list.size() >= sizeof(cl_name_version); list.remove_prefix(sizeof(cl_name_version)))
        if (const auto item = api::valueIn<cl_name_version>(list);
            !otherDevice().lacks(api::textIn({item.name, sizeof item.name})))
            kept += list.substr(0, sizeof item);
    return kept;
}

std::string withoutLackingWords(const std::string& text) {
    std::string kept;
    for (const std::string& name : api::extensionsIn(text))
        if (!otherDevice().lacks(name))
            kept.append(kept.empty() ? "" : " ").append(name);
    return kept + '\0';
}

/// The answer is a cl_uint, or numbers of eight bytes.
std::string lowered(std::string numbers, cl_uint query) {
    const std::size_t width = std::min(numbers.size(), sizeof(Word));
    for (std::uint32_t i = 0; (i + 1) * width <= numbers.size() && width != 0; ++i) {
        const Word real = api::valueIn<Word>(numbers.substr(i * width, width));
        const Word most = otherDevice().answerTo(query, i, real);
        std::memcpy(numbers.data() + i * width, &most, width);
    }
    return numbers;
}

} // namespace

void answerAsOtherDevice(Invocation& call) {
    const auto query = call.get<cl_uint>(Meaning::Query);
    const bool listsNames =
        query == CL_DEVICE_EXTENSIONS_WITH_VERSION || query == CL_DEVICE_OPENCL_C_FEATURES;
    const bool changes =
        listsNames || query == CL_DEVICE_EXTENSIONS || isOfLackingType(query) || otherDevice().limit(query);
    const std::optional<std::string> real =
        changes ? answer(call.below(call.function), call.number(Meaning::Device), query) : std::nullopt;
    if (!real)
        return call.proceed();
    const std::string given = listsNames                      ? withoutLackingNames(*real)
                              : query == CL_DEVICE_EXTENSIONS ? withoutLackingWords(api::textIn(*real))
                              : isOfLackingType(query)        ? std::string(real->size(), '\0')
                                                              : lowered(*real, query);
    call.answerWith(given.data(), given.size());
}

void answerForOtherDevice(Invocation& call) {
    call.proceed();
    for (const cl_uint query : {CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE})
        if (auto* size = call.answered<std::size_t>(query))
            *size = otherDevice().answerTo(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0, *size);
}

} // namespace clscope::capture
