#include "ui/views/calls/calls_view.h"

#include "ui/tables/call_table.h"
#include "ui/tables/listing_pane.h"

#include <QBoxLayout>

namespace clscope::ui {

CallsView::CallsView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent),
      m_calls(new ListingPane(workspace, "call", "The program has made no OpenCL call.",
                              makeCallTable(workspace))) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_calls);
    setFocusProxy(m_calls);
}

void CallsView::refresh(Changes changes) {
    if (changes & rowChanges) {
        const bool hasCallbacks = model().callCount != model().calls.size();
        m_calls->list(query::listCalls, paceFor(changes), hasCallbacks ? ", callbacks included" : "");
    }
    if (changes & Change::Findings)
        m_calls->table().viewport()->update();
    if (changes & Change::Selected)
        m_calls->markSelectedCall();
}

} // namespace clscope::ui
