#include "ui/trace/trace_options.h"

#include "core/base/error.h"
#include "core/devices/other_device.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QToolButton>

#include "ui/widgets/fields.h"
#include <QFileInfo>
#include <QPushButton>
#include <cmath>

namespace clscope::ui {
namespace {

/// How far "Find mistakes" goes. The first is the default.
struct MistakeDepth {
    const char* text;
    bool checkKernels;
    twin::Groups groups;
};
constexpr std::array mistakeDepths{
    MistakeDepth{"Inside kernels, with races as far as time allows", true, twin::Groups::Sample},
    MistakeDepth{"Inside kernels, with races in every group", true, twin::Groups::All},
    MistakeDepth{"Inside kernels, bounds only", true, twin::Groups::None},
    MistakeDepth{"Around buffers only, which is quickest", false, twin::Groups::Sample},
};

QSpinBox* secondsBox(const QString& zero) {
    auto* box = new QSpinBox;
    box->setRange(0, 24 * 3600);
    box->setSpecialValueText(zero);
    box->setSuffix(" s");
    return box;
}

QLineEdit* fieldWithHint(const QString& hint) {
    auto* field = new QLineEdit;
    field->setPlaceholderText(hint);
    return field;
}

QLabel* explanation(const QString& text) {
    auto* label = new QLabel(text);
    QPalette palette = label->palette();
    palette.setColor(QPalette::WindowText, theme::muted());
    label->setPalette(palette);
    return label;
}

} // namespace

TraceOptions::TraceOptions(QWidget* parent)
    : QWidget(parent), m_profile(new QCheckBox("P&rofile")), m_mistakes(new QCheckBox("Find &mistakes")),
      m_data(new QCheckBox("Look at the &data")), m_device(new QComboBox), m_more(new QToolButton),
      m_environment(new QPlainTextEdit), m_depth(new QComboBox), m_stacks(new QComboBox),
      m_timing(new QComboBox), m_capture(fieldWithHint("KERNEL or KERNEL:NTH")),
      m_budget(fieldWithHint("1G")), m_maxSize(fieldWithHint("No limit")),
      m_startAfter(secondsBox("At once")), m_duration(secondsBox("The whole run")),
      m_timeout(secondsBox("Never")) {
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setHorizontalSpacing(18);
    layout->setVerticalSpacing(8);
    layout->setColumnStretch(1, 1);
    layout->addWidget(
        new QLabel("Every trace shows the timeline, device times, leaks and failed calls. To go further:"), 0,
        0, 1, 2);
    for (const auto& [choice, text] :
         {std::pair{m_profile, "Each kernel line's time and work, and what bounds each kernel"},
          {m_mistakes, "Overruns, races and results used too early, with their lines"},
          {m_data, "What every buffer held after every launch, and the first NaN"}}) {
        const int row = layout->rowCount();
        choice->setAccessibleName(choice->text().remove('&'));
        choice->setAccessibleDescription(text);
        layout->addWidget(choice, row, 0);
        layout->addWidget(explanation(text), row, 1);
        connect(choice, &QCheckBox::toggled, this, &TraceOptions::enableDependents);
        connect(choice, &QCheckBox::toggled, this, &TraceOptions::changed);
    }

    auto* limits = new QLabel("&With the limits of");
    limits->setBuddy(m_device);
    layout->addWidget(limits, layout->rowCount(), 0);
    layout->addLayout(arrangeDevice(), layout->rowCount() - 1, 1);

    m_more->setText("More &options");
    m_more->setAccessibleName("More options");
    m_more->setCheckable(true);
    m_more->setAutoRaise(true);
    m_more->setArrowType(Qt::RightArrow);
    m_more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    layout->addWidget(m_more, layout->rowCount(), 0, 1, 2, Qt::AlignLeft);
    QWidget* others = arrangeOthers();
    layout->addWidget(others, layout->rowCount(), 0, 1, 2);
    others->hide();
    connect(m_more, &QToolButton::toggled, this, [this, others](bool open) {
        m_more->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        others->setVisible(open);
        if (!open)
            emit folded();
    });
    enableDependents();
}

QLayout* TraceOptions::arrangeDevice() {
    m_device->setAccessibleName("Limits of");
    m_device->setToolTip("The program is told that device's limits, and is refused what goes beyond them");
    m_device->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_device->addItem("The real device", QString());
    m_device->addItem("A modest GPU, with small groups and no doubles", qt(devices::modestDevice));
    auto* file = new QPushButton("From a file…");
    file->setAccessibleName("Devices from a file");
    file->setAutoDefault(false);
    file->setToolTip("What “clscope devices --json” printed on another machine");
    connect(file, &QPushButton::clicked, this, [this] {
        if (const QString path = askForDeviceList(this); !path.isEmpty())
            chooseDevice(path);
    });
    connect(m_device, &QComboBox::currentIndexChanged, this, &TraceOptions::changed);

    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(m_device, 1);
    row->addWidget(file);
    return row;
}

void TraceOptions::chooseDevice(const QString& choice) {
    QString chosen = choice;
    if (m_device->findData(choice) < 0) {
        const QString name = QFileInfo(choice).fileName();
        try {
            const devices::Inventory inventory = devices::inventoryIn(choice.toStdString());
            for (const devices::Platform& platform : inventory.platforms)
                for (const devices::Device& device : platform.devices)
                    if (const QString each = choice + ':' + qt(device.id); m_device->findData(each) < 0)
                        m_device->addItem(qt(device.name) + ", from " + name, each);
            chosen += ':' + qt(devices::choose(inventory, "").id);
        } catch (const Error&) {
            m_device->addItem(name,
                              choice); // It names a device already, or the request will say what is wrong.
        }
    }
    m_device->setCurrentIndex(m_device->findData(chosen));
}

QWidget* TraceOptions::arrangeOthers() {
    m_environment->setPlaceholderText("NAME=VALUE, one a line");
    m_environment->setTabChangesFocus(true);
    m_environment->setFixedHeight(3 * fontMetrics().height() + 12);
    for (const MistakeDepth& depth : mistakeDepths)
        m_depth->addItem(depth.text);
    m_stacks->addItems({"None", "Calls that can go wrong", "Every call"});
    m_timing->addItems({"None", "A sample of short kernels", "Every command", "All while that is cheap"});

    auto* others = new QWidget;
    auto* grid = new QGridLayout(others);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(8);
    grid->setColumnStretch(1, 1);
    grid->setColumnStretch(3, 1);
    int place = 0;
    const auto add = [&](const QString& name, QWidget* field, const QString& help, int width = 1) {
        auto* label = new QLabel(name);
        label->setBuddy(field);
        field->setAccessibleName(QString(name).remove('&'));
        field->setToolTip(help);
        grid->addWidget(label, place / 2, place % 2 * 2, Qt::AlignRight);
        grid->addWidget(field, place / 2, place % 2 * 2 + 1, 1, 2 * width - 1);
        place += width;
    };
    add("&Environment", m_environment, "Variables on top of the window's own", 2);
    add("M&istakes", m_depth, "How far “Find mistakes” goes", 2);
    add("Data &budget", m_budget,
        "How much “Look at the data” keeps, such as 500M. Statistics are always kept.");
    add("&Start after", m_startAfter, "Begin keeping calls then. Objects are known from the start.");
    add("Capture &launch", m_capture, "Keep one launch's data, for the lab");
    add("D&uration", m_duration, "Stop keeping calls after this long. The program goes on.");
    add("Stac&ks", m_stacks, "Which calls get a source line");
    add("Si&ze limit", m_maxSize, "Keep the latest part of the run that fits, such as 500M");
    add("De&vice timing", m_timing, "Which commands get device times");
    add("E&nd after", m_timeout, "End the program after this long, and keep the session");

    connect(m_environment, &QPlainTextEdit::textChanged, this, &TraceOptions::changed);
    for (QComboBox* field : {m_depth, m_stacks, m_timing})
        connect(field, &QComboBox::currentIndexChanged, this, &TraceOptions::changed);
    for (QLineEdit* field : {m_capture, m_budget, m_maxSize})
        connect(field, &QLineEdit::textChanged, this, &TraceOptions::changed);
    for (QSpinBox* field : {m_startAfter, m_duration, m_timeout})
        connect(field, &QSpinBox::valueChanged, this, &TraceOptions::changed);
    return others;
}

std::array<TraceOptions::TextField, 3> TraceOptions::textFields() const {
    return {{{"--capture-launch", m_capture}, {"--contents-budget", m_budget}, {"--max-size", m_maxSize}}};
}

std::array<TraceOptions::SecondsField, 3> TraceOptions::secondsFields() const {
    using session::Options;
    return {{{&Options::startAfterSeconds, m_startAfter},
             {&Options::durationSeconds, m_duration},
             {&Options::timeoutSeconds, m_timeout}}};
}

void TraceOptions::enableDependents() {
    m_depth->setEnabled(m_mistakes->isChecked());
    m_budget->setEnabled(m_data->isChecked());
}

void TraceOptions::fill(const TraceRequest& request) {
    const auto depth = std::ranges::find_if(mistakeDepths, [&request](const MistakeDepth& one) {
        return request.checkKernels ? one.groups == request.inspectedGroups
                                    : one.checkKernels != request.sanitize;
    });
    m_replacement = {request.replacedSource, request.newSource};
    chooseDevice(qt(request.asDevice));
    m_profile->setChecked(request.profileKernels);
    m_mistakes->setChecked(request.sanitize || request.checkKernels);
    m_data->setChecked(request.contents);
    m_environment->setPlainText(request.environment.join('\n'));
    m_depth->setCurrentIndex(static_cast<int>(depth - mistakeDepths.begin()));
    m_stacks->setCurrentIndex(static_cast<int>(request.stacks));
    m_timing->setCurrentIndex(static_cast<int>(request.deviceTiming));
    for (const auto& [flag, field] : textFields())
        field->setText(qt(session::optionWithFlag(flag).textIn(request)));
    for (const auto& [seconds, field] : secondsFields())
        field->setValue(static_cast<int>(std::ceil(request.*seconds)));

    TraceRequest plain;
    plain.command = request.command;
    plain.checkKernels = m_mistakes->isChecked();
    plain.profileKernels = request.profileKernels;
    plain.contents = request.contents;
    plain.asDevice = request.asDevice;
    m_more->setChecked(!request.environment.isEmpty() ||
                       request.recordArguments() != plain.recordArguments());
}

TraceRequest TraceOptions::request() const {
    const MistakeDepth& depth = mistakeDepths.at(m_depth->currentIndex());
    TraceRequest request;
    std::tie(request.replacedSource, request.newSource) = m_replacement;
    request.sanitize = m_mistakes->isChecked();
    request.checkKernels = request.sanitize && depth.checkKernels;
    request.profileKernels = m_profile->isChecked();
    request.contents = m_data->isChecked();
    request.asDevice = m_device->currentData().toString().toStdString();
    request.stacks = static_cast<session::Stacks>(m_stacks->currentIndex());
    request.deviceTiming = static_cast<session::DeviceTiming>(m_timing->currentIndex());
    request.inspectedGroups = depth.groups;
    for (const auto& [flag, field] : textFields())
        if (field->isEnabled())
            request.take(session::optionWithFlag(flag), field->text());
    for (const auto& [seconds, field] : secondsFields())
        request.*seconds = field->value();
    for (const QString& line : m_environment->toPlainText().split('\n'))
        if (!line.trimmed().isEmpty())
            request.environment << line.trimmed();
    return request;
}

} // namespace clscope::ui
