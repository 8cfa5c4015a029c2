#include "core/instrument/pass.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"
#include "core/instrument/words.h"

namespace clscope::instrument {
namespace {

using Role = twin::Probe::Role;
using SiteKind = twin::Site::Kind;

/// PTX's `bar` and `barrier`, or GCN's `s_barrier`.
bool isAssemblyBarrier(const clang::ASTContext& context, const Stmt* node) {
    const auto* assembly = dyn_cast<clang::GCCAsmStmt>(node);
    const std::string code = assembly ? assembly->generateAsmString(context) : "";
    return code.find("bar.") != Code::npos ? code.find("membar") == Code::npos : code.find("barrier") != Code::npos;
}

/// A bit for each byte of the scalars in a value, but for those in arrays and unions, which are often left part empty.
std::uint64_t bytesOfScalars(const clang::ASTContext& context, QualType type, std::uint64_t offset) {
    std::uint64_t mask = 0;
    if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields())
            if (!record->isUnion())
                mask |= bytesOfScalars(context, field->getType(), offset + context.getFieldOffset(field) / 8);
    } else if (!type->isArrayType()) {
        const std::uint64_t bytes = bytesOf(context, type) / (widthOf(type) == 3 ? 4 : 1) * (widthOf(type) == 3 ? 3 : 1);
        for (std::uint64_t at = offset; at < std::min<std::uint64_t>(offset + bytes, 64); ++at)
            mask |= std::uint64_t{1} << at;
    }
    return mask;
}

class InspectPass : public Pass {
public:
    explicit InspectPass(Draft& shared) : Pass(shared) {
        for (const clang::ParmVarDecl* parameter : draft.survey.kernel.parameters())
            if (parameter->getType()->isPointerType())
                noteStart(parameter);
    }

    bool wants(const Access& access) override {
        return std::ranges::any_of(draft.origins.of(access), [this](const VarDecl* origin) {
            return !origin || draft.isWorthLogging(origin) || draft.origins.spaceOfObject(origin) != spaceOf(origin->getType());
        });
    }

    bool wants(Hook hook, const Stmt* node) override {
        return hook == Hook::Condition ? draft.divergentConditions.contains(cast<Expr>(node))
               : hook == Hook::Builtin ? isMeeting(node)
                                       : hook == Hook::Entry && isAssemblyBarrier(draft.survey.context, node);
    }

    void onMemory(MemoryEvent& event) override {
        const Access& access = event.access;
        twin::Probe& probe = draft.sites.probe(event.site);
        probe.role = Role::Access;
        probe.traits = draft.ordering.traitsOf(access) | (event.bits.empty() ? 0 : twin::Probe::HasValue) |
(access.reads ? twin::Probe::Reads : 0) | (access.writes ? twin::Probe::Writes : 0);
        if (access.place && !access.writes && !vectorOf(access.place) && goesWholeToGlobalMemory(draft.survey, access.operation))
            probe.neededBytes = bytesOfScalars(draft.survey.context, access.place->getType(), 0);
        if (draft.request.purpose == twin::Purpose::Summarize)
            return summarize(event);
        event.before += fmt::format("_cs_log(_cs, {0} & (({1}.traits & _CS_LOGGED) != 0), _cs_headOf({2}, {1}, {3}), {4}); ",
                                    event.allowed, event.bounds, event.site.place, event.address,
                                    event.bits.empty() ? "0" : event.bits);
        for (const auto& [does, field] : {std::pair{access.reads, "read"}, {access.writes, "written"}})
            if (does && mayReachArgument(draft, access))
                event.before += fmt::format("_cs->{} |= _cs_bitOfArgument({}, {}); ", field, event.bounds, event.allowed);
    }

    void onDeclaration(DeclarationEvent& event) override {
        if (!draft.isWorthLogging(event.variable))
            return;
        noteStart(event.variable);
        if (isPrivate(event.variable))
            event.before += log(draft.sites.of(draft.survey.usageOf(event.variable).declaration, SiteKind::Declaration),
                                Role::Declaration, "0", fmt::format("_CS_TO_OBJECT({})", draft.sites.objectOf(event.variable)));
    }

    Code onCondition(const Expr* condition, const Code& value) override {
        return log(draft.sites.of(condition, SiteKind::Condition), Role::Condition, "(long)" + value);
    }

