#include "ui/views/start/devices_view.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/devices/other_device.h"
#include "ui/state/detected_devices.h"
#include "ui/state/text.h"
#include "ui/state/workspace.h"

#include "ui/widgets/fields.h"
#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

namespace clscope::ui {
namespace {

void embolden(QTreeWidgetItem* item) {
    QFont font = item->font(0);
    font.setBold(true);
    item->setFont(0, font);
}

/// A row for each extension reads and searches better than one endless line.
std::vector<devices::Property> withExtensionRows(const std::vector<devices::Property>& properties) {
    std::vector<devices::Property> rows;
    for (const devices::Property& property : properties) {
        if (property.label != "Extensions") {
            rows.push_back(property);
            continue;
        }
        for (const QString& name : qt(property.text).split(' '))
            rows.push_back({"Extensions", name.toStdString(), property.query});
    }
    return rows;
}

} // namespace

DevicesView::DevicesView(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_devices(new QTreeWidget), m_title(new QLabel("Looking for devices…")),
      m_note(new QLabel), m_search(new QLineEdit), m_properties(new QTreeWidget) {
    m_devices->setObjectName("devices");
    m_devices->setHeaderHidden(true);
    m_devices->setRootIsDecorated(false);
    m_devices->setItemsExpandable(false);
    m_properties->setObjectName("properties");
    m_properties->setHeaderLabels({"Property", "Value", "Query"});
    m_properties->setAlternatingRowColors(true);
    m_properties->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_properties->setColumnWidth(0, 280);
    m_properties->setColumnWidth(1, 320);
    m_search->setPlaceholderText("Search properties, values and CL_ names");
    m_search->setClearButtonEnabled(true);

    QFont heading = font();
    heading.setPointSizeF(heading.pointSizeF() * 1.3);
    heading.setBold(true);
    m_title->setFont(heading);
    for (QLabel* label : {m_title, m_note}) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }

    auto* copy = new QAction("Copy", m_properties);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    m_properties->addAction(copy);
    m_properties->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* details = new QWidget;
    auto* column = new QVBoxLayout(details);
    column->setContentsMargins(6, 0, 0, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_note, m_search, m_properties})
        column->addWidget(part);
    auto* splitter = new QSplitter;
    auto* choices = new QWidget;
    auto* left = new QVBoxLayout(choices);
    left->setContentsMargins({});
    left->addWidget(m_devices, 1);
    left->addWidget(arrangeButtons(workspace));
    splitter->addWidget(choices);
    splitter->addWidget(details);
    splitter->setSizes({260, 900});
    splitter->setStretchFactor(1, 1);
    (new QVBoxLayout(this))->addWidget(splitter);

    connect(copy, &QAction::triggered, this, &DevicesView::copyProperties);
    connect(m_devices, &QTreeWidget::currentItemChanged, this, &DevicesView::showChosen);
    connect(m_search, &QLineEdit::textChanged, this, &DevicesView::showChosen);
    whenDevicesDetected(this, [this](const devices::Inventory& inventory) { list(inventory); });
}

QWidget* DevicesView::arrangeButtons(Workspace& workspace) {
    auto* buttons = new QWidget;
    auto* column = new QVBoxLayout(buttons);
    column->setContentsMargins(0, 6, 0, 0);
    auto* words = new QLabel("Will it run elsewhere? Trace it with the limits of another device.");
    words->setWordWrap(true);
    column->addWidget(words);
    const auto add = [&](const QString& text, const QString& help, auto action) {
        auto* button = new QPushButton(text);
        button->setToolTip(help);
        connect(button, &QPushButton::clicked, this, action);
        column->addWidget(button);
    };
    add("Trace as a modest GPU…", "Groups of 256, 32 KiB of local memory, buffers of 256 MiB and no doubles",
        [&workspace] { emit workspace.traceAsDeviceRequested(qt(devices::modestDevice)); });
    add("Trace as a device from a file…",
        "A list that was saved here, or by “clscope devices --json”, on another machine", [this, &workspace] {
            if (const QString file = askForDeviceList(this); !file.isEmpty())
                emit workspace.traceAsDeviceRequested(file);
        });
    add("Save these devices…", "For someone who wants to trace with their limits", [this, &workspace] {
        const QString file =
            QFileDialog::getSaveFileName(this, "Save these devices", "devices.json", "JSON (*.json)");
        try {
            if (!file.isEmpty())
                writeFile(file.toStdString(), devices::toJson(m_inventory) + '\n');
        } catch (const Error& error) {
            emit workspace.notice(findings::Severity::Error, sentence(error.what()));
        }
    });
    return buttons;
}

void DevicesView::list(const devices::Inventory& inventory) {
    m_inventory = inventory;
    m_title->setText("No devices");
    m_note->setText(qt(inventory.advice));
    for (const devices::Platform& platform : inventory.platforms) {
        auto* heading = new QTreeWidgetItem(
            m_devices, {qt(platform.name) + (platform.devices.empty() ? " (no device)" : "")});
        embolden(heading);
        heading->setExpanded(true);
        for (const devices::Device& device : platform.devices) {
            auto* item = new QTreeWidgetItem(heading, {qt(device.name)});
            item->setToolTip(0, plainTooltip(qt(device.name)));
            if (!m_devices->currentItem())
                m_devices->setCurrentItem(item);
        }
    }
    if (!m_devices->currentItem())
        m_devices->setCurrentItem(m_devices->topLevelItem(0));
}

void DevicesView::showChosen() {
    const QModelIndex chosen = m_devices->currentIndex();
    if (!chosen.isValid())
        return;
    const bool isDevice = chosen.parent().isValid();
    const devices::Platform& platform =
        m_inventory.platforms[isDevice ? chosen.parent().row() : chosen.row()];
    const devices::Device* device = isDevice ? &platform.devices[chosen.row()] : nullptr;
    m_title->setText(qt(device ? device->name : platform.name));
    m_note->setText(qt(device ? device->summary + "  ·  --device " + device->id : platform.advice));

    m_properties->clear();
    QTreeWidgetItem* group = nullptr;
    for (const devices::Property& property :
         withExtensionRows(device ? device->properties : platform.properties)) {
        const QStringList cells{qt(property.label), qt(property.text), qt(property.query)};
        if (!(cells.join('\n') + '\n' + qt(property.group))
                 .contains(m_search->text().trimmed(), Qt::CaseInsensitive))
            continue;
        if (!group || group->text(0) != qt(property.group)) {
            group = new QTreeWidgetItem(m_properties, {qt(property.group)});
            embolden(group);
            group->setExpanded(true);
        }
        (new QTreeWidgetItem(group, cells))->setToolTip(1, plainTooltip(cells[1]));
    }
    if (!group)
        (new QTreeWidgetItem(m_properties, {"No property matches the search."}))->setFlags(Qt::NoItemFlags);
}

void DevicesView::copyProperties() const {
    QString text;
    for (QTreeWidgetItemIterator item(m_properties, QTreeWidgetItemIterator::Selected); *item; ++item)
        text += ((*item)->text(0) + '\t' + (*item)->text(1)).trimmed() + '\n';
    QApplication::clipboard()->setText(text);
}

} // namespace clscope::ui
