// given_source SCENE SOURCE [OPTIONS]: launches `kernel(global a, global b, int n)` on 64 work-items, with
// two buffers of 128 zeros and n = 64, and prints the first word of b.
//   plain       nothing else
//   aliased     a and b are one buffer
//   particular  The program watches its children and descriptors, and has lost its folder and standard input.
#include "client.h"

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace {

volatile sig_atomic_t endedChildren = 0;

void becomeParticular() {
    prctl(PR_SET_CHILD_SUBREAPER, 1); // An orphan would become its child.
    std::signal(SIGCHLD, [](int) { endedChildren = endedChildren + 1; });
    std::string folder = "/tmp/given_source-XXXXXX";
    expect(mkdtemp(folder.data()) && chdir(folder.c_str()) == 0 && rmdir(folder.c_str()) == 0);
    close(STDIN_FILENO);
}

} // namespace

int main(int count, char** words) {
    expect(count >= 3);
    const std::string scene = words[1];
    const Client client;
    if (scene == "particular")
        becomeParticular();
    cl_kernel kernel = client.kernel(words[2], count > 3 ? words[3] : "");
    std::array<int, 128> zeros{};
    cl_mem a = client.buffer(sizeof zeros, 0, zeros.data()), b = client.buffer(sizeof zeros, 0, zeros.data());
    client.launch(kernel, 64, scene == "aliased" ? b : a, b, 64);
    std::printf("%d\n", client.read(b, 0));
    // A thread that is writing a cache has the lowest free descriptor for a moment.
    const auto isInputOpen = [] {
        for (int tries = 0; tries < 500; ++tries, usleep(10'000))
            if (fcntl(STDIN_FILENO, F_GETFD) < 0)
                return false;
        return true;
    };
    if (scene == "particular")
        std::printf("%d children ended, %s to wait for, standard input is %s\n", int{endedChildren},
                    waitpid(-1, nullptr, WNOHANG | __WALL) < 0 ? "none" : "one",
                    isInputOpen() ? "open" : "closed");
    check(clReleaseMemObject(a));
    check(clReleaseMemObject(b));
    check(clReleaseKernel(kernel));
}
