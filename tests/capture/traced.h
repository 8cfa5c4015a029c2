#pragma once

#include "core/model/loader.h"
#include "core/model/sites.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

namespace clscope::test {

/// A recorded run with its session loaded.
struct Traced : Recorded {
    model::Model model;

    explicit Traced(const QStringList& command, const QStringList& options = {},
                    const QStringList& environment = {})
        : Recorded(record(command, options + QStringList{"--quiet"}, environment)),
          model(model::load(session.toStdString())) {}

    std::uint64_t count(api::Function function) const {
        return model.callsByFunction[static_cast<std::size_t>(function)];
    }

    model::CallId first(api::Function function) const {
        for (const model::CallId id : model.calls.ids())
            if (model[id].function == function)
                return id;
        qFatal("no call of %s", std::string(api::signature(function).name).c_str());
    }

    model::ObjectId ofSize(std::uint64_t bytes) const {
        for (const model::ObjectId id : model.objects.ids())
            if (model[id].size == bytes)
                return id;
        qFatal("no object of %lu bytes", bytes);
    }

    int lineOf(model::CallId call) const {
        const model::Frame* site = model::siteOf(model, call);
        return site ? site->line : -1;
    }
};

inline QStringList habit(const QString& scene) {
    return {programPath("habits"), scene};
}

inline QStringList libraryUser(const QString& scene) {
    return {"/usr/bin/python3", sourcePath("tests/programs/capture/library_user.py"),
            programPath("liblocked_library.so"), scene};
}

} // namespace clscope::test
