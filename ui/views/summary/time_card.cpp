#include "ui/views/summary/time_card.h"

#include "core/model/describe.h"
#include "core/model/sites.h"
#include "core/query/bottleneck.h"
#include "ui/charts/iteration_chart.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/summary/bar_list.h"
#include "ui/widgets/links.h"
#include "ui/widgets/rich_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPainter>
#include <QPainterPath>

namespace clscope::ui {
using query::TimeUse;

/// One bar, divided among parts that add up to a whole.
class ShareBar : public QWidget {
public:
    struct Part {
        double share = 0;
        QColor color;
        QString label;
    };

    ShareBar() { setFixedHeight(fontMetrics().height() + 10); }

    void setParts(std::vector<Part> parts) {
        m_parts = std::move(parts);
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        QPainterPath outline;
        outline.addRoundedRect(rect(), 4, 4);
        painter.setClipPath(outline);
        painter.fillRect(rect(), theme::tint(theme::muted(), 0.13));
        double left = 0;
        for (const Part& part : m_parts) {
            const QRectF area(left, 0, part.share * width(), height());
            left = area.right();
            painter.fillRect(area.adjusted(0, 0, area.width() > 3 ? -1 : 0, 0), part.color);
            painter.setPen(theme::textOn(part.color));
            if (fontMetrics().horizontalAdvance(part.label) + 10 < area.width())
                painter.drawText(area, Qt::AlignCenter, part.label);
        }
    }

private:
    std::vector<Part> m_parts;
};

namespace {

QColor colorOfUse(TimeUse use) {
    switch (use) {
    case TimeUse::Kernels: return theme::colorOf(api::CommandKind::Kernel);
    case TimeUse::Transfers: return theme::colorOf(api::CommandKind::Write);
    case TimeUse::HostCode: return theme::colorOf(api::Role::Change);
    case TimeUse::Build: return theme::colorOf(api::Role::Build);
    case TimeUse::Wait: return theme::colorOf(api::Role::Wait);
    case TimeUse::LaunchLatency: return theme::colorOf(api::ObjectKind::Event);
    case TimeUse::FirstLaunch: return theme::colorOf(api::CommandKind::Read);
    case TimeUse::Dependency: return theme::colorOf(api::CommandKind::Copy);
    case TimeUse::Calls: return theme::colorOf(api::Role::Query);
    case TimeUse::Unfinished: return theme::colorOf(findings::Severity::Error);
    case TimeUse::Tracing: return theme::tint(theme::muted(), 0.5);
    case TimeUse::FilteredOut: break;
    }
    return theme::tint(theme::muted(), 0.25);
}

QString linkOfUse(const query::DeviceTime& time, TimeUse use) {
    if (use == TimeUse::Kernels || use == TimeUse::Transfers)
        return linkTo(use == TimeUse::Kernels ? Page::Kernels : Page::Transfers);
    const auto site = std::ranges::find(time.sites, use, &query::IdleSite::cause);
    return site == time.sites.end() ? QString() : linkTo(site->call ? site->call : site->after);
}

QString callAndLine(const model::Model& model, model::CallId call) {
    const model::Frame* site = siteOf(model, call);
    const QString name = qt(model[call].signature().name).remove("clEnqueue");
    return html::anchor(linkTo(call), html::text(name)) +
           (site ? "&nbsp;" + html::anchor(linkToSite(model, call),
                                           html::span("muted", html::text(model::placeOf(*site))))
                 : "");
}

QString placeOfIdleTime(const model::Model& model, const query::IdleSite& site) {
    if (site.cause != TimeUse::HostCode || (site.call && site.call == site.after))
        return callAndLine(model, site.call);
    if (site.after && site.call)
        return callAndLine(model, site.after) + " → " + callAndLine(model, site.call);
    if (site.after)
        return "after " + callAndLine(model, site.after);
    return site.call ? "before " + callAndLine(model, site.call) : QString();
}

} // namespace

TimeCard::TimeCard(Workspace& workspace)
    : Card({}), m_workspace(workspace), m_deviceName(new Caption({}, Caption::Style::Muted)),
      m_span(new QComboBox), m_devices(new QComboBox),
      m_sentence(new RichText(workspace, RichText::Height::Fits)), m_bar(new ShareBar),
      m_parts(new BarList(workspace)), m_sites(new RichText(workspace, RichText::Height::Fits)),
      m_iterations(new IterationChart), m_startUp(new RichText(workspace, RichText::Height::Fits)) {
    m_span->setAccessibleName("Span");
    m_span->addItems({"Average iteration", "Start to end"});
    m_startUp->setAccessibleName("Start-up");
    m_iterations->setFixedHeight(8 * fontMetrics().height());
    m_parts->setAccessibleName("Where the time went");
    m_sentence->setAccessibleName("Bottleneck");
    m_sites->setAccessibleName("Idle time");
    m_devices->setAccessibleName("Device");
    m_deviceName->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_deviceName->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (const QComboBox* choice : {m_span, m_devices})
        connect(choice, &QComboBox::activated, this, &TimeCard::showDevice);
    connect(m_iterations, &Chart::clicked, this, &TimeCard::goToIteration);

    auto* head = new QHBoxLayout;
    head->setSpacing(12);
    head->addWidget(new Caption("Where the time went", Caption::Style::Heading));
    head->addWidget(m_deviceName, 1);
    head->addWidget(m_devices);
    head->addWidget(m_span);
    auto* details = new QHBoxLayout;
    details->setSpacing(28);
    details->addWidget(m_parts, 2, Qt::AlignTop);
    details->addWidget(m_sites, 3, Qt::AlignTop);
    contents().setSpacing(8);
    contents().addLayout(head);
    contents().addWidget(m_sentence);
    contents().addWidget(m_bar);
    contents().addLayout(details);
    contents().addWidget(m_iterations);
    contents().addWidget(m_startUp);
}

void TimeCard::present(const query::Overview* overview) {
    m_overview = overview;
    const int count = overview ? static_cast<int>(overview->devices.size()) : 0;
    while (m_devices->count() > count)
        m_devices->removeItem(m_devices->count() - 1);
    for (int index = 0; index < count; ++index) {
        if (index == m_devices->count())
            m_devices->addItem({});
        const model::Model& model = m_workspace.model();
        const model::ObjectId device = overview->devices[index].device;
        const bool several = device && model.processes.size() > 1;
        m_devices->setItemText(
            index, qt(nameOf(model, device)).left(50) +
                       (several ? QString(", process %1").arg(model[model.processOf(device)].systemId) : ""));
    }
    m_devices->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_devices->setVisible(count > 1);
    m_iterations->showLoop(overview ? overview->loops.lead() : nullptr);
    showDevice();
}

void TimeCard::goToIteration() {
    const std::optional<std::size_t> index = m_iterations->iterationPointedAt();
    if (!index)
        return;
    const query::Iteration iteration = m_overview->loops.lead()->iterations[*index];
    Navigation& navigation = m_workspace.navigation();
    navigation.inOneStep([&] {
        navigation.setRange({iteration.from, iteration.to});
        navigation.select(m_workspace.model()[iteration.first].call);
        navigation.showPage(Page::Timeline);
    });
}

void TimeCard::showDevice() {
    const model::Model& model = m_workspace.model();
    const auto device = static_cast<std::size_t>(m_devices->currentIndex());
    const query::Loop* loop = m_overview ? m_overview->loops.lead() : nullptr;
    const bool ofIteration = loop && m_span->currentIndex() == 0;
    query::DeviceTime time;
    std::string sentence;
    if (m_overview) {
        time = ofIteration ? meanIteration(*m_overview, device) : m_overview->devices[device];
        time.estimated |= m_overview->sampled;
        sentence =
            (ofIteration ? query::describeBottleneck : query::describeWholeTime)(model, *m_overview, device);
    }
    m_span->setVisible(loop != nullptr);
    m_iterations->setVisible(ofIteration);
    m_startUp->setVisible(ofIteration);
    if (ofIteration) {
        const std::string unevenness = describeUnevenness(model, *loop);
        m_startUp->setContent((unevenness.empty() ? "" : html::text(unevenness) + "<br>") +
                              html::span("muted", html::text(describeStartUp(model, *m_overview, device))));
    }
    m_deviceName->setText(time.device && m_devices->count() == 1 ? qt("on " + deviceNameOf(model, time))
                                                                 : QString());
    m_sentence->setContent(
        sentence.empty()
            ? html::span("muted", m_overview ? "There is no call here to account for." : "Adding up…")
            : html::text(sentence).replace(
                  html::text(query::profileAdvice),
                  ' ' + html::anchor(linkTo(Page::Profile), "See which lines take that time") + '.'));
    for (QWidget* part : std::initializer_list<QWidget*>{m_bar, m_parts, m_sites})
        part->setVisible(!sentence.empty());
    if (sentence.empty())
        return;
    showParts(time);
    showSites(time);
}

void TimeCard::showParts(const query::DeviceTime& time) {
    const Nanoseconds whole = time.total();
    std::vector<ShareBar::Part> parts;
    std::vector<BarList::Item> items;
    const QString about = time.estimated ? "≈ " : "";
    Nanoseconds rest = 0;
    QStringList inRest;
    for (std::size_t index = 0; index < query::timeUseCount; ++index) {
        const auto use = static_cast<TimeUse>(index);
        if (time[use] == 0)
            continue;
        const QString title = qt(titleOf(use, time.timed));
        const double share = static_cast<double>(time[use]) / static_cast<double>(whole);
        parts.push_back({share, colorOfUse(use), title + ' ' + qt(query::formatShare(time[use], whole))});
        if (share < 0.01 && use != TimeUse::Kernels) {
            rest += time[use];
            inRest << title + ": " + qt(formatDuration(time[use]));
            continue;
        }
        items.push_back({title,
                         {.text = about + qt(formatDuration(time[use])),
                          .link = linkOfUse(time, use),
                          .tooltip = qt(query::formatShare(time[use], whole) + ". " +
                                        std::string(explanationOf(use, time.timed))),
                          .bar = share,
                          .barColor = colorOfUse(use)}});
    }
    if (rest > 0)
        items.push_back({"The rest",
                         {.text = about + qt(formatDuration(rest)),
                          .tooltip = inRest.join('\n'),
                          .bar = static_cast<double>(rest) / static_cast<double>(whole),
                          .barColor = theme::muted()}});
    m_bar->setParts(std::move(parts));
    m_parts->setItems(std::move(items));
}

void TimeCard::showSites(const query::DeviceTime& time) {
    const std::size_t shown = std::clamp<std::size_t>(m_parts->items().size(), 4, 9) - 1;
    QString rows;
    for (const query::IdleSite& site : time.sites | std::views::take(shown))
        rows +=
            "<tr><td align='right' style='white-space: nowrap; padding-right: 10px; padding-bottom: 7px'>" +
            QString(time.estimated ? "≈ " : "") + qt(formatDuration(site.time)) +
            "</td><td class='label'><span style='color: " + colorOfUse(site.cause).name() +
            "'>■</span>&nbsp;" + html::text(titleOf(site.cause, time.timed)) + "</td><td>" +
            placeOfIdleTime(m_workspace.model(), site) + "</td></tr>";
    const char* heading =
        time.timed ? "The lines that leave the device idle longest" : "The lines that take longest";
    m_sites->setContent(rows.isEmpty() ? rows
                                       : "<table cellspacing='0'><tr><td colspan='3' class='label' "
                                         "style='padding-top: 4px; padding-bottom: 7px'>" +
                                             QString(heading) + "</td></tr>" + rows + "</table>");
}

} // namespace clscope::ui
