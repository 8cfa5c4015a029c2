#include "ui/views/objects/object_list.h"

#include "core/api/names.h"
#include "core/findings/narrowing.h"
#include "core/model/describe.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/tables/listing_pane.h"

#include <QBoxLayout>
#include <QComboBox>

namespace clscope::ui {
using namespace model;

namespace {

enum class ObjectColumn : std::uint8_t {
    Created,
    Name,
    State,
    References,
    Size,
    Touched,
    Lifetime,
    CreatedAt,
    ReleasedAt,
    Context
};

constexpr std::array<std::pair<const char*, query::ObjectChoice>, 6> stateChoices{{
    {"Any state", {}},
    {"Alive at the end", {.destroyed = false}},
    {"Held", {.lingering = false, .destroyed = false}},
    {"Lingering", {.held = false, .destroyed = false}},
    {"Destroyed", {.held = false, .lingering = false}},
    {"Alive at the marked moment", {.aliveAt = 0}},
}};

/// An object's name, with the mark of the worst finding or failed call that is about it.
Cell objectNameCell(const Workspace& workspace, ObjectId id) {
    constexpr std::size_t failuresSearched = 10'000;
    const Model& model = workspace.model();
    Cell cell = cells::object(model, id);
    cell.link.clear();
    const auto finding =
        std::ranges::find_if(workspace.session().findings(),
                             [&](const findings::Finding& found) { return concerns(model, found, id); });
    if (finding != workspace.session().findings().end()) {
        cell.mark = theme::iconOf(finding->severity);
        cell.tooltip = qt(finding->message);
        return cell;
    }
    const auto since = std::ranges::lower_bound(model.failedCalls, model[id].createdBy);
    for (const CallId failed :
         std::ranges::subrange(since, model.failedCalls.end()) | std::views::take(failuresSearched))
        if (model[failed].subject == id) {
            cell.mark = theme::iconOf(findings::Severity::Error);
            cell.tooltip = qt(std::string(model[failed].signature().name) + " failed with " +
                              api::errorName(model[failed].status));
            break;
        }
    return cell;
}

Cell objectStateCell(const Object& object) {
    if (object.origin != model::Origin::Created)
        return cells::muted(object.origin == model::Origin::Root ? "permanent" : "unknown");
    const State state = object.state();
    return {
        .text = qt(nameOf(state)),
        .color = state == State::Held        ? theme::good()
                 : state == State::Lingering ? theme::colorOf(findings::Severity::Warning)
                                             : theme::muted(),
        .tooltip =
            "Its state at the end of the session, or so far. The inspector gives its state at the cursor."};
}

Cell objectCell(const Workspace& workspace, ObjectId id, ObjectColumn column) {
    const Model& model = workspace.model();
    const Object& object = model[id];
    switch (column) {
    case ObjectColumn::Created: return cells::moment(model[object.createdBy].start);
    case ObjectColumn::Name: return objectNameCell(workspace, id);
    case ObjectColumn::State: return objectStateCell(object);
    case ObjectColumn::References:
        return object.origin == model::Origin::Created ? Cell{.text = QString::number(object.references)}
                                                       : Cell();
    case ObjectColumn::Size: return api::isMemory(object.kind) ? cells::bytes(object.size) : Cell();
    case ObjectColumn::Touched:
        return {.text = !api::isMemory(object.kind) ? "" : object.touched ? "yes" : "never"};
    case ObjectColumn::Lifetime: return cells::duration(query::lifetimeOf(model, id));
    case ObjectColumn::CreatedAt: return cells::site(model, object.createdBy);
    case ObjectColumn::ReleasedAt: return object.releasedBy ? cells::site(model, object.releasedBy) : Cell();
    case ObjectColumn::Context: return cells::object(model, object.context);
    }
    return {};
}

} // namespace

ObjectList::ObjectList(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_kind(new QComboBox), m_state(new QComboBox) {
    m_kind->setAccessibleName("Kind");
    m_kind->addItem("All kinds");
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind)
        m_kind->addItem(qt(api::kindName(static_cast<api::ObjectKind>(kind))));
    m_kind->setMaxVisibleItems(m_kind->count());
    m_state->setAccessibleName("State");
    for (const auto& [name, choice] : stateChoices)
        m_state->addItem(name);
    for (QComboBox* box : {m_kind, m_state})
        connect(box, &QComboBox::currentIndexChanged, this, [this] { refresh(Change::Filtered); });
    ObjectList::restyle();

    using enum TableColumn::Kind;
    auto* table =
        new RowTable(workspace,
                     {{"Created", 11, Number, query::SortKey::Time},
                      {"Object", 20, Text, query::SortKey::Name, true},
                      {"At the end", 9, Text, query::SortKey::Status},
                      {"Refs", 5, Number, query::SortKey::References},
                      {"Size", 8, Number, query::SortKey::Size},
                      {"Touched", 8, Text, std::nullopt},
                      {"Lifetime", 9, Number, query::SortKey::Duration},
                      {"Created at", 14, Text, query::SortKey::Site},
                      {"Released at", 14, Text, std::nullopt},
                      {"Context", 11, Text, query::SortKey::Subject}},
                     [&workspace](std::uint32_t index, int column) {
                         return objectCell(workspace, ObjectId(index), static_cast<ObjectColumn>(column));
                     });
    table->setAccessibleName("Objects");
    connect(table, &RowTable::chosen, this,
            [&workspace](std::uint32_t index) { workspace.navigation().select(ObjectId(index)); });
    m_objects = new ListingPane(workspace, "object", "There is no such object.", table, {m_kind, m_state});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_objects);
    setFocusProxy(m_objects);
}

void ObjectList::setMoment(Nanoseconds time) {
    if (std::exchange(m_moment, time) != time && stateChoices[m_state->currentIndex()].second.aliveAt)
        refresh(Change::Filtered);
}

void ObjectList::showOnlyAliveThen() {
    m_state->setCurrentIndex(m_state->count() - 1);
}

void ObjectList::restyle() {
    for (int kind = 1; kind < m_kind->count(); ++kind)
        m_kind->setItemIcon(kind, theme::swatch(theme::colorOf(static_cast<api::ObjectKind>(kind - 1))));
}

void ObjectList::refresh(Changes changes) {
    if (changes & rowChanges) {
        query::ObjectChoice choice = stateChoices[m_state->currentIndex()].second;
        if (choice.aliveAt)
            choice.aliveAt = m_moment;
        if (m_kind->currentIndex() > 0)
            choice.kind = static_cast<api::ObjectKind>(m_kind->currentIndex() - 1);
        m_objects->list(
            [choice](const Model& model, const query::Query& query, const std::stop_token& stop) {
                return query::listObjects(model, query, choice, stop);
            },
            paceFor(changes));
    }
    if (changes & Change::Findings)
        m_objects->table().viewport()->update();
    if (changes & Change::Selected) {
        const CallId call = navigation().selectedCall();
        const ObjectId selected = navigation().selectedObject();
        m_objects->table().mark(selected || !call ? selected : model()[call].subject);
    }
}

} // namespace clscope::ui
