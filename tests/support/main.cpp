#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QFileInfo>

#include <map>

namespace clscope::test {
namespace {

using Entry = std::pair<Registration::MakeApplication, Registration::MakeTest>;

std::map<QString, Entry>& registered() {
    static std::map<QString, Entry> tests;
    return tests;
}

/// Tests see PoCL alone, need no display, and leave the user's settings alone.
void isolate() {
    qputenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd");
    qputenv("XDG_CONFIG_HOME", scratchPath("config").toUtf8());
    qputenv("XDG_DATA_HOME", scratchPath("data").toUtf8());
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
}

} // namespace

Registration::Registration(const char* file, MakeApplication makeApplication, MakeTest makeTest) {
    registered()[QFileInfo(file).baseName().chopped(qstrlen("_test"))] = {makeApplication, makeTest};
}

} // namespace clscope::test

int main(int argc, char** argv) {
    using namespace clscope::test;
    const auto test = registered().find(argc > 1 ? argv[1] : "");
    if (test == registered().end()) {
        for (const auto& [name, entry] : registered())
            qWarning("usage: %s %s [Qt Test's options]", argv[0], qPrintable(name));
        return 2;
    }
    isolate();
    const auto application = test->second.first(argc, argv);
    return QTest::qExec(test->second.second().get(), argc - 1, argv + 1);
}
