#pragma once

#include "core/base/files.h"
#include "core/model/loader.h"
#include "core/share/save.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

namespace clscope::test {

inline model::Model loadSession(const QString& file) {
    return model::load(file.toStdString());
}

inline std::string bytesOfFile(const QString& file) {
    return readFile(file.toStdString(), 1 << 30);
}

inline QString copyPath() {
    return scratchPath("copy.clscope");
}

/// Saves to copyPath(), and reads that.
inline model::Model copyOf(const QString& session, const model::Model& model, share::Extent extent,
                           model::Attachments attachments = {}) {
    share::save(model,
                {session.toStdString(), copyPath().toStdString(), std::move(extent), std::move(attachments)});
    return loadSession(copyPath());
}

inline std::vector<model::ObjectId> objectsOfKind(const model::Model& model, api::ObjectKind kind) {
    std::vector<model::ObjectId> objects;
    for (const model::ObjectId id : model.objects.ids())
        if (model[id].kind == kind)
            objects.push_back(id);
    return objects;
}

} // namespace clscope::test
