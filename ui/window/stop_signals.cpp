#include "ui/window/stop_signals.h"

#include "ui/state/sessions.h"

#include <QCoreApplication>
#include <QSocketNotifier>

#include <sys/eventfd.h>

#include <atomic>
#include <csignal>

namespace clscope::ui {

namespace {

std::atomic<int> doorbell;
std::atomic<int> received;

void onSignal(int signal) {
    received = signal;
    eventfd_write(doorbell, 1);
}

} // namespace

void quitOnSignals(Sessions& sessions) {
    doorbell = eventfd(0, EFD_CLOEXEC);
    if (doorbell < 0)
        return;
    auto* notifier = new QSocketNotifier(doorbell, QSocketNotifier::Read, qApp);
    QObject::connect(notifier, &QSocketNotifier::activated, &sessions, [notifier, &sessions] {
        notifier->setEnabled(false);
        sessions.keepUnsavedTraces();
        QCoreApplication::exit();
    });

    struct sigaction action{};
    action.sa_handler = onSignal;
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
        struct sigaction previous{};
        sigaction(signal, nullptr, &previous);
        // A signal that is already ignored, as SIGHUP is under nohup, stays ignored.
        if (previous.sa_handler != SIG_IGN)
            sigaction(signal, &action, nullptr);
    }
}

void passOnSignal() {
    if (received != 0)
        std::raise(received);
}

} // namespace clscope::ui
