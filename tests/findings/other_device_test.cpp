// --as-device with a file, and a driver that lets too much pass. forms_test.cpp has each limit of "modest".
#include "core/base/files.h"
#include "core/devices/devices.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::test;

class OtherDeviceTest : public QObject {
    Q_OBJECT

    /// This machine's list, with a second device that has other limits.
    static QString fileWith(const std::map<std::string, decltype(devices::Property::value)>& values) {
        devices::Inventory inventory = devices::fromJson(runClscope({"devices", "--json"}).out.toStdString());
        std::vector<devices::Device>& listed = inventory.platforms.at(0).devices;
        devices::Device& other = listed.emplace_back(devices::Device(listed.at(0)));
        other.id = "0:1";
        other.name = "Customer's";
        for (devices::Property& property : other.properties)
            if (values.contains(property.query))
                property.value = values.at(property.query);
        QString path = scratchPath("their: devices.json");
        writeFile(path.toStdString(), devices::toJson(inventory));
        return path;
    }

    static QStringList python(const QString& lines) {
        return {"/usr/bin/python3", "-c",
                "import pyopencl as cl\n"
                "context = cl.create_some_context(False)\n"
                "device, queue = context.devices[0], cl.CommandQueue(context)\n" +
                    lines};
    }

private slots:
    void answersWithTheLesserOfBothDevices() {
        const QString file =
            fileWith({{"CL_DEVICE_MAX_WORK_GROUP_SIZE", std::uint64_t{64}},
                      {"CL_DEVICE_MAX_WORK_ITEM_SIZES", std::vector<std::uint64_t>{64, 32, 4}},
                      {"CL_DEVICE_LOCAL_MEM_SIZE", std::uint64_t{1} << 50},
                      {"CL_DEVICE_EXTENSIONS", "cl_khr_fp64 cl_vendor_marvels"}});
        const QStringList command =
            python("print(device.local_mem_size)\n"
                   "print(device.max_work_group_size, device.max_work_item_sizes, device.extensions)");
        const QString real = run(command).out;
        QCOMPARE(record(command, {"--as-device", file + ":0:1"}).out,
                 real.section('\n', 0, 0) + "\n64 [64, 32, 4] cl_khr_fp64\n");
        QCOMPARE(record(command, {"--as-device", file}).out.simplified(), real.simplified());
    }

    void aBuildThatNeedsAnExtensionFailsAtItsLine() {
        const Recorded run =
            record(python("cl.Program(context, '''kernel void k(global long* sum) {\n"
                          "    atom_add(sum, 1);\n"
                          "}''').build()"),
                   {"--as-device", fileWith({{"CL_DEVICE_EXTENSIONS", "cl_khr_fp64"}}) + ":0:1"});
        QCOMPARE(run.status, 1);
        const QString report = runClscope({"report", run.session}).out;
        for (const char* words :
             {"On device 'Customer's'", "needs cl_khr_int64_base_atomics", "line 2", "| atom_add(sum, 1);"})
            VERIFY_CONTAINS(report, words);
        QVERIFY(!report.contains("build-failure"));
    }

    void subBuffersAndSvmFollowTheOtherDevice() {
        const QString file = fileWith({{"CL_DEVICE_MEM_BASE_ADDR_ALIGN", std::uint64_t{4096}},
                                       {"CL_DEVICE_SVM_CAPABILITIES", std::uint64_t{0}}});
        const Recorded run =
            record(python("import contextlib\n"
                          "print(device.mem_base_addr_align, device.svm_capabilities)\n"
                          "with contextlib.suppress(cl.Error): cl.Buffer(context, 0, 4096)[128:256]\n"
                          "with contextlib.suppress(cl.Error): cl.SVMAllocation(context, 64, 0, 0)"),
                   {"--as-device", file + ":0:1"});
        QCOMPARE(run.out, "4096 0\n");
        VERIFY_CONTAINS(run.err, "the origin 128 is not a multiple of that device's alignment of 512 bytes");
        VERIFY_CONTAINS(
            run.err,
            "clSVMAlloc returns NULL: that device's CL_DEVICE_SVM_CAPABILITIES does not have any SVM");
    }

    void aBadChoiceIsRefusedBeforeTheProgramRuns() {
        const QString text = scratchPath("list.txt");
        writeFile(text.toStdString(), "Platform 0: one");
        for (const auto& [choice, words] :
             {std::pair<QString, const char*>("tiny", "takes 'modest' or a file"),
              {text, "list.txt: the list of devices is unreadable"},
              {fileWith({}) + ":3:0", "0:1 Customer's"}}) {
            const Recorded run = record({"echo", "ran"}, {"--as-device", choice});
            QVERIFY(run.status != 0 && run.out.isEmpty());
            VERIFY_CONTAINS(run.err, words);
        }
    }

    void aLimitThatTheDriverDoesNotEnforceIsAWarning() {
        const Recorded run = record(
            python("kernel = cl.Program(context, 'kernel void k(local int* tile) {}').build().k\n"
                   "kernel(queue, (1,), (1,), cl.LocalMemory(device.local_mem_size)).wait()\n"
                   "tiled = 'kernel void k() { volatile local int t[5000]; t[get_local_id(0)] = 1; }'\n"
                   "cl.Program(context, tiled).build().k(queue, (1,), (1,)).wait()\n"
                   "kernel(queue, (1,), (1,), cl.LocalMemory(40 << 10)).wait()"),
            {}, onRusticl());
        QCOMPARE(run.status, 0);
        const QString report = runClscope({"report", run.session}).out;
        QCOMPARE(report.count("[unportable]"), 1);
        VERIFY_CONTAINS(
            report,
            "warning: This driver lets clEnqueueNDRangeKernel pass, though kernel 'k' needs 40960 bytes");
    }

    void adviceTellsASmallBufferFromARoundedLaunch() {
        const auto reportFor = [](int global, int inputs) {
            const QString lines =
                "source = 'kernel void k(global const int* in, global int* out) {'\n"
                "source += 'out[get_global_id(0)] = in[get_global_id(0)]; }'\n"
                "new = lambda n: cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(4 * n))\n"
                "a, b = new(%2), new(1000)\n"
                "cl.Program(context, source).build().k(queue, (%1,), (64,), a, b).wait()";
            return runClscope(
                       {"report", record(python(lines.arg(global).arg(inputs)), {"--check-kernels"}).session})
                .out.simplified();
        };
        VERIFY_CONTAINS(reportFor(1024, 1000), "as when the global size is rounded up");
        for (const QString& report : {reportFor(1024, 1024), reportFor(1280, 2000)}) {
            VERIFY_CONTAINS(report, "the buffer is too small and needs room for 1,");
            QVERIFY(!report.contains("if (i < n)"));
        }
    }
};

CLSCOPE_TEST(OtherDeviceTest)
#include "other_device_test.moc"
