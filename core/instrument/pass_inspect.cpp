#include "core/instrument/embedded.h"
#include "core/instrument/images.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"
#include "core/instrument/words.h"

namespace clscope::instrument {
namespace {

using Role = twin::Probe::Role;
using SiteKind = twin::Site::Kind;

/// PTX's `bar` and `barrier`, or GCN's `s_barrier`.
bool isAssemblyBarrier(const Stmt* node) {
    const auto* assembly = dyn_cast<clang::GCCAsmStmt>(node);
    const std::string code = assembly ? assemblyTextOf(*assembly) : "";
    return code.find("bar.") != Code::npos ? code.find("membar") == Code::npos
                                           : code.find("barrier") != Code::npos;
}

/// A bit for each byte of the scalars in a value, but for those in arrays and unions, which are often left
/// part empty.
std::uint64_t bytesOfScalars(const clang::ASTContext& context, QualType type, std::uint64_t offset) {
    std::uint64_t mask = 0;
    if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields())
            if (!record->isUnion())
                mask |= bytesOfScalars(context, field->getType(), offset + context.getFieldOffset(field) / 8);
    } else if (!type->isArrayType()) {
        const std::uint64_t bytes =
            bytesOf(context, type) / (widthOf(type) == 3 ? 4 : 1) * (widthOf(type) == 3 ? 3 : 1);
        for (std::uint64_t at = offset; at < std::min<std::uint64_t>(offset + bytes, 64); ++at)
            mask |= std::uint64_t{1} << at;
    }
    return mask;
}

/// False for a call or load whose value is thrown away, or goes to a variable that nothing names.
bool isResultUsed(const Survey& survey, const Expr* operation) {
    const Stmt* user = survey.userOf(operation);
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(user))
        return std::ranges::any_of(declarations->decls(), [&](const clang::Decl* declaration) {
            return !isa<VarDecl>(declaration) || !survey.usageOf(cast<VarDecl>(declaration)).mentions.empty();
        });
    return isa<clang::BinaryOperator, clang::UnaryOperator>(operation) || !survey.isStatement(operation);
}

class InspectPass : public Pass {
public:
    explicit InspectPass(Draft& shared) : Pass(shared) {
        for (const clang::ParmVarDecl* parameter : draft.survey.kernel.parameters())
            if (parameter->getType()->isPointerType())
                noteStart(parameter);
    }

    /// The event of an access also tells of its faults.
    bool wants(const Access& access) override {
        if (draft.request.purpose == twin::Purpose::Summarize)
            return isLogged(access) && (draft.request.sharesMemory || !reachesOnlyInputs(access));
        return isLogged(access) || !draft.isProven(access) ||
               (access.reads && mayReachArgument(draft, access));
    }

    bool wants(Hook hook, const Stmt* node) override {
        return hook == Hook::Condition ? draft.divergentConditions.contains(cast<Expr>(node))
               : hook == Hook::Builtin ? isMeeting(node) || isPixelWrite(node)
                                       : hook == Hook::Entry && isAssemblyBarrier(node);
    }

    void onMemory(MemoryEvent& event) override {
        const Access& access = event.access;
        twin::Probe& probe = draft.sites.probe(event.site);
        probe.role = Role::Access;
        probe.traits = draft.ordering.traitsOf(access) | (event.bits.empty() ? 0 : twin::Probe::HasValue) |
                       (access.reads ? twin::Probe::Reads : 0) | (access.writes ? twin::Probe::Writes : 0);
        probe.traits |= isResultUsed(draft.survey, access.operation) ? 0 : twin::Probe::IsResultUnused;
        if (access.place && !access.writes && !vectorOf(access.place) &&
            goesWholeToGlobalMemory(draft.survey, access.operation))
            probe.neededBytes = bytesOfScalars(draft.survey.context, access.place->getType(), 0);
        if (draft.request.purpose == twin::Purpose::Summarize)
            return summarize(event);
        event.before += fmt::format("_cs_logAccess(_cs, {0} & (({1}.traits & _CS_LOGGED) != 0), "
                                    "_cs_headOf({2}, {1}, {3}), {4}, {5}, {6}); ",
                                    event.allowed, event.bounds, event.site.place, event.address,
                                    event.bits.empty() ? "0" : event.bits, event.fault, event.isUnwritten);
        for (const auto& [does, field] : {std::pair{access.reads, "read"}, {access.writes, "written"}})
            if (does && mayReachArgument(draft, access))
                event.before +=
                    fmt::format("_cs->{} |= _cs_bitOfArgument({}, {}); ", field, event.bounds, event.allowed);
    }

