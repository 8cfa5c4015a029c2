// A tracing twin runs on PoCL, and its log is read back as the steps of a work-item.
#include "core/api/opencl.h"
#include "core/base/installation.h"
#include "core/judges/trace.h"
#include "core/twin/compiler.h"
#include "core/twin/plan.h"
#include "tests/support/test.h"

#include <QScopeGuard>

using namespace clscope;

class TraceTest : public QObject {
    Q_OBJECT

    static constexpr std::size_t items = 8, group = 4;
    static constexpr const char* source = R"(int twice(int x) {
        return 2 * x;
    }
    kernel void k(global int* a) {
        int i = get_global_id(0), sum = 0;
        for (int k = 0; k < i % 4; k++)
            sum += twice(a[i]);
        barrier(CLK_GLOBAL_MEM_FENCE);
        global int* mine = a;
        mine += i;
        *mine = sum;
    })";

    twin::Twin m_twin;
    twin::Setup m_setup =
        twin::planWholeLog({.items = items, .groupItems = group, .steps = 64}, 1024).value();
    std::vector<twin::Event> m_events{m_setup.events()};
    std::vector<cl_int> m_values{10, 11, 12, 13, 14, 15, 16, 17};

    void launchTwin() {
        cl_platform_id platform = nullptr;
        cl_device_id device = nullptr;
        clGetPlatformIDs(1, &platform, nullptr);
        QCOMPARE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), CL_SUCCESS);
        cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
        const char* text = m_twin.source.c_str();
        cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
        clBuildProgram(program, 0, nullptr, m_twin.options.c_str(), nullptr, nullptr);
        cl_kernel kernel = clCreateKernel(program, "k", nullptr);
        const auto bufferOf = [&](auto& host) {
            return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, std::span(host).size_bytes(), host.data(),
                                  nullptr);
        };
        std::vector<char> zeros(twin::firstReport + sizeof(twin::Report));
        cl_mem values = bufferOf(m_values), state = bufferOf(zeros), log = bufferOf(m_events);
        const auto release = qScopeGuard([&] {
            for (cl_mem buffer : {values, state, log})
                clReleaseMemObject(buffer);
            clReleaseKernel(kernel);
            clReleaseProgram(program);
            clReleaseCommandQueue(queue);
            clReleaseContext(context);
        });

        cl_uint next = 0;
        const auto set = [&]<typename Value>(Value value) {
            QCOMPARE(clSetKernelArg(kernel, next++, sizeof(Value), &value), CL_SUCCESS);
        };
        set(values);
        for (const twin::AddedArgument& added : m_twin.added) {
            switch (added.kind) {
                using enum twin::AddedArgument::Kind;
            case State: set(state); break;
            case Log: set(log); break;
            case Setup: set(m_setup); break;
            case Extent: set(cl_ulong{items * sizeof(cl_int)}); break;
            case Map: set(cl_mem{}); break;
            }
        }
        QCOMPARE(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr),
                 CL_SUCCESS);
        const auto read = [&](cl_mem buffer, auto& host) {
            return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, std::span(host).size_bytes(), host.data(),
                                       0, nullptr, nullptr);
        };
        QCOMPARE(read(values, m_values) | read(log, m_events), CL_SUCCESS);
    }

    /// Each step as "LINE WHAT".
    QString stepsOf(std::uint32_t item) const {
        const std::array arguments{judges::ArgumentMemory{.bytes = items * sizeof(cl_int)}};
        const judges::Evidence evidence{m_twin, arguments};
        QStringList steps;
        for (const judges::Step& step : judges::traceOf(evidence, {m_setup, m_events}, item)) {
            const twin::Site& site = evidence.siteAt(step.place);
            const QString name = QString::fromStdString(m_twin.objects.at(step.object).name),
                          value = QString::number(step.value);
            QString what = "?";
            switch (step.role) {
                using enum judges::Role;
            case Assignment:
                what = name + " = " + (site.bytes == sizeof(cl_int) ? value : "an address");
                break;
            case Access:
                what = QString("%1[%2] %3 %4")
                           .arg(name)
                           .arg(step.offset / sizeof(cl_int))
                           .arg(site.kind == twin::Site::Kind::Read ? "is" : "=", value);
                break;
            case Condition: what = step.value != 0 ? "true" : "false"; break;
            case Call: what = "call"; break;
            case Barrier: what = "barrier"; break;
            default: break;
            }
            steps << QString("%1 %2").arg(site.line.number).arg(what);
        }
        return steps.join(", ");
    }

private slots:
    void initTestCase() {
        const twin::Compiler compiler(installation::compiler());
        m_twin = compiler.rewrite(
            {.units = {compiler.expand({source})}, .kernel = "k", .purpose = twin::Purpose::Trace});
        QCOMPARE(m_twin.problem, "");
        m_setup.serial = 1;
        m_setup.report = twin::firstReport;
        launchTwin();
    }

    void computesWhatTheKernelDoes() {
        QCOMPARE(m_values, (std::vector<cl_int>{0, 22, 48, 78, 0, 30, 64, 102}));
    }

    void givesEachStepWithItsValue() {
        QCOMPARE(stepsOf(0), "5 i = 0, 5 sum = 0, 6 k = 0, 6 false, 8 barrier, "
                             "9 mine = an address, 10 mine = an address, 11 a[0] = 0");
        QCOMPARE(stepsOf(6), "5 i = 6, 5 sum = 0, 6 k = 0, "
                             "6 true, 7 a[6] is 16, 1 call, 7 sum = 32, 6 k = 1, "
                             "6 true, 7 a[6] is 16, 1 call, 7 sum = 64, 6 k = 2, "
                             "6 false, 8 barrier, 9 mine = an address, 10 mine = an address, 11 a[6] = 64");
    }

    void hasNoStepsOfAWorkItemOutsideTheLaunch() { QCOMPARE(stepsOf(items), ""); }
};

CLSCOPE_TEST(TraceTest)
#include "trace_test.moc"
