#pragma once

#include "core/findings/finding.h"
#include "tests/capture/traced.h"

/// Ways of looking at a session with contents.
namespace clscope::test {

inline Traced heldValues(const QStringList& scene, const QStringList& options = {"--contents"},
                         const QStringList& environment = {}) {
    return Traced(QStringList{programPath("held_values")} + scene, options + QStringList{"--timeout", "300"},
                  environment);
}

inline std::vector<findings::Finding> findingsOf(const Traced& run, findings::Rule rule) {
    std::vector<findings::Finding> found = findings::analyze(run.model).findings;
    std::erase_if(found, [rule](const findings::Finding& finding) { return finding.rule != rule; });
    return found;
}

/// What NumPy makes of an expression about the dumped array `a`, and then any remarks of dump's. Or its
/// error.
inline QString dumped(const Recorded& run, const QStringList& choice, const QString& expression) {
    const QString file = scratchPath("dumped.npy");
    const Finished done = runClscope(QStringList{"dump", run.session, "-o", file} + choice);
    if (done.status != 0)
        return done.err;
    const QString script = "import sys, numpy; a = numpy.load(sys.argv[1]); print(" + expression + ")";
    return (test::run({"/usr/bin/python3", "-c", script, file}).out + done.out.section('\n', 1)).trimmed();
}

/// What the lab says of the launch that extract takes from the session. Or extract's error.
inline QString replayed(const Recorded& run, const QStringList& choice = {}) {
    static int count = 0;
    const QString folder = scratchPath("replayed " + QString::number(++count));
    const Finished extracted = runClscope(QStringList{"extract", run.session, "-o", folder} + choice);
    const Finished done =
        extracted.status != 0 ? extracted : runClscope({"run", folder + "/experiment.toml"});
    return done.out + done.err;
}

} // namespace clscope::test