    void onDeclaration(DeclarationEvent& event) override {
        if (!draft.isWorthLogging(event.variable))
            return;
        noteStart(event.variable);
        if (isPrivate(event.variable))
            event.before +=
                log(draft.sites.of(draft.survey.usageOf(event.variable).declaration, SiteKind::Declaration),
                    Role::Declaration, "0",
                    fmt::format("_CS_TO_OBJECT({})", draft.sites.objectOf(event.variable)));
    }

    Code onCondition(const Expr* condition, const Code& value) override {
        return log(draft.sites.of(condition, SiteKind::Condition), Role::Condition, "(long)" + value);
    }

    Code onEntry(const Stmt* assembly) override {
        const Sites::Entry site = draft.sites.of(assembly, SiteKind::Barrier);
        draft.sites.probe(site).traits = twin::Probe::IsAssembly;
        const bool isOfWarp = assemblyTextOf(*cast<clang::GCCAsmStmt>(assembly)).find("warp") != Code::npos;
        return log(site, Role::SubGroupBarrier, isOfWarp ? "_cs_inGroup() / 32" : "0");
    }

    void onBuiltin(BuiltinEvent& event) override {
        if (builtinOf(event.call) == Builtin::ImageWrite)
            return logPixel(event);
        const Sites::Entry site = siteOfMeeting(event.call);
        const char* subGroupSize = "_CS_TO_OFFSET(get_max_sub_group_size())";
        switch (builtinOf(event.call)) {
        case Builtin::Barrier:
            event.before += log(site, Role::Barrier, "_cs_fencesOf(" + event.arguments[0] + ")");
            break;
        case Builtin::Collective: event.before += log(site, Role::Collective, "0"); break;
        case Builtin::Wait:
            event.before += log(site, Role::Wait, "(long)" + event.arguments[0],
                                fmt::format("_cs_holderOf({0}, _CS_ADDRESS({1}), sizeof(*{1}))",
                                            event.bounds[0], event.arguments[1]));
            break;
        case Builtin::Copy: logCopy(event); break;
        case Builtin::SubGroupBarrier:
            event.before += log(site, Role::SubGroupBarrier, "get_sub_group_id()", subGroupSize);
            break;
        default: event.before += log(site, Role::SubGroupCollective, "get_sub_group_id()", subGroupSize);
        }
    }

    Support support() override {
        for (const auto& [condition, meeting] : draft.divergentConditions)
            describeCondition(condition, meeting);
        Support support{.fields = "uint read; uint written; ", .functions = clscope_pass_inspect};
        if (draft.request.purpose == twin::Purpose::Inspect)
            support.atEnd =
                "_CS_IF(_cs->columns != 0) { _cs_setBits(_cs_reportOf(_cs), _CS_READ_WORD, _cs->read); "
                "_cs_setBits(_cs_reportOf(_cs), _CS_WRITTEN_WORD, _cs->written); } ";
        return support;
    }

private:
    bool isLogged(const Access& access) const {
        return std::ranges::any_of(draft.origins.of(access), [this](const VarDecl* origin) {
            return !origin || draft.isWorthLogging(origin) ||
                   draft.origins.spaceOfObject(origin) != spaceOf(origin->getType());
        });
    }

