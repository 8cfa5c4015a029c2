#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/words.h"
#include "ui/state/detected_devices.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/widgets/flat_style.h"
#include "ui/window/main_window.h"
#include "ui/window/pages.h"
#include "ui/window/stop_signals.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QLoggingCategory>
#include <QTemporaryDir>
#include <QTimer>

namespace {
using namespace clscope;

constexpr int wrongUsage = 2;

struct Options {
    QStringList files;
    std::optional<ui::Page> page;
    QString screenshot;
};

/// Qt can name only files whose names are UTF-8. Any other file among the arguments is reached through a
/// link.
QString reachablePath(const QString& path, std::span<char*> arguments) {
    for (const char* argument : arguments) {
        std::error_code problem;
        if (QString::fromUtf8(argument) != path || path.toUtf8() == argument ||
            !std::filesystem::exists(argument, problem))
            continue;
        static const QTemporaryDir links;
        QString link = links.filePath(QFileInfo(path).fileName());
        std::filesystem::create_symlink(std::filesystem::absolute(argument), link.toStdString());
        return link;
    }
    return path;
}

/// Needs no display, so that --help and mistakes are answered anywhere.
Options parseOptions(int& argc, char** argv) {
    const QCoreApplication application(argc, argv);
    QStringList views;
    for (const ui::PageInfo& info : ui::allPages())
        views << info.name;
    QCommandLineParser parser;
    parser.setApplicationDescription("Inspect and profile OpenCL programs in a window.");
    parser.addPositionalArgument("FILE", "Sessions, or an experiment or a kernel for the lab.", "[FILE...]");
    parser.addOptions(
        {{"view", "The view to begin with: " + views.join(", ") + '.', "NAME"},
         {"screenshot", "Draw the loaded window to a PNG file and exit. Needs no display.", "OUT.png"},
         {{"h", "help"}, "Show this help."},
         {"version", "Show the version."}});
    if (!parser.parse(QCoreApplication::arguments()))
        throw Error(parser.errorText().toStdString());
    if (parser.isSet("help"))
        parser.showHelp();
    if (parser.isSet("version"))
        parser.showVersion();

    Options options{.screenshot = parser.value("screenshot")};
    for (const QString& file : parser.positionalArguments()) {
        options.files << reachablePath(file, {argv, argv + argc});
        if (!QFileInfo(options.files.back()).isFile())
            throw Error("there is no file " + file.toStdString());
    }
    if (parser.isSet("view")) {
        const qsizetype index = views.indexOf(parser.value("view").toLower());
        if (index < 0)
            throw Error(("there is no view '" + parser.value("view") + "'; choose one of " + views.join(", "))
                            .toStdString());
        options.page = ui::allPages()[index].page;
    }
    return options;
}

void takeScreenshot(ui::MainWindow& window, ui::Workspace& workspace, const QString& path) {
    // Views finish in stages, so the window must be found at rest several times running.
    constexpr int calmPolls = 5;
    constexpr int pollMilliseconds = 30;
    QEventLoop loop;
    QString failure;
    bool devicesKnown = false;
    ui::whenDevicesDetected(&loop, [&](const auto&) { devicesKnown = true; });
    QObject::connect(&workspace, &ui::Workspace::notice, &loop,
                     [&](findings::Severity severity, const QString& text) {
                         failure = severity == findings::Severity::Error ? text : failure;
                     });
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &loop, [&, calm = 0]() mutable {
        const bool waiting =
            window.isBusy() || (!devicesKnown && !ui::infoOf(workspace.navigation().page()).needsSession);
        calm = waiting ? 0 : calm + 1;
        if (calm == calmPolls)
            loop.quit();
    });
    poll.start(pollMilliseconds);
    loop.exec();
    if (!failure.isEmpty())
        throw Error(failure.toStdString());

    DraftFile draft(path.toStdString());
    if (!window.grab().save(ui::qt(draft.path().string()), "PNG"))
        throw Error("cannot write " + path.toStdString());
    draft.commit();
}

int run(int argc, char** argv) {
    QCoreApplication::setOrganizationName("clscope");
    QCoreApplication::setApplicationName("clscope");
    QCoreApplication::setApplicationVersion(ui::qt(installation::version()));
    const Options options = parseOptions(argc, argv);
    // Qt warns of each thing that a window cannot do without a display.
    if (!options.screenshot.isEmpty())
        QLoggingCategory::setFilterRules("default.warning=false");
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) {
        if (!options.screenshot.isEmpty())
            qputenv("QT_QPA_PLATFORM", "offscreen");
        else if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
            throw Error("there is no display; use clscope record here, and open the session on a desktop");
    }

    const QApplication application(argc, argv);
    QApplication::setStyle(new ui::FlatStyle);
    QApplication::setDesktopFileName("clscope");
    ui::Workspace workspace;
    ui::MainWindow window(workspace);
    if (!options.files.isEmpty())
        window.openFiles(options.files, options.page.value_or(ui::Page::Summary));
    else if (options.page && !ui::infoOf(*options.page).needsSession)
        workspace.navigation().startAt(*options.page);
    window.show();
    if (options.screenshot.isEmpty()) {
        ui::quitOnSignals(workspace.sessions());
        return QApplication::exec();
    }
    takeScreenshot(window, workspace, options.screenshot);
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        const int status = run(argc, argv);
        ui::passOnSignal();
        return status;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "clscope-gui: %s\n", printable(error.what()).c_str());
        return wrongUsage;
    }
}
