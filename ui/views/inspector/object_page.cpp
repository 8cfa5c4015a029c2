#include "core/findings/narrowing.h"
#include "core/model/describe.h"
#include "core/model/lifetimes.h"
#include "core/model/sites.h"
#include "core/model/versions.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/views/inspector/pages.h"
#include "ui/widgets/links.h"
#include "ui/widgets/rich_text.h"
#include "ui/widgets/wording.h"

namespace clscope::ui {
using namespace model;

namespace {

/// The lines that `describe` makes of the first and the last few items.
template <typename Item, typename Describe>
QString bothEnds(const std::vector<Item>& items, std::size_t each, Describe describe) {
    QString rows;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i == each && items.size() > 2 * each + 1) {
            rows += html::row(
                "", html::span("muted", qt("… " + formatCount(items.size() - 2 * each) + " more …")));
            i = items.size() - each;
        }
        rows += describe(items[i]);
    }
    return rows.isEmpty() ? rows : html::table(rows);
}

QString callAtSite(const Model& model, CallId call) {
    const QString site = html::site(model, call);
    return html::call(model, call) + (site.isEmpty() ? site : " at " + site);
}

QString firstHolder(const Model& model, const Holders& holders) {
    const std::size_t count = holders.objects.size() + holders.commands.size();
    if (count == 0)
        return "the driver";
    const QString first =
        holders.objects.empty()
            ? "a pending " + html::anchor(linkTo(model[holders.commands.front()].call),
                                          html::text(nameOf(model, holders.commands.front())))
            : html::object(model, holders.objects.front());
    return count == 1 ? first : first + qt(" and " + formatCount(count - 1) + " more");
}

/// Says whether the object is valid at that time, and if not, who released it.
QString verdict(const Model& model, ObjectId id, Nanoseconds time, const QString& when,
                std::int64_t references, const Holders& holders) {
    const Object& object = model[id];
    const auto say = [&](const char* style, const QString& state, const QString& reason) {
        return html::paragraph("<b>" + html::span(style, state) + "</b> " + when + ". " + reason);
    };
    if (object.origin == model::Origin::Root)
        return html::paragraph("<b>" + html::span("good", "Always valid") +
                               "</b>. It belongs to the driver.");
    if (object.origin == model::Origin::Unknown)
        return html::paragraph("<b>Unknown</b>. No traced call made this handle. It first turned up in " +
                               callAtSite(model, object.createdBy) + '.');
    switch (stateAt(model, id, time)) {
    case State::NotCreated:
        return say("muted", "Not created yet", "It comes from " + callAtSite(model, object.createdBy) + '.');
    case State::Held:
        return say("good", "Valid", qt("The program holds " + counted(references, "reference") + '.'));
    case State::Lingering:
        return say("warning", "Lingering",
                   "The program let go with " + callAtSite(model, object.releasedBy) + ", but " +
                       firstHolder(model, holders) + " keeps it alive.");
    case State::Destroyed:
        return say("error", "Not valid",
                   object.releasedBy
                       ? "It was released by " + callAtSite(model, object.releasedBy) + ", and is destroyed."
                       : "It is destroyed.");
    }
    return {};
}

QString referenceChangeRow(const Model& model, const ReferenceChange& change) {
    constexpr int callersShown = 3;
    QString text =
        html::call(model, change.call) + html::span("muted", " · " + formatMoment(model[change.call].start));
    if (const StackId id = model[change.call].stack; id && model[id].site >= 0) {
        const Stack& stack = model[id];
        text += "<br>" + html::site(model, change.call);
        const int end = std::min(static_cast<int>(stack.frames.size()), stack.site + 1 + callersShown);
        for (int i = stack.site + 1; i < end && !stack.frames[i].file.empty(); ++i)
            text += "<br>" + html::span("muted", "from ") +
                    html::anchor(linkToFrame(id, i), html::text(placeOf(stack.frames[i]))) +
                    html::span("muted", html::text(" in " + stack.frames[i].function));
    }
    return html::row(QString("→ %1").arg(change.count), text);
}

QString holdersList(const Model& model, const Holders& holders) {
    constexpr std::size_t each = 3;
    return bothEnds(holders.objects, each,
                    [&](ObjectId id) { return html::row("", html::object(model, id)); }) +
           bothEnds(holders.commands, each, [&](CommandId id) {
               return html::row("", html::span("muted", "a pending ") +
                                        html::anchor(linkTo(model[id].call), html::text(nameOf(model, id))));
           });
}

QString usesList(const Model& model, ObjectId id) {
    constexpr std::size_t each = 12;
    const std::vector<CallId> uses = usesOf(model, id);
    const auto describe = [&](CallId use) {
        const bool stale = model[use].start > model[id].destroyedAt && use != model[id].releasedBy;
        const Frame* site = siteOf(model, use);
        return html::row(formatMoment(model[use].start),
                         html::call(model, use) +
                             (site ? html::span("muted", html::text(" " + placeOf(*site))) : "") +
                             (stale                 ? html::span("error", " after its release")
                              : model[use].failed() ? html::span("error", " failed")
                                                    : ""));
    };
    return uses.empty() ? QString()
                        : html::heading(qt(counted(uses.size(), "use"))) + bothEnds(uses, each, describe) +
                              html::paragraph(html::anchor(linkToUses(id), "Show them all in Calls"));
}

} // namespace

InspectorPage objectPage(const PageContext& context, ObjectId id, std::optional<Nanoseconds> cursor) {
    constexpr std::size_t changesAtEachEnd = 10;
    const Model& model = context.model;
    const Object& object = model[id];
    const Nanoseconds time = cursor.value_or(model.end);
    const Holders holders = holdersAt(model, id, time);

    InspectorPage page;
    const auto history = object.origin == model::Origin::Created ? referenceHistory(model, id)
                                                                 : std::vector<ReferenceChange>();
    for (const ReferenceChange& change : history)
        page.references.set(model[change.call].start, change.count);
    const QString when = cursor                            ? "at the cursor, " + formatMoment(time)
                         : model.ending || model.truncated ? "at the end"
                                                           : "now";
    page.head =
        html::paragraph(html::span("title", html::swatch(object.kind) + html::text(nameOf(model, id))) +
                        " &nbsp;" + html::anchor(linkToRenaming(id), "Rename")) +
        verdict(model, id, time, when, page.references.at(time), holders);
    if (object.origin == model::Origin::Created && object.releasedBy && time < releasedAt(model, id))
        page.head += html::paragraph(html::span("muted", "Released later, by ") +
                                     callAtSite(model, object.releasedBy) + '.');

    if (!historyOf(model, id).empty())
        page.head += html::paragraph(html::anchor(linkTo(Page::Data), "Show what it held"));

    const QString holds = html::paragraph(html::object(model, object.parent)) +
                          html::paragraph(html::object(model, object.context));
    const ObjectId program = object.kind == api::ObjectKind::Kernel ? object.parent : id;
    page.body =
        findingsOf(context, [&](const findings::Finding& finding) { return concerns(model, finding, id); }) +
        titled("Reference count",
               bothEnds(history, changesAtEachEnd,
                        [&](const ReferenceChange& change) { return referenceChangeRow(model, change); })) +
        titled("Details", html::table(factsOf(model, id))) + buildsOf(model, program) +
        titled("Keeps alive", holds) + titled("Kept alive by", holdersList(model, holders)) +
        usesList(model, id);
    return page;
}

} // namespace clscope::ui
