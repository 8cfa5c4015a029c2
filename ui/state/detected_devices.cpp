#include "ui/state/detected_devices.h"

#include "core/base/error.h"
#include "core/base/installation.h"

#include <QCoreApplication>
#include <QPointer>
#include <QProcess>
#include <QTimer>

#include <optional>

namespace clscope::ui {
namespace {

constexpr int patienceMilliseconds = 30'000;

class Detection : public QObject {
public:
    using Receiver = std::function<void(const devices::Inventory&)>;

    Detection() : QObject(QCoreApplication::instance()) {
        connect(&m_process, &QProcess::finished, this, &Detection::finish);
        connect(&m_process, &QProcess::errorOccurred, this, &Detection::finish);
        QTimer::singleShot(patienceMilliseconds, &m_process, &QProcess::kill);
        m_process.start(installation::commandLine().c_str(), {"devices", "--json"});
    }

    ~Detection() override {
        m_process.disconnect();
        m_process.kill();
        m_process.waitForFinished();
    }

    void tell(QObject* context, Receiver receive) {
        if (m_inventory)
            receive(*m_inventory);
        else
            m_waiting.emplace_back(context, std::move(receive));
    }

private:
    void finish() {
        if (m_inventory)
            return;
        try {
            m_inventory = devices::fromJson(m_process.readAllStandardOutput().toStdString());
        } catch (const Error&) {
            m_inventory = {.advice =
                               "The devices could not be listed: a driver crashed or hung as it loaded. "
                               "Run 'clscope devices' in a terminal to see the cause, and set "
                               "OCL_ICD_VENDORS to one file of /etc/OpenCL/vendors to try drivers singly."};
        }
        for (const auto& [context, receive] : std::exchange(m_waiting, {}))
            if (context)
                receive(*m_inventory);
    }

    std::optional<devices::Inventory> m_inventory;
    std::vector<std::pair<QPointer<QObject>, Receiver>> m_waiting;
    QProcess m_process;
};

} // namespace

void whenDevicesDetected(QObject* context, std::function<void(const devices::Inventory&)> receive) {
    static QPointer<Detection> detection;
    if (!detection)
        detection = new Detection;
    detection->tell(context, std::move(receive));
}

} // namespace clscope::ui
