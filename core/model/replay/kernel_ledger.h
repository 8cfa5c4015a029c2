#pragma once

#include "core/model/replay/argument_resolver.h"

namespace clscope::model {

/// The arguments that are set on each kernel object right now.
class KernelLedger {
public:
    KernelLedger(Model& model, ArgumentResolver& resolver) : m_model(model), m_resolver(resolver) {}

    /// The row for a kernel function, shared with equal ones.
    KernelId intern(Kernel kernel);
    void setArgument(const OpenCall& call);
    void clone(ObjectId original, ObjectId copy);
    /// For a call that enqueues or records a kernel. Its arguments count as used by the call.
    LaunchId launch(OpenCall& call);

private:
    struct Settings {
        std::vector<Binding> bindings;
        LaunchId lastLaunch; ///< None when the bindings have changed since.
    };
    Settings& settingsOf(ObjectId kernel);

    Model& m_model;
    ArgumentResolver& m_resolver;
    std::map<Kernel, KernelId> m_kernels;
    std::vector<Settings> m_settings; ///< By Object::number, with 0 for what is no kernel.
};

} // namespace clscope::model
