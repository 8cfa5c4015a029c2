#include "core/findings/inspection.h"
#include "core/model/arguments.h"

namespace clscope::findings {
namespace {

using model::ThreadId;

/// The kernel objects whose arguments more than one thread has set.
std::unordered_set<ObjectId> kernelsSetBySeveral(const Model& model) {
    std::vector<ThreadId> firstSetter(model[ObjectKind::Kernel].created + 1);
    std::unordered_set<ObjectId> shared;
    for (const CallId id : model.calls.ids()) {
        const model::Call& call = model[id];
        if (!call.subject || !call.signature().setsArgument() ||
            model[call.subject].kind != ObjectKind::Kernel)
            continue;
        firstSetter.resize(std::max<std::size_t>(firstSetter.size(), model[call.subject].number + 1));
        ThreadId& first = firstSetter[model[call.subject].number];
        if (!first)
            first = call.thread;
        else if (first != call.thread)
            shared.insert(call.subject);
    }
    return shared;
}

bool setTheSame(const Model& model, CallId one, CallId other) {
    const model::Arguments first(model, one), second(model, other);
    if (model[one].function != Function::clSetKernelArg || model[other].function != Function::clSetKernelArg)
        return model[one].arguments == model[other].arguments ||
               (model[one].function == model[other].function &&
                first.number(Meaning::ArgumentValue) == second.number(Meaning::ArgumentValue));
    return first.number(Meaning::ArgumentSize) == second.number(Meaning::ArgumentSize) &&
           first.bytes(Meaning::ArgumentValue) == second.bytes(Meaning::ArgumentValue);
}

/// What each thread has last set each argument of one kernel object to.
class KernelSettings {
public:
    struct Setting {
        CallId call;
        ObjectId launchedOn; ///< The queue, once the thread itself has launched with it.
        bool launched = false;
    };
    struct Clash {
        std::size_t argument;
        CallId own, others;
    };

    explicit KernelSettings(const Model& model) : m_model(model) {}

    void set(CallId call) {
        const std::uint64_t argument = model::Arguments(m_model, call).number(Meaning::ArgumentIndex);
        m_settings[{m_model[call].thread, argument}] = {call};
        m_latestSetting[m_model[call].thread] = call;
    }

    /// The first argument that the launch has from another thread in the place of its own.
    std::optional<Clash> launch(CallId call, model::LaunchId launch) {
        const ThreadId thread = m_model[call].thread;
        const ObjectId queue = model::Arguments(m_model, call).object(Meaning::Queue);
        const std::vector<model::Binding> bindings = bindingsOf(m_model, launch);
        std::optional<Clash> clash;
        for (std::size_t i = 0; i < bindings.size(); ++i) {
            const CallId setBy = bindings[i].setBy;
            const auto used = setBy ? m_settings.find({m_model[setBy].thread, i}) : m_settings.end();
            const auto own = m_settings.find({thread, i});
            if (used == m_settings.end())
                continue;
            if (used == own) {
                own->second = {own->second.call, queue, true};
            } else if (own != m_settings.end() && own->second.call < setBy &&
                       expects(own->second, used->second) && !setTheSame(m_model, own->second.call, setBy)) {
                clash = clash.value_or(Clash{i, own->second.call, setBy});
            } else if (!used->second.launched) {
                // Another thread set the argument for this one to launch with, and is done with it.
                m_settings.erase(used);
            }
        }
        return clash;
    }

private:
    /// Whether a thread still counts on its setting. After it has launched with that, another thread may well
    /// set up its next launch, or the two may take turns at one job on one queue.
    bool expects(const Setting& own, const Setting& others) const {
        return !own.launched ||
               (others.launched && (others.launchedOn != own.launchedOn ||
                                    m_latestSetting.at(m_model[own.call].thread) < others.call));
    }

    const Model& m_model;
    std::map<std::pair<ThreadId, std::uint64_t>, Setting> m_settings;
    std::map<ThreadId, CallId> m_latestSetting;
};

void reportClash(Inspection& inspection, CallId call, const KernelSettings::Clash& clash) {
    const Model& model = inspection.model;
    Finding* finding = inspection.add(Rule::SharedKernel, Severity::Warning, call);
    if (!finding)
        return;
    const model::Launch& launch = model[launchOf(model, call)];
    const std::string own = nameOf(model, model[call].thread),
                      other = nameOf(model, model[clash.others].thread);
    finding->message = fmt::format("{} launches kernel '{}' with {} as {} set it, after it had set its own.",
                                   capitalized(own), model[launch.kernel].name,
                                   argumentName(model[launch.kernel], clash.argument), other);
    finding->advice =
        "A kernel object has one set of arguments for all threads. Give each thread its own, from "
        "clCreateKernel or clCloneKernel, or hold one lock from the first clSetKernelArg to the launch.";
    finding->object = launch.kernelObject;
    finding->related = {{"set by " + own + " here", clash.own},
                        {"set again by " + other + " here", clash.others}};
}

} // namespace

void findSharedKernels(Inspection& inspection) {
    const Model& model = inspection.model;
    if (model.threads.size() <= 1)
        return;
    std::unordered_map<ObjectId, KernelSettings> kernels;
    for (const ObjectId kernel : kernelsSetBySeveral(model))
        kernels.try_emplace(kernel, model);
    if (kernels.empty())
        return;
    for (const CallId id : model.calls.ids()) {
        const auto kernel = kernels.find(model[id].subject);
        if (kernel == kernels.end() || model[id].failed())
            continue;
        if (model[id].signature().setsArgument())
            kernel->second.set(id);
        else if (const model::LaunchId launch = launchOf(model, id))
            if (const auto clash = kernel->second.launch(id, launch))
                reportClash(inspection, id, *clash);
    }
}

} // namespace clscope::findings
