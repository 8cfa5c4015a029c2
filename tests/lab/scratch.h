#pragma once

#include "core/base/error.h"
#include "core/base/files.h"
#include "tests/support/run.h"

namespace clscope::test {

/// Writes a scratch file and gives its path.
inline QString scratchFile(const QString& name, std::string_view content) {
    const std::filesystem::path path = scratchPath(name).toStdString();
    create_directories(path.parent_path());
    writeFile(path, content);
    return path.c_str();
}

/// Runs Python with NumPy as `np`, in the scratch folder.
inline Finished runNumPy(const QString& script) {
    return run({"/usr/bin/python3", "-c", "import os, sys, numpy as np\nos.chdir(sys.argv[1])\n" + script,
                scratchPath("")});
}

/// The message of the Error that `work` throws; empty if it throws none.
template <typename Work>
std::string refusalOf(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace clscope::test