    Code onEntry(const Stmt* assembly) override {
        const Sites::Entry site = draft.sites.of(assembly, SiteKind::Barrier);
        draft.sites.probe(site).traits = twin::Probe::IsAssembly;
        const bool isOfWarp = cast<clang::GCCAsmStmt>(assembly)->generateAsmString(draft.survey.context).find("warp") != Code::npos;
        return log(site, Role::SubGroupBarrier, isOfWarp ? "_cs_inGroup() / 32" : "0");
    }

    void onBuiltin(BuiltinEvent& event) override {
        const Sites::Entry site = siteOfMeeting(event.call);
        const char* subGroupSize = "_CS_TO_OFFSET(get_max_sub_group_size())";
        switch (builtinOf(event.call)) {
        case Builtin::Barrier: event.before += log(site, Role::Barrier, "_cs_fencesOf(" + event.arguments[0] + ")"); break;
        case Builtin::Collective: event.before += log(site, Role::Collective, "0"); break;
        case Builtin::Wait: event.before += log(site, Role::Wait, "0"); break;
        case Builtin::Copy: logCopy(event); break;
        case Builtin::SubGroupBarrier: event.before += log(site, Role::SubGroupBarrier, "get_sub_group_id()", subGroupSize); break;
        default: event.before += log(site, Role::SubGroupCollective, "get_sub_group_id()", subGroupSize);
        }
    }

    Support support() override {
        for (const auto& [condition, meeting] : draft.divergentConditions)
            describeCondition(condition, meeting);
        for (const Stmt* node : draft.survey.nodes)
            if (builtinOf(node) == Builtin::Wait)
                describeWait(cast<CallExpr>(node));
        Support support{.constants = "#define _cs_fencesOf(flags) (((flags) & CLK_LOCAL_MEM_FENCE ? _CS_LOCAL_FENCE : 0) | "
                                     "((flags) & CLK_GLOBAL_MEM_FENCE ? _CS_GLOBAL_FENCE : 0))\n"
                                     "#define _cs_bitOfArgument(bounds, allowed) ((uint)((allowed) & "
                                     "((bounds).whole - _CS_FIRST_PARAMETER < 32)) << ((bounds).whole - _CS_FIRST_PARAMETER))\n",
                        .fields = "uint read; uint written; "};
        if (draft.request.purpose == twin::Purpose::Inspect)
            support.atEnd = "_CS_IF(_cs->columns != 0) { _cs_setBits(_cs_reportOf(_cs), _CS_READ_WORD, _cs->read); "
                            "_cs_setBits(_cs_reportOf(_cs), _CS_WRITTEN_WORD, _cs->written); } ";
        return support;
    }

private:
    Code log(const Sites::Entry& site, Role role, const Code& value, const Code& head = "0") {
        draft.sites.probe(site).role = role;
        return fmt::format("_cs_log(_cs, true, {} | {}, {}); ", site.place, head, value);
    }

    void noteStart(const VarDecl* object) {
        const twin::Space space = draft.origins.spaceOfObject(object);
        if (const std::uint32_t index = draft.sites.objectOf(object); index != twin::unknownObject)
            draft.sites.object(index).startsUnwritten = (space == twin::Space::Local || space == twin::Space::Private) &&
                                                        !draft.initialization.unseenWrites().mayReach(object, space);
    }

    void summarize(MemoryEvent& event) {
        const twin::Probe& probe = draft.sites.probe(event.site);
        event.before += fmt::format("_cs_summarize(_cs, {}, {}, {}, {}); ", event.bounds, event.address, event.allowed,
                                    event.site.place);
        if (!mayReachArgument(draft, event.access))
            return;
        const bool isAtomic = probe.is(twin::Probe::IsAtomic) && !probe.is(twin::Probe::HasGroupScope);
        for (const std::uint32_t offset : wordsReachedBy(draft, event))
            event.before += fmt::format("_cs_own(_cs, {}, {} + {}, {}, {}, {}); ", event.bounds, event.address, offset,
                                        event.allowed, event.access.writes, isAtomic);
    }

    Sites::Entry siteOfMeeting(const CallExpr* call) {
        return builtinOf(call) == Builtin::Copy
                   ? draft.sites.of(call, SiteKind::Write, call->getArg(0)->getType()->getPointeeType())
                   : draft.sites.of(call, SiteKind::Barrier);
    }

