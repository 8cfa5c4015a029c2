// clscope-builder makes a binary that another process can load. Any driver will do to show that.
#include "core/api/opencl.h"
#include "core/base/installation.h"
#include "core/base/wire.h"
#include "core/twin/builder.h"
#include "core/twin/unseen_process.h"
#include "tests/support/test.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

using namespace clscope;

class BuilderTest : public QObject {
    Q_OBJECT

    cl_device_id m_device = nullptr;
    twin::BuildRequest m_request{.source = "kernel void k(global int* a) { *a = VALUE; }",
                                 .options = "-DVALUE=1"};

    static std::string answerTo(twin::BuildRequest request) {
        std::string question;
        wire::put(question, request);
        const auto program = installation::compiler().replace_filename("clscope-builder");
        std::vector<std::string> environment;
        for (char** variable = environ; *variable; ++variable)
            environment.emplace_back(*variable);
        return twin::runUnseen(program, "-", question, std::chrono::minutes(1), environment).output;
    }

private slots:
    void initTestCase() {
        cl_platform_id platform = nullptr;
        clGetPlatformIDs(1, &platform, nullptr);
        QCOMPARE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &m_device, nullptr), CL_SUCCESS);
        std::array<char, 256> name{};
        clGetDeviceInfo(m_device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
        Dl_info library{};
        dladdr(reinterpret_cast<void*>((*reinterpret_cast<cl_icd_dispatch**>(m_device))->clGetDeviceInfo),
               &library);
        m_request.driver = library.dli_fname;
        m_request.deviceName = name.data();
    }

    void buildsWhatTheDriverLoads() {
        const std::string answer = answerTo(m_request);
        QVERIFY(!answer.empty());
        std::string_view rest = answer;
        const auto binary = wire::take<std::string>(rest);
        const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
        const std::size_t size = binary.size();
        cl_context context = clCreateContext(nullptr, 1, &m_device, nullptr, nullptr, nullptr);
        cl_program program =
            clCreateProgramWithBinary(context, 1, &m_device, &size, &bytes, nullptr, nullptr);
        QCOMPARE(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
        cl_kernel kernel = clCreateKernel(program, "k", nullptr);
        QVERIFY(kernel);
        clReleaseKernel(kernel);
        clReleaseProgram(program);
        clReleaseContext(context);
    }

    void givesNothingForAFailedBuildOrAnotherDevice() {
        twin::BuildRequest failing = m_request, elsewhere = m_request;
        failing.options.clear();
        elsewhere.deviceName += " 2";
        QCOMPARE(answerTo(failing), "");
        QCOMPARE(answerTo(elsewhere), "");
    }
};

CLSCOPE_TEST(BuilderTest)
#include "builder_test.moc"
