#include "ui/views/inspector/inspector.h"

#include "ui/charts/chart.h"
#include "ui/charts/outline.h"
#include "ui/source/source_files.h"
#include "ui/state/theme.h"
#include "ui/views/inspector/pages.h"
#include "ui/widgets/rich_text.h"

#include <QBoxLayout>
#include <QScrollBar>

namespace clscope::ui {
using namespace model;

namespace {

InspectorPage pageOf(const PageContext& context, const Selection& selection,
                     std::optional<Nanoseconds> cursor) {
    if (const auto* call = std::get_if<CallId>(&selection))
        return callPage(context, *call);
    if (const auto* object = std::get_if<ObjectId>(&selection))
        return objectPage(context, *object, cursor);
    if (const auto* kernel = std::get_if<KernelId>(&selection))
        return kernelPage(context, *kernel);
    if (const auto* id = std::get_if<FindingId>(&selection))
        if (const auto found = std::ranges::find(context.findings, *id, FindingId::of);
            found != context.findings.end())
            return findingPage(context, *found);
    return {.head = html::paragraph(html::span(
                "muted", "Select a call, an object, a kernel or a finding to see all about it here."))};
}

} // namespace

Inspector::Inspector(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_head(new RichText(workspace, RichText::Height::Fits)),
      m_references(new Chart("Reference count", Unit::Duration, Unit::Count)),
      m_body(new RichText(workspace, RichText::Height::Scrolls)), m_task(workspace) {
    constexpr int margin = 12;
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setMinimumWidth(220);
    m_references->setFixedHeight(110);
    m_references->hide();
    m_body->document()->setDocumentMargin(margin);
    connect(m_references, &Chart::clicked, this,
            [&workspace](double time) { workspace.navigation().setCursor(static_cast<Nanoseconds>(time)); });

    auto* head = new QVBoxLayout;
    head->setContentsMargins(margin, margin, margin, 0);
    head->addWidget(m_head);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(head);
    layout->addWidget(m_references);
    layout->addWidget(m_body, 1);
}

void Inspector::forget() {
    m_presented = {};
    present({});
}

void Inspector::refresh(Changes changes) {
    const bool cursorMatters = std::holds_alternative<ObjectId>(navigation().selection());
    const bool asked = changes & Change::Selected || (changes & Change::Cursor && cursorMatters);
    if (!asked && !(changes & (Change::Growth | Change::Findings)))
        return;
    m_task.start(
        [selection = navigation().selection(), cursor = navigation().cursor(), found = session().findings(),
         folders = sourceFolders()](const Model& model, const std::stop_token&) {
            return pageOf({model, found, folders}, selection, cursor);
        },
        [this](const InspectorPage& page) { present(page); },
        asked ? BackgroundTask::Pace::Now : BackgroundTask::Pace::Relaxed);
}

void Inspector::present(const InspectorPage& page) {
    m_head->setContent(page.head);
    m_body->setContent(page.body);
    if (std::exchange(m_presented, navigation().selection()) != navigation().selection())
        m_body->verticalScrollBar()->setValue(0);
    m_references->setVisible(!page.references.steps().empty());
    if (!page.references.steps().empty())
        plotReferences(page);
}

void Inspector::plotReferences(const InspectorPage& page) {
    const Object& object = model()[navigation().selectedObject()];
    const Nanoseconds first = page.references.steps()[0].time;
    const Nanoseconds last =
        std::max(page.references.steps().back().time, std::min(object.destroyedAt, model().end));
    const Nanoseconds margin = std::max<Nanoseconds>((last - first) / 12, 100);

    Curve curve{.ink = [kind = object.kind] { return theme::colorOf(kind); }, .style = Curve::Style::Area};
    for (const Level& level : outlineOf(page.references, first - margin, last + margin, width())) {
        curve.x << static_cast<double>(level.time);
        curve.y << static_cast<double>(level.high);
    }
    curve.x << static_cast<double>(last + margin);
    curve.y << static_cast<double>(page.references.current());
    m_references->setCurves({curve});
    const std::optional<Nanoseconds> cursor = navigation().cursor();
    m_references->setCursorAt(cursor ? std::optional(static_cast<double>(*cursor)) : std::nullopt);
}

} // namespace clscope::ui
