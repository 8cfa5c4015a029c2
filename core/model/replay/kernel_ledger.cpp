#include "core/model/replay/kernel_ledger.h"

#include "core/api/meanings.h"
#include "core/model/details.h"
#include "core/model/object_names.h"

namespace clscope::model {

KernelId KernelLedger::intern(Kernel kernel) {
    const auto [entry, isNew] = m_kernels.try_emplace(std::move(kernel));
    if (isNew)
        entry->second = m_model.kernels.append(entry->first);
    return entry->second;
}

KernelLedger::Settings& KernelLedger::settingsOf(ObjectId kernel) {
    const std::size_t number =
        kernel && m_model[kernel].kind == api::ObjectKind::Kernel ? m_model[kernel].number : 0;
    if (number >= m_settings.size())
        m_settings.resize(number + 1);
    return m_settings[number];
}

void KernelLedger::setArgument(const OpenCall& call) {
    const std::uint64_t index = call.arguments.number(Meaning::ArgumentIndex);
    if (index >= Kernel::maxParameters)
        return;
    Settings& settings = settingsOf(call.arguments.object(Meaning::Kernel));
    if (index >= settings.bindings.size())
        settings.bindings.resize(index + 1);
    settings.bindings[index] = {call.id, call.arguments.object(Meaning::ArgumentValue)};
    settings.lastLaunch = {};
}

void KernelLedger::clone(ObjectId original, ObjectId copy) {
    std::vector<Binding> bindings = settingsOf(original).bindings;
    settingsOf(copy).bindings = std::move(bindings);
}

LaunchId KernelLedger::launch(OpenCall& call) {
    const ObjectId kernel = call.repeated ? call.subject : call.arguments.object(Meaning::Kernel);
    Settings& settings = settingsOf(kernel);
    for (std::size_t i = 0; i < settings.bindings.size(); ++i)
        if (const ObjectId object = settings.bindings[i].object)
            m_resolver.noteUse(call,
                               {.call = call.id, .object = object, .kernelArgument = static_cast<int>(i)});
    if (call.repeated && call.launch == settings.lastLaunch)
        return call.launch;

    const api::Grid grid = api::launchOf(call.arguments);
    const std::uint64_t workItems = grid.workItems(), groupItems = grid.groupItems();
    Launch launch;
    if (settings.lastLaunch && m_model[settings.lastLaunch].kernelObject == kernel) {
        launch = m_model[settings.lastLaunch];
        if (launch.workItems == workItems && launch.groupItems == groupItems)
            return call.launch = settings.lastLaunch;
    } else {
        const bool known =
            kernel && m_model[kernel].kind == api::ObjectKind::Kernel && m_model[kernel].details != ~0U;
        const KernelId function =
            known ? KernelId(m_model[kernel].details) : intern({.name = "unknown kernel"});
        settings.bindings.resize(std::max(settings.bindings.size(), m_model[function].parameters.size()));
        launch = {kernel, function, static_cast<std::uint32_t>(m_model.bindings.size()),
                  static_cast<std::uint32_t>(settings.bindings.size())};
        for (const Binding& binding : settings.bindings)
            m_model.bindings.append(binding);
    }
    launch.workItems = workItems;
    launch.groupItems = groupItems;
    call.launch = settings.lastLaunch = m_model.launches.append(launch);
    noteFirstLaunches(m_model, call.launch);
    return call.launch;
}

} // namespace clscope::model
