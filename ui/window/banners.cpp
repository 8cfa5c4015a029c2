#include "ui/window/banners.h"

#include "core/model/describe.h"
#include "core/model/sites.h"
#include "ui/state/page.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/widgets/panels.h"

#include <QBoxLayout>

namespace clscope::ui {
using findings::Severity;
using namespace model;

namespace {

constexpr Nanoseconds oneSecond = 1'000'000'000;

std::string conditionOf(const Model& model, const findings::Coverage& coverage) {
    if (model.truncated)
        return "This session is cut short or damaged, so only its good part is shown" +
               (model.damage.empty() ? "." : ": " + model.damage);
    if (model.ending && model.callCount == 0)
        return "Nothing was captured. " + model.ending->whyEmpty;
    if (model.ending && model.ending->droppedCalls > 0)
        return "The program had more threads than clscope traces, so " +
               counted(model.ending->droppedCalls, "call") + " went unrecorded.";
    return coverage.headline;
}

/// The call that has been in progress longest, if that is long enough to wonder. A slow build is no hang.
CallId blockedCall(const Model& model) {
    constexpr Nanoseconds patience = 3 * oneSecond;
    CallId oldest;
    for (const ThreadId thread : model.threads.ids()) {
        const auto& calls = model[thread].inProgress;
        if (!calls.empty() && model[model[thread].process].fate == Fate::Running &&
            model[calls.back()].role() != api::Role::Build)
            oldest = std::min(oldest, calls.back());
    }
    return oldest && model.end - model[oldest].start >= patience ? oldest : CallId();
}

} // namespace

Banners::Banners(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_notice(new Banner), m_condition(new Banner),
      m_blocked(new Banner) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (Banner* banner : {m_notice, m_condition, m_blocked})
        layout->addWidget(banner);

    connect(&workspace, &Workspace::notice, this, [this](Severity severity, QString text) {
        // The core's messages are written to follow "clscope: ".
        if (text.startsWith("cannot"))
            text[0] = text[0].toUpper();
        m_notice->say(severity, text);
    });
    connect(&workspace, &Workspace::sessionLeaving, m_notice, &Banner::hide);
    connect(&workspace, &Workspace::changed, this, [this](Changes changes) {
        if (changes & Change::Session)
            m_conditionSaid.clear();
        if (changes & (Change::Growth | Change::Findings)) {
            showCondition();
            showBlocked();
        }
    });
    connect(m_blocked, &Banner::actionChosen, this, [this] {
        m_workspace.navigation().inOneStep([this] {
            m_workspace.navigation().select(m_blockedCall);
            m_workspace.navigation().showPage(Page::Calls);
        });
    });
    offerRecovery();
}

void Banners::offerRecovery() {
    Sessions& sessions = m_workspace.sessions();
    const std::size_t traces = sessions.findOrphanedTraces();
    if (traces == 0)
        return;
    auto* offer = new Banner;
    offer->setObjectName("traceOffer");
    layout()->addWidget(offer);
    offer->say(Severity::Note,
               qt("clscope last ended with " + counted(traces, "unsaved trace") +
                  ". Closing this message discards " + (traces == 1 ? "it." : "them.")),
               "Recover");
    connect(offer, &Banner::dismissed, &sessions, &Sessions::discardOrphanedTraces);
    connect(offer, &Banner::actionChosen, this, [this, offer] {
        offer->hide();
        m_workspace.sessions().recoverOrphanedTraces();
        m_workspace.navigation().startAt(Page::Summary);
    });
}

void Banners::showCondition() {
    const QString condition = qt(conditionOf(m_workspace.model(), m_workspace.session().coverage()));
    if (condition.isEmpty())
        m_condition->hide();
    else if (std::exchange(m_conditionSaid, condition) != condition)
        m_condition->say(Severity::Warning, condition);
}

void Banners::showBlocked() {
    const Model& model = m_workspace.model();
    const CallId call = m_workspace.session().isLive() ? blockedCall(model) : CallId();
    const bool dismissed = std::exchange(m_blockedCall, call) == call && m_blocked->isHidden();
    if (!call || dismissed)
        return m_blocked->hide();
    const std::string site = describeSite(model, call);
    m_blocked->say(Severity::Warning,
                   qt("Blocked for " + std::to_string((model.end - model[call].start) / oneSecond) +
                      " s in " + std::string(model[call].signature().name) +
                      (site.empty() ? "" : " at " + site) + ", on " + nameOf(model, model[call].thread) +
                      '.'),
                   "Show the call");
}

} // namespace clscope::ui
