// Running a program again with an edited kernel, and replaying programs that do not build theirs plainly.
#include "tests/debug/asking.h"

using namespace clscope;
using namespace clscope::test;

class ReplacingTest : public QObject {
    Q_OBJECT

    const QString m_kernels = sourcePath("tests/debug/pipeline.cl");

    QString edited() const {
        return scratchFile("edited.cl", asText(readFile(m_kernels.toStdString(), 1 << 20))
                                            .replace("tile[63 - l]", "tile[l]")
                                            .toStdString());
    }

private slots:
    void theProgramRunsWithTheEditedKernel() {
        const Recorded run = record(pipelineCommand(),
                                    {"--contents", "--replace-source", m_kernels, "--with-source", edited()});
        QCOMPARE(run.out, "27\n");
        VERIFY_CONTAINS(runClscope({"report", run.session}).out,
                        "exited with status 0 under --replace-source");
        const Json answer = answerTo({"explain", run.session, "--buffer", "mirrored", "--element", "5"});
        VERIFY_FIELDS(answer, {{"value", 27}, {"replay", "identical"}});
        VERIFY_CONTAINS(answer["text"].get<std::string>(), "tile[l]");
    }

    void aSourceThatTheProgramNeverGivesIsReported() {
        const Recorded run =
            record(pipelineCommand(), {"--replace-source", edited(), "--with-source", m_kernels});
        QCOMPARE(run.out, "3366\n");
        VERIFY_CONTAINS(run.err, "edited.cl");
    }

    void oneCapturedLaunchCanBeStepped() {
        const QString session = record(pipelineCommand(), {"--capture-launch", "move:2"}).session;
        const Json answer =
            answerTo({"explain", session, "--buffer", "bodies", "--element", "3", "--field", "position.x"});
        VERIFY_FIELDS(answer, {{"value", 18}, {"launch", 2}, {"replay", "identical"}});
        VERIFY_FIELDS(answer["origins"][1], {{"value", 9}, {"writer", "unknown"}});
    }

    void anExtractedLaunchFindsItsHeaders() {
        QCOMPARE(
            runClscope({"extract", pipelineSession(), "--launch", "squares", "-o", scratchPath("squares")})
                .status,
            0);
        const QString file = scratchPath("squares/experiment.toml");
        VERIFY_FIELDS(answerTo({"run", file}), {{"verdict", "passed"}});
        VERIFY_FIELDS(answerTo({"explain", file, "--buffer", "out", "--element", "3"}),
                      {{"value", 11}, {"replay", "identical"}});
    }

    /// On its second run, PyOpenCL gives the driver a binary from its own cache.
    void aCachedOrLinkedProgramKeepsItsSource() {
        const QString script = scratchFile("cached.py", R"(import numpy as np, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
out = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(8, np.int32))
kernel = "kernel void %s(global int* out) {\n out[get_global_id(0)] += twice(get_global_id(0)); }"
helper = "int twice(int x) {\n\n return 2 * x; }\n"
cl.Program(context, helper + kernel % "cached").build(cache_dir=__file__ + ".cache").cached(queue, (8,), None, out)
parts = [cl.Program(context, text).compile() for text in (helper, "int twice(int);" + kernel % "linked")]
cl.link_program(context, parts).linked(queue, (8,), None, out)
queue.finish()
)");
        const QStringList ownCache{"XDG_CACHE_HOME=" + scratchPath("cache")};
        const Recorded first =
            record({"/usr/bin/python3", script}, {"--contents", "--keep-caches"}, ownCache);
        const Recorded second =
            record({"/usr/bin/python3", script}, {"--contents", "--keep-caches"}, ownCache);
        runClscope({"export", second.session, "--format", "csv", "-o", scratchPath("tables")});
        VERIFY_CONTAINS(readFile(scratchPath("tables/calls.csv").toStdString(), 1 << 20),
                        "clCreateProgramWithBinary");
        VERIFY_FIELDS(answerTo({"diff", first.session, second.session})["data"], {{"verdict", "agrees"}});
        const Json answer = answerTo({"explain", second.session, "--buffer", "1", "--element", "3"});
        VERIFY_FIELDS(answer, {{"value", 12}, {"kernel", "linked"}, {"line", 2}, {"replay", "identical"}});
        VERIFY_FIELDS(answer["origins"][0], {{"value", 6}, {"kernel", "cached"}, {"line", 5}});
        QCOMPARE(runClscope({"extract", second.session, "--launch", "cached", "-o", scratchPath("extracted")})
                     .status,
                 0);
    }
};

CLSCOPE_TEST(ReplacingTest)
#include "replacing_test.moc"