    void logCopy(BuiltinEvent& event) {
        const CallExpr* call = event.call;
        const auto headOf = [&](std::size_t side) {
            return fmt::format("_cs_headOf(0, {}, {})", event.bounds[side],
                               addressOf(event.arguments[side], spaceOf(call->getArg(side)->getType()->getPointeeType())));
        };
        event.before += log(siteOfMeeting(call), Role::CopyTarget, event.arguments[2], headOf(0));
        event.before += log(draft.sites.of(call, SiteKind::Read, call->getArg(1)->getType()->getPointeeType()),
                            Role::CopySource, call->getNumArgs() == 5 ? event.arguments[3] : "1", headOf(1));
    }

    void describeCondition(const Expr* condition, const CallExpr* meeting) {
        const auto isLogged = [this](const Stmt* node) {
            return isMeeting(node) || (isa<Expr>(node) && draft.divergentConditions.contains(cast<Expr>(node)));
        };
        const auto numberOf = [this](const Expr* value) {
            return value->EvaluateKnownConstInt(draft.survey.context).extOrTrunc(64).getExtValue();
        };
        std::vector<twin::Probe::Way> ways;
        for (const Flow::Way& way : draft.flow.waysOf(condition)) {
            twin::Probe::Way& described = ways.emplace_back(twin::Probe::Way{!way.isTrue, way.isTrue, way.isTrue});
            if (draft.survey.isSwitchedOn(condition)) {
                described.isDefault = !way.label;
                described.low = way.label ? numberOf(way.label->getLHS()) : 0;
                described.high = way.label && way.label->getRHS() ? numberOf(way.label->getRHS()) : described.low;
            }
            for (const Stmt* node : draft.flow.after(way, isLogged))
                if (!node || isLogged(node))
                    described.next.push_back(!node             ? twin::Probe::end
                                             : isMeeting(node) ? siteOfMeeting(cast<CallExpr>(node)).index
                                                               : draft.sites.of(node, SiteKind::Condition).index);
            std::ranges::sort(described.next);
        }
        const std::uint32_t barrier = siteOfMeeting(meeting).index;
        twin::Probe& probe = draft.sites.probe(draft.sites.of(condition, SiteKind::Condition));
        probe.ways = std::move(ways);
        probe.related = {barrier};
    }

    /// The variables that a copy's event ends up in. A null among them means that it may get anywhere.
    Origins::Set holdersOfEvent(const CallExpr* copy) const {
        Origins::Set holders;
        const Stmt* user = draft.survey.userOf(copy);
        if (const auto* store = dyn_cast<clang::BinaryOperator>(user); store && store->isAssignmentOp())
            holders = draft.origins.of(Access{.place = store->getLHS()});
        else if (const auto* declarations = dyn_cast<clang::DeclStmt>(user))
            for (const clang::Decl* declaration : declarations->decls())
                holders.insert(dyn_cast<VarDecl>(declaration));
        else if (isa<Expr, clang::ReturnStmt>(user))
            holders.insert(nullptr);
        for (const Stmt* node : draft.survey.within(copy->getArg(copy->getNumArgs() - 1), false))
            for (const Access& access : accessesOf(node))
                holders.merge(draft.origins.of(access));
        for (const Access& access : draft.survey.accesses)
            if (access.reads && access.place && access.place->getType()->isEventT() &&
                builtinOf(draft.survey.userOf(access.operation)) != Builtin::Copy)
                holders.insert(nullptr);
        return holders;
    }

    void describeWait(const CallExpr* wait) {
        const Origins::Set awaited = draft.origins.ofPointer(wait->getArg(1));
        std::vector<std::uint32_t> copies;
        for (const Stmt* node : draft.survey.nodes) {
            const Origins::Set holders = builtinOf(node) == Builtin::Copy ? holdersOfEvent(cast<CallExpr>(node)) : Origins::Set();
            if (!holders.empty() && (holders.contains(nullptr) || awaited.contains(nullptr) ||
                                     std::ranges::find_first_of(holders, awaited) != holders.end()))
                copies.push_back(siteOfMeeting(cast<CallExpr>(node)).index);
        }
        draft.sites.probe(siteOfMeeting(wait)).related = copies;
    }
};

} // namespace

std::unique_ptr<Pass> inspectPass(Draft& draft) {
    return std::make_unique<InspectPass>(draft);
}

} // namespace clscope::instrument
