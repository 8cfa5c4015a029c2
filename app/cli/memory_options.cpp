#include "app/cli/memory_options.h"

#include "core/base/error.h"
#include "core/model/describe.h"
#include "core/model/held_bytes.h"
#include "core/model/launch_numbers.h"
#include "core/model/memory_names.h"

#include <fmt/format.h>

namespace clscope::cli {

void MemoryOptions::declare(CLI::App& app) {
    const auto addKind = [&](const char* flag, api::ObjectKind kind, const char* description) {
        const auto choose = [this, kind](const std::string& name) {
            m_kind = kind;
            m_name = name;
        };
        return app.add_option_function<std::string>(flag, choose, description)->type_name("N|NAME");
    };
    CLI::Option* buffer = addKind("--buffer", api::ObjectKind::Buffer,
                                  "The buffer's number or name, as reports and the window give them");
    CLI::Option* image =
        addKind("--image", api::ObjectKind::Image, "The same for an image")->excludes(buffer);
    addKind("--svm", api::ObjectKind::Svm, "The same for an SVM allocation")
        ->excludes(buffer)
        ->excludes(image);
    CLI::Option* after =
        app.add_option("--after-launch", m_afterLaunch, "As this launch left it (default: as last written)")
            ->type_name("KERNEL[:NTH]");
    app.add_option("--before-launch", m_beforeLaunch, "As this launch found it")
        ->type_name("KERNEL[:NTH]")
        ->excludes(after);
}

void MemoryOptions::requireObject() const {
    if (m_kind == api::ObjectKind())
        throw Error("say which memory, with --buffer, --image or --svm");
}

model::ObjectId MemoryOptions::objectIn(const model::Model& model) const {
    const std::string& launch = m_afterLaunch.empty() ? m_beforeLaunch : m_afterLaunch;
    return memoryNamed(model, m_kind, m_name,
                       launch.empty() ? model::CommandId() : launchNamed(model, launch));
}

model::Moment MemoryOptions::momentIn(const model::Model& model, model::ObjectId object) const {
    if (!m_afterLaunch.empty())
        return {launchNamed(model, m_afterLaunch), true};
    if (!m_beforeLaunch.empty())
        return {launchNamed(model, m_beforeLaunch), false};
    if (const std::optional<model::Moment> last = lastMeasuredMoment(model, object))
        return *last;
    throw Error(
        fmt::format("the session has no measured command that wrote {} or gave it to a kernel, so its "
                    "contents were not recorded",
                    nameOf(model, object)));
}

std::string MemoryOptions::doubtIn(const model::Model& model, model::ObjectId object) const {
    const model::Moment moment = momentIn(model, object);
    const std::string why = whyMayHaveChanged(model, object, moment);
    if (!m_afterLaunch.empty() || !m_beforeLaunch.empty() || why.empty())
        return {};
    return fmt::format("This is what it held {}: {}.", describeMoment(model, moment), why);
}

} // namespace clscope::cli
