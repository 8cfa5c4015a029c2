#pragma once

#include "core/base/files.h"
#include "tests/support/run.h"

#include <QDir>

namespace clscope::test {

/// A user's folder: joins_files.c in src/, built there, and its kernels in kernels/.
struct Project {
    static constexpr const char* common = "int twice(int x) {\n    return 2 * x;\n}\n";
    static constexpr const char* kernel = "kernel void k(global int* a) {\n"
                                          "#if FAST\n"
                                          "    a[get_global_id(0) + OFFSET] = twice(3);\n"
                                          "#else\n"
                                          "    a[0] = 1;\n"
                                          "#endif\n"
                                          "#ifdef __NO_SUCH_VENDOR__\n"
                                          "    a[1] = 2;\n"
                                          "#endif\n"
                                          "}\n";
    const QString root;
    const QString host = root + "/src/main.c";
    const QString program = root + "/src/main";

    /// Its kernel, in kernels/scale.cl, stores at that offset from each work-item's own element.
    explicit Project(const QString& name, const QString& offset = "0") : root(scratchPath(name)) {
        QDir().mkpath(root + "/src");
        QDir().mkpath(root + "/kernels");
        write("Makefile", "");
        write("kernels/common.cl", common);
        write("kernels/scale.cl", QString(kernel).replace("OFFSET", offset).toStdString());
        write("kernels/almost.cl", QString(kernel).replace("OFFSET", "7").toStdString());
        write("src/main.c", readFile(sourcePath("tests/programs/joins_files.c").toStdString(), 1 << 20));
        if (const Finished compiler = run({"cc", "-g", host, "-o", program, "-lOpenCL"});
            compiler.status != 0)
            qFatal("%s", qPrintable(compiler.err));
    }

    void write(const QString& file, std::string_view text) const {
        writeFile((root + '/' + file).toStdString(), text);
    }
    QString session(const QStringList& options = {}) const {
        return record({program, root + "/kernels/common.cl", root + "/kernels/scale.cl"}, options).session;
    }
    /// As on another machine.
    void remove() const { QDir(root).removeRecursively(); }
};

} // namespace clscope::test
