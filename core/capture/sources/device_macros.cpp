#include "core/capture/sources/device_macros.h"

#include "core/api/build_options.h"
#include "core/api/device_language.h"
#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/user_cache.h"
#include "core/twin/macro_probe.h"

#include <map>
#include <mutex>
#include <set>

namespace clscope::capture {
namespace {

/// Its name changes whenever twin::Macro or the probe does.
constexpr std::string_view folderOfMacros = "macros-2";

/// All that decides which macros a build has, as one text.
std::string dialectOf(cl_device_id device, const twin::Source& source) {
    const auto platform = valueAnswer<cl_platform_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    std::string dialect = textAnswer(driver.clGetPlatformInfo, platform, CL_PLATFORM_VERSION) + '\n';
    for (const cl_device_info query : {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION})
        dialect += textAnswer(driver.clGetDeviceInfo, device, query) + '\n';
    for (const std::string& name : source.language)
        dialect += name + ' ';
    for (const char* addsOptions : {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS",
                                    "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"})
        if (const char* options = std::getenv(addsOptions))
            dialect.append("\n").append(options);
    return dialect + '\n' + api::readBuildOptions(source.options).forMacros;
}

/// What a device has answered in one dialect, in this run and in earlier ones.
class DialectMacros {
public:
    using Answers = std::vector<twin::Macro>;

    DialectMacros(const std::string& dialect, const std::vector<std::string>& hidden)
        : m_file(UserCache::fileFor(dialect)), m_hidden(hidden),
          m_answers(UserCache(folderOfMacros).read<Answers>(m_file).value_or(Answers())) {}

    /// Without the extensions that --as-device hides.
    std::vector<twin::Macro> answers() {
        const std::lock_guard lock(m_answersMutex);
        Answers shown = m_answers;
        for (twin::Macro& macro : shown)
            macro.defined &= std::ranges::count(m_hidden, macro.name) == 0;
        return shown;
    }

    /// Gives all the answers, with those to the questions unless the probe fails.
    std::vector<twin::Macro> ask(std::vector<std::string> questions, twin::Source source, cl_context context,
                                 cl_device_id device) {
        const std::lock_guard turn(m_probeMutex); // One probe mostly answers all the threads that wait.
        source.macros = answers();
        std::erase_if(questions, [&](const std::string& name) { return isIn(source.macros, name); });
        if (!questions.empty()) {
            const twin::MacroProbe probe(std::move(questions), source);
            const OwnKernel own(context, device, probe.source(), probe.options(), twin::MacroProbe::kernel);
            keep(
                probe.answersIn(api::textWrittenBy(driver, context, device, own.kernel.get(), probe.room())));
        }
        return answers();
    }

private:
    static bool isIn(const std::vector<twin::Macro>& answers, const std::string& name) {
        return std::ranges::count(answers, name, &twin::Macro::name) > 0;
    }

    void keep(const std::vector<twin::Macro>& found) {
        const std::lock_guard lock(m_answersMutex);
        for (const twin::Macro& answer : found)
            if (!isIn(m_answers, answer.name))
                m_answers.push_back(answer);
        UserCache(folderOfMacros).write(m_file, m_answers);
    }

    const std::string m_file;
    const std::vector<std::string> m_hidden;
    std::mutex m_probeMutex;
    std::mutex m_answersMutex;
    std::vector<twin::Macro> m_answers;
};

struct KnownDialects {
    std::mutex mutex;
    std::map<std::string, DialectMacros> macros;

    DialectMacros& of(cl_device_id device, const twin::Source& source) {
        const std::string dialect = dialectOf(device, source);
        const std::vector<std::string> hidden = hiddenMacrosOf({device});
        const std::lock_guard lock(mutex);
        return macros.try_emplace(dialect, dialect, hidden).first->second;
    }
};

} // namespace

std::vector<std::string> hiddenMacrosOf(const std::vector<cl_device_id>& devices) {
    if (otherDevice().name.empty())
        return {};
    std::set<std::string, std::greater<>> names;
    for (cl_device_id device : devices)
        for (const std::string& name : api::languageOf(driver, device))
            if (otherDevice().lacks(name) && twin::canNameMacro(name))
                names.insert(name);
    // Clang defines the one along with the other, whether or not the device lists both.
    if (names.contains("cl_khr_fp64"))
        names.insert("__opencl_c_fp64");
    if (otherDevice().limit(CL_DEVICE_IMAGE_SUPPORT) == 0U)
        names.insert("__IMAGE_SUPPORT__");
    return {names.begin(), names.end()};
}

twin::Expanded expandAsDevice(const twin::Compiler& compiler, twin::Source source, cl_context context,
                              cl_device_id device) {
    source.language = api::languageOf(driver, device);
    DialectMacros& macros = processState<KnownDialects>().of(device, source);
    source.macros = macros.answers();
    const bool isInCallback = ThreadLog::current().callbackDepth > 0;
    twin::Expanded expanded =
        compiler.expand(std::move(source), [&](const auto& questions, const twin::Source& asking) {
            // Building a program inside a callback is undefined.
            return isInCallback ? twin::answersFromLanguage(questions, asking)
                                : macros.ask(questions, asking, context, device);
        });
    if (!expanded.questions.empty())
        expanded.problem = std::string("the device's predefined macros can't be found out") +
                           (isInCallback ? " inside a callback" : "");
    return expanded;
}

void addDeviceMacros(const twin::Compiler& compiler, twin::Source& source, cl_context context,
                     cl_device_id device) {
    source.language = expandAsDevice(compiler, source, context, device).language;
    source.macros = processState<KnownDialects>().of(device, source).answers();
}

} // namespace clscope::capture