    bool reachesOnlyInputs(const Access& access) const {
        return std::ranges::all_of(draft.origins.of(access), [this](const VarDecl* origin) {
            const auto* parameter = llvm::dyn_cast_or_null<clang::ParmVarDecl>(origin);
            return parameter && parameter->getDeclContext() == &draft.survey.kernel &&
                   draft.origins.spaceOfObject(origin) != twin::Space::Local &&
                   parameter->getType()->isPointerType() &&
                   !draft.twin.uses[parameter->getFunctionScopeIndex()].writes;
        });
    }

    Code log(const Sites::Entry& site, Role role, const Code& value, const Code& head = "0") {
        draft.sites.probe(site).role = role;
        return fmt::format("_cs_log(_cs, true, {} | {}, {}); ", site.place, head, value);
    }

    void noteStart(const VarDecl* object) {
        const twin::Space space = draft.origins.spaceOfObject(object);
        if (const std::uint32_t index = draft.sites.objectOf(object); index != twin::unknownObject)
            draft.sites.object(index).startsUnwritten =
                (space == twin::Space::Local || space == twin::Space::Private) &&
                !draft.initialization.unseenWrites().mayReach(object, space);
    }

    void summarize(MemoryEvent& event) {
        const twin::Probe& probe = draft.sites.probe(event.site);
        event.before += fmt::format("_cs_summarize(_cs, {}, {}, {}, {}); ", event.bounds, event.address,
                                    event.allowed, event.site.place);
        if (!mayReachArgument(draft, event.access))
            return;
        const bool isAtomic = probe.is(twin::Probe::IsAtomic) && !probe.is(twin::Probe::HasGroupScope);
        for (const std::uint32_t offset : wordsReachedBy(draft, event))
            event.before += fmt::format("_cs_own(_cs, {}, {} + {}, {}, {}, {}); ", event.bounds,
                                        event.address, offset, event.allowed, event.access.writes, isAtomic);
    }

    Sites::Entry siteOfMeeting(const CallExpr* call) {
        return builtinOf(call) == Builtin::Copy
                   ? draft.sites.of(call, SiteKind::Write, call->getArg(0)->getType()->getPointeeType())
                   : draft.sites.of(call, SiteKind::Barrier);
    }

