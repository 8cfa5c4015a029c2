#include "ui/views/start/start_view.h"

#include "core/base/installation.h"
#include "core/lab/examples.h"
#include "ui/state/detected_devices.h"
#include "ui/state/page.h"
#include "ui/state/recent_files.h"
#include "ui/state/text.h"
#include "ui/views/start/choice.h"
#include "ui/widgets/panels.h"

#include <QBoxLayout>
#include <QDir>

namespace clscope::ui {

namespace {

void empty(Card& card) {
    while (const std::unique_ptr<QLayoutItem> item{card.contents().takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
}

void addNote(Card& card, const QString& text) {
    auto* note = new Caption(text, Caption::Style::Muted);
    note->setWordWrap(true);
    card.contents().addWidget(note);
}

QLayout* masthead() {
    constexpr int logoSize = 56;
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/clscope.svg").pixmap(logoSize));
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(new Caption("clscope", Caption::Style::Title));
    words->addWidget(new Caption("See what an OpenCL program does, what it costs, and what it gets wrong.",
                                 Caption::Style::Muted));
    words->setAlignment(Qt::AlignVCenter);
    auto* row = new QHBoxLayout;
    row->setContentsMargins({});
    row->addWidget(logo);
    row->addLayout(words, 1);
    return row;
}

} // namespace

StartView::StartView(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_recent(new Card("Recent")), m_devices(new Card("Devices")) {
    auto* side = new QVBoxLayout;
    side->addWidget(makePrograms());
    side->addWidget(m_recent, 1);
    side->addWidget(m_devices);
    auto* lists = new QHBoxLayout;
    lists->addLayout(side, 1);
    lists->addWidget(makeExamples(), 1);
    lists->setSpacing(12);

    QBoxLayout& page = fillWithPage(*this, 1120);
    page.addLayout(masthead());
    page.addLayout(makeTiles());
    page.addLayout(lists);
    page.addStretch();

    addNote(*m_devices, "Looking…");
    whenDevicesDetected(this, [this](const devices::Inventory& inventory) { listDevices(inventory); });
}

QLayout* StartView::makeTiles() {
    auto* tiles = new QHBoxLayout;
    const auto add = [&](const char* iconName, const QString& title, const QString& note, auto chosen) {
        auto* tile = new Choice(Choice::Size::Tile, iconName, title, note);
        connect(tile, &Choice::clicked, this, chosen);
        tiles->addWidget(tile, 1);
    };
    add("trace", "Trace a program", "C, C++, Python or Java: watch it live, without changing it.",
        &StartView::traceChosen);
    add("lab", "Open the lab", "Run and measure a kernel on your own data, with no host code.",
        [this] { m_workspace.navigation().showPage(Page::Lab); });
    add("open", "Open a session", "One that you saved here, or recorded on a machine with no display.",
        &StartView::openChosen);
    return tiles;
}

Card* StartView::makePrograms() {
    struct Program {
        const char *file, *iconName, *title, *note;
        bool checkKernels = false;
        bool contents = false;
    };
    constexpr std::array programs{
        Program{"leak", "memory", "A leak", "A buffer is made for every frame, and never released."},
        Program{"race", "kernels", "A race in a kernel", "A sum in local memory that lacks a barrier.", true},
        Program{"nan", "data", "A result of NaN", "A simulation blows up somewhere in 400 launches.", false,
                true},
        Program{"seams", "debugger", "A wrong picture", "A blur leaves seams, and no rule can know why.",
                false, true},
        Program{"slow_loop", "timeline", "A slow loop", "A quick kernel, and a device that is mostly idle."},
    };
    auto* card = new Card("Trace an example program");
    const QDir folder(qt(installation::examplePrograms().string()));
    for (const Program& program : programs) {
        if (!folder.exists(program.file))
            continue;
        auto* row = new Choice(Choice::Size::Row, program.iconName, program.title, program.note);
        TraceRequest request{{}, {folder.filePath(program.file)}, folder.path()};
        request.checkKernels = program.checkKernels;
        request.contents = program.contents;
        connect(row, &Choice::clicked, this, [this, request] { emit programChosen(request); });
        card->contents().addWidget(row);
    }
    if (card->contents().isEmpty())
        addNote(*card, "The example programs are not installed.");
    return card;
}

Card* StartView::makeExamples() {
    auto* card = new Card("Try a kernel in the lab");

    const std::vector<lab::Example> examples = lab::examples();
    for (const lab::Example& example : examples) {
        auto* row = new Choice(Choice::Size::Row, example.lesson ? "example" : "kernels", qt(example.title),
                               qt(example.description));
        connect(row, &Choice::clicked, this,
                [this, path = qt(example.path.string())] { emit exampleChosen(path); });
        card->contents().addWidget(row);
    }
    if (examples.empty())
        addNote(*card, "The examples are not installed.");
    return card;
}

void StartView::showEvent(QShowEvent*) {
    listRecentFiles();
}

void StartView::listRecentFiles() {
    constexpr int shown = 4;
    empty(*m_recent);
    const QStringList files = recentFiles().mid(0, shown);
    for (const QString& file : files) {
        const QFileInfo info(file);
        const QString folder = info.path().startsWith(QDir::homePath())
                                   ? '~' + info.path().mid(QDir::homePath().size())
                                   : info.path();
        auto* row = new Choice(Choice::Size::Row, info.suffix() == "clscope" ? "timeline" : "lab",
                               info.fileName(), folder);
        connect(row, &Choice::clicked, this, [this, file] { emit fileChosen(file); });
        m_recent->contents().addWidget(row);
    }
    if (files.isEmpty())
        addNote(*m_recent, "Sessions and experiments that you open or save are listed here. You can also "
                           "drop one on this window.");
}

void StartView::listDevices(const devices::Inventory& inventory) {
    empty(*m_devices);
    const auto add = [this](const std::string& title, const std::string& note) {
        auto* row = new Choice(Choice::Size::Row, "devices", qt(title), qt(note));
        connect(row, &Choice::clicked, this, [this] { m_workspace.navigation().showPage(Page::Devices); });
        m_devices->contents().addWidget(row);
    };
    for (const devices::Platform& platform : inventory.platforms) {
        for (const devices::Device& device : platform.devices)
            add(device.name, device.summary);
        if (platform.devices.empty())
            add(platform.name, "No device. See what to do.");
    }
    if (inventory.platforms.empty())
        addNote(*m_devices, qt(inventory.advice));
}

} // namespace clscope::ui
