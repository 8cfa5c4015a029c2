#pragma once

#include "core/report/json.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

/// Putting questions to the debugger through the command line.
namespace clscope::test {

using report::Json;

inline QStringList pipelineCommand(const QString& folder = sourcePath("tests/debug")) {
    return {programPath("pipeline"), folder};
}

/// Recorded once, with its contents.
inline QString pipelineSession() {
    static const QString session = record(pipelineCommand(), {"--contents"}).session;
    return session;
}

inline int kernelLine(const QString& marker) {
    return lineOf("tests/debug/pipeline.cl", "// " + marker);
}

/// An experiment that launches the kernel `k` on 64 work-items in groups of 16. Its parameters are `in`,
/// which counts from 0, and `out`, which starts as zeros.
inline QString experimentWith(const QString& name, const std::string& source) {
    scratchFile(name + ".cl", source);
    return scratchFile(name + ".toml", "source = \"" + name.toStdString() + ".cl\"" + R"toml(
format = 2
buffer = [{ name = "in", shape = [64], fill = "ramp(0, 1)" }, { name = "out", shape = [64], fill = "zeros" }]
step = [{ kernel = "k", global = [64], local = [16], args = { in = "in", out = "out" } }]
)toml");
}

/// What a command prints with --json. A test ends if it fails.
inline Json answerTo(const QStringList& arguments, const QStringList& environment = {}) {
    const Finished done = runClscope(arguments + QStringList{"--json"}, environment);
    if (done.status != 0)
        qFatal("%s", qPrintable(arguments.join(' ') + ": " + done.err));
    return Json::parse(done.out.toStdString());
}

/// The message of a command that is refused, or else what went wrong with that.
inline QString refusalTo(const QStringList& arguments) {
    const Finished done = runClscope(arguments);
    return done.status == 2 && done.out.isEmpty() ? done.err : QString("status %1").arg(done.status);
}

/// The first of the `wanted` fields that `found` lacks or has otherwise, in words. Empty if there is none.
inline std::string wrongField(const Json& found, const Json& wanted) {
    for (const auto& [key, field] : wanted.items())
        if (!found.contains(key) || found[key] != field)
            return key + " of " + found.dump();
    return {};
}

} // namespace clscope::test

/// Checks that a JSON object has these fields, among others.
#define VERIFY_FIELDS(object, ...) QCOMPARE(clscope::test::wrongField(object, __VA_ARGS__), std::string())