    void logCopy(BuiltinEvent& event) {
        const CallExpr* call = event.call;
        const auto headOf = [&](std::size_t side) {
            return fmt::format(
                "_cs_headOf(0, {}, {})", event.bounds[side],
                addressOf(event.arguments[side], spaceOf(call->getArg(side)->getType()->getPointeeType())));
        };
        event.before += log(siteOfMeeting(call), Role::CopyTarget, event.arguments[2], headOf(0));
        event.before +=
            log(draft.sites.of(call, SiteKind::Read, call->getArg(1)->getType()->getPointeeType()),
                Role::CopySource, call->getNumArgs() == 5 ? event.arguments[3] : "1", headOf(1));

        const Expr* joined = call->getArg(call->getNumArgs() - 1)->IgnoreParenCasts();
        const Sites::Entry site = draft.sites.of(call, SiteKind::Declaration);
        if (!isa<clang::IntegerLiteral>(joined))
            event.before += log(site, Role::CopyEvent, "true", holderOf(joined));
        const Stmt* user = draft.survey.userOf(call);
        if (const auto* store = dyn_cast<clang::BinaryOperator>(user); store && store->isAssignmentOp()) {
            event.before += log(site, Role::CopyEvent, "false", holderOf(store->getLHS()));
        } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(user)) {
            for (const clang::Decl* declaration : declarations->decls())
                if (const auto* variable = dyn_cast<VarDecl>(declaration);
                    variable && variable->getInit() && variable->getInit()->IgnoreParens() == call)
                    event.before += log(site, Role::CopyEvent, "false", holderOf(variable, "0"));
        } else if (isa<Expr, clang::ReturnStmt>(user)) {
            event.before += log(site, Role::CopyEvent, "false");
        }
    }

    /// The head of an event that names a variable or element of type event_t. Its object is unknown if the
    /// kernel passes events around.
    Code holderOf(const Expr* place) {
        const auto* element = dyn_cast<clang::ArraySubscriptExpr>(place->IgnoreParens());
        const VarDecl* variable = variableOf(element ? element->getBase() : place);
        const auto isCall = [](const Stmt* node) { return calleeOf(node) != nullptr; };
        if (!variable || variable->getType()->isPointerType() ||
            place->HasSideEffects(draft.survey.context) ||
            std::ranges::any_of(draft.survey.within(place, false), isCall))
            return "0";
        return holderOf(variable, element ? draft.survey.text.original(element->getIdx()) : "0");
    }

    Code holderOf(const VarDecl* variable, const Code& index) {
        const bool passesEvents = std::ranges::any_of(draft.survey.accesses, [this](const Access& access) {
            return access.reads && access.place && access.place->getType()->isEventT() &&
                   builtinOf(draft.survey.userOf(access.operation)) != Builtin::Copy;
        });
        return passesEvents ? "0"
                            : fmt::format("_CS_TO_OBJECT({}) | _CS_TO_OFFSET((uint){})",
                                          draft.sites.objectOf(variable), index);
    }

    bool isPixelWrite(const Stmt* node) const {
        return builtinOf(node) == Builtin::ImageWrite && cast<CallExpr>(node)->getNumArgs() == 3 &&
               parameterBehind(draft, cast<CallExpr>(node)->getArg(0));
    }

    /// For the judges an image is a row of pixels of four bytes each.
    void logPixel(BuiltinEvent& event) {
        const Sites::Entry site = draft.sites.of(event.call, SiteKind::Write);
        const std::uint32_t image = draft.sites.objectOf(parameterBehind(draft, event.call->getArg(0)));
        draft.sites.object(image).space = twin::Space::Global;
        draft.sites.site(site).bytes = 4;
        draft.sites.probe(site).role = Role::Access;
        draft.sites.probe(site).traits = twin::Probe::Writes | twin::Probe::HasValue;
        event.before += fmt::format(
            "_cs_log(_cs, {}, {} | _CS_TO_OBJECT({}) | _CS_TO_OFFSET(4 * _cs_numberOfPixel({}, {})), {}); ",
            event.onlyIf, site.place, image, coordinateOf(event), sizeOfImage(draft, event),
            bitsOf(draft.survey.context, event.arguments[2], event.call->getArg(2)->getType()));
    }

    void describeCondition(const Expr* condition, const CallExpr* meeting) {
        const auto isLogged = [this](const Stmt* node) {
            return isMeeting(node) ||
                   (isa<Expr>(node) && draft.divergentConditions.contains(cast<Expr>(node)));
        };
        const auto numberOf = [this](const Expr* value) {
            return value->EvaluateKnownConstInt(draft.survey.context).extOrTrunc(64).getExtValue();
        };
        std::vector<twin::Probe::Way> ways;
        for (const Flow::Way& way : draft.flow.waysOf(condition)) {
            twin::Probe::Way& described =
                ways.emplace_back(twin::Probe::Way{!way.isTrue, way.isTrue, way.isTrue});
            if (draft.survey.isSwitchedOn(condition)) {
                described.isDefault = !way.label;
                described.low = way.label ? numberOf(way.label->getLHS()) : 0;
                described.high =
                    way.label && way.label->getRHS() ? numberOf(way.label->getRHS()) : described.low;
            }
            for (const Stmt* node : draft.flow.after(way, isLogged))
                if (!node || isLogged(node))
                    described.next.push_back(!node ? twin::Probe::end
                                             : isMeeting(node)
                                                 ? siteOfMeeting(cast<CallExpr>(node)).index
                                                 : draft.sites.of(node, SiteKind::Condition).index);
            std::ranges::sort(described.next);
        }
        const std::uint32_t barrier = siteOfMeeting(meeting).index;
        twin::Probe& probe = draft.sites.probe(draft.sites.of(condition, SiteKind::Condition));
        probe.ways = std::move(ways);
        probe.meeting = barrier;
    }
};

} // namespace

std::unique_ptr<Pass> inspectPass(Draft& draft) {
    return std::make_unique<InspectPass>(draft);
}

} // namespace clscope::instrument
