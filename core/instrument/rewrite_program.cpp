#include "core/instrument/embedded.h"
#include "core/instrument/rewriter.h"
#include "core/instrument/types.h"
#include "core/twin/launch.h"

namespace clscope::instrument {
namespace {

bool isKernel(const FunctionDecl& function) {
    return function.hasAttr<clang::OpenCLKernelAttr>();
}

/// Clang's range of a declaration may leave out the attributes in front.
std::size_t startOfDeclaration(std::string_view text, std::size_t inside) {
    std::size_t start = text.find_last_of(";}", inside) + 1;
    if (const std::size_t pragma = text.rfind("#pragma", inside); pragma != std::string_view::npos)
        start = std::max(start, text.find('\n', pragma) + 1);
    return start;
}

/// What lies between the parentheses that follow a function's name.
Span parameterList(std::string_view text, std::size_t name) {
    const std::size_t begin = text.find('(', name) + 1;
    std::size_t end = begin;
    for (int open = 1; (open += (text.at(end) == '(') - (text[end] == ')')) > 0;)
        ++end;
    return {begin, end};
}

bool raisesAlignment(const clang::ASTContext& context, const Stmt* node) {
    if (const Builtin builtin = builtinOf(node); builtin == Builtin::Load || builtin == Builtin::Store)
        return calledName(cast<CallExpr>(node)).find("_half") != std::string::npos;
    const auto* conversion = dyn_cast<clang::CastExpr>(node);
    if (!conversion || !conversion->getType()->isPointerType() ||
        (conversion->getCastKind() != clang::CK_BitCast &&
         conversion->getCastKind() != clang::CK_IntegralToPointer &&
         conversion->getCastKind() != clang::CK_AddressSpaceConversion))
        return false;
    const auto alignment = [&](QualType pointer) {
        const QualType target = pointer->getPointeeType();
        return target.isNull() || target->isIncompleteType() ? 8 : context.getTypeAlign(target);
    };
    return alignment(conversion->getType()) > alignment(conversion->getSubExpr()->getType());
}

bool hasMap(const twin::Parameter& parameter) {
    return parameter.kind == twin::Parameter::Kind::Pointer && parameter.space != twin::Space::Local;
}

} // namespace

Rewriter::Rewriter(const Survey& survey, const twin::TwinRequest& request)
    : m_survey(survey), m_context(survey.context), m_text(survey.text), m_request(request), m_origins(survey),
      m_intervals(survey, request.groupLimit), m_initialization(survey, m_origins, m_intervals),
      m_ordering(survey, m_origins),
      m_forks(findForks(survey, m_origins, request.target == twin::Target::Cpu)) {
    m_twin.parameters = describeParameters(survey.kernel);
    m_twin.objects = {{.kind = twin::Object::Kind::Unknown}, {.kind = twin::Object::Kind::Null}};
    for (const clang::ParmVarDecl* parameter : survey.kernel.parameters()) {
        objectOf(parameter);
        if (parameter->getType()->isPointerType())
            m_findable.push_back(parameter);
    }
    m_copiesKernel = canCopyKernel();
    if (request.counts)
        m_twin.counters = m_blocks.emplace(survey, m_origins).tables();
    for (const Access& access : survey.accesses)
        m_findsObjects |= m_origins.of(access).contains(nullptr);
    for (const Stmt* node : survey.nodes) {
        m_twin.hasLoops |= isLoop(node);
        m_castsPointers |= raisesAlignment(m_context, node);
        if (const auto* declarations = dyn_cast<clang::DeclStmt>(node))
            for (const clang::Decl* declaration : declarations->decls())
                if (const auto* variable = dyn_cast<VarDecl>(declaration);
                    variable && spaceOf(variable->getType()) == twin::Space::Local) {
                    m_findable.push_back(variable);
                    m_twin.localBytes += bytesOf(m_context, variable->getType());
                }
    }
}

twin::Twin Rewriter::write() && {
    Edits edits;
    for (const clang::Decl* declaration : m_context.getTranslationUnitDecl()->decls())
        if (const auto* function = dyn_cast<FunctionDecl>(declaration);
            function && !function->isImplicit() &&
            m_context.getSourceManager().isInMainFile(function->getLocation()))
            rewriteFunction(*function, edits);
    if (m_twin.sites.size() > 0xffff || m_twin.objects.size() > 0xfff || m_twin.parameters.size() > 0xfe)
        throw Unsupported("it has more than 65,535 accesses, 4,095 objects or 254 parameters");
    describeUses();
    m_twin.source = configuration() + clscopeRuntime + (m_blocks ? clscopeCountingRuntime : "") +
                    m_text.edited({0, m_text.all().size()}, edits);
    m_twin.reliesOnGroupLimit = m_intervals.usedGroupLimit();
    return std::move(m_twin);
}

void Rewriter::rewriteFunction(const FunctionDecl& function, Edits& edits) {
    const std::string_view text = m_text.all();
    const std::size_t name = m_text.offsetOf(function.getLocation());
    const bool defines = function.doesThisDeclarationHaveABody();
    const Span header{startOfDeclaration(text, name),
                      defines ? m_text.offsetOf(function.getBody()->getBeginLoc()) : text.find(';', name)};
    const FunctionDecl* definition = function.getDefinition();
    const bool isUsed = m_survey.reaches(definition), isEntry = definition == &m_survey.kernel;

    Code code;
    if (!isKernel(function) || (isUsed && !isEntry))
        code = m_text.edited(header, {}) + ";\n";
    if (isUsed && (defines || !isEntry)) {
        m_locals.clear();
        code += twinHeader(function, header);
        code += defines ? twinBody(function) : ";";
    }
    edits.push_back(
        {{header.begin, defines ? m_text.endOf(function.getBody()) : header.end + 1}, "\n" + code});
}

Rewriter::Code Rewriter::twinName(const FunctionDecl* function) const {
    return fmt::format("_cs_{}_{}", function->getNameAsString(), m_text.offsetOf(function->getLocation()));
}

Rewriter::Code Rewriter::twinHeader(const FunctionDecl& function, Span header) {
    const std::size_t name = m_text.offsetOf(function.getLocation());
    const Span list = parameterList(m_text.all(), name);
    const Code own = function.param_empty() ? "" : m_text.edited(list, {}) + ", ";
    if (&function == &m_survey.kernel)
        return m_text.edited(header, {{list, own + kernelParameters()}});

    const FunctionDecl* definition = function.getDefinition();
    Code parameters = own + "_cs_Self _cs, const bool _cs_deep";
    for (const clang::ParmVarDecl* parameter : definition->parameters())
        if (parameter->getType()->isPointerType())
            parameters += ", _cs_Bounds " + m_companions.try_emplace(parameter, newName()).first->second;
    if (m_blocks)
        parameters += ", const uint _cs_round";
    if (isKernel(function))
        return fmt::format("void {}({})", twinName(definition), parameters);
    return m_text.edited(
        header, {{{name, name + function.getName().size()}, twinName(definition)}, {list, parameters}});
}

Rewriter::Code Rewriter::twinBody(const FunctionDecl& function) {
    const auto* body = cast<clang::CompoundStmt>(function.getBody());
    const bool isEntry = &function == &m_survey.kernel;
    Code prologue = isEntry ? kernelPrologue() : "";
    prologue += enterBlock(body);
    m_copiesStatements = m_request.inspects && (isEntry || !canBeCopied(body));
    Edits edits;
    collect(body, edits);

    const Span inside{m_text.startOf(body), m_text.endOf(body) - 1};
    const Code opening = m_text.edited({m_text.offsetOf(body->getBeginLoc()), inside.begin}, {}) + "\n";
    const Code statements = m_locals + prologue + m_text.edited(inside, edits) + "\n";
    if (!isEntry)
        return opening + statements + closeForks(body) + "}";
    if (!m_copiesKernel)
        return opening + "const bool _cs_deep = _CS_INSPECTS;\n" + statements +
               "_cs_exit: " + (m_blocks ? endCounting() : "_cs_end(_cs);") + "\n}";
    // The empty assembly keeps the compiler from moving what the copies have in common out of them.
    return fmt::format(
        "{0}{1}\nif (_cs_placeInSample(_cs_from, _cs_span, _cs_edge) != ~0u) {{\n"
        "__asm__ __volatile__(\"\");\nconst bool _cs_deep = true;\n{2}_cs_end(_cs);\n}} else {{\n"
        "const bool _cs_deep = false;\n{2}_cs_end(_cs);\n}}\n}}",
        opening, m_hoisted, statements);
}

/// On NVIDIA the inspection's registers would cost every group, unless inspected groups have a whole copy of
/// the kernel to themselves. Local variables are then declared in front of both copies.
bool Rewriter::canCopyKernel() const {
    if (m_request.target != twin::Target::Nvidia || !m_request.inspects ||
        m_survey.hasLabels(&m_survey.kernel))
        return false;
    std::vector<std::string> leftBehind;
    for (const Stmt* statement : partsOf(m_survey.kernel.getBody())) {
        const auto* declarations = dyn_cast<clang::DeclStmt>(statement);
        if (!declarations)
            continue;
        const Code code =
            " " + m_text.edited({m_text.offsetOf(statement->getBeginLoc()), m_text.endOf(statement)}, {});
        const auto isUsed = [&code](const std::string& name) { return code.find(name) != Code::npos; };
        if (isPinned(statement) && std::ranges::any_of(leftBehind, isUsed))
            return false;
        for (const clang::Decl* declaration : declarations->decls()) {
            const auto* variable = dyn_cast<VarDecl>(declaration);
            if (isPinned(statement) ? variable && !isPinned(variable) : isa<clang::EnumDecl>(declaration))
                return false;
            if (const auto* named = dyn_cast<clang::NamedDecl>(declaration); named && !isPinned(statement))
                leftBehind.push_back(" " + named->getNameAsString() + " ");
        }
    }
    return true;
}

Rewriter::Code Rewriter::kernelParameters() const {
    Code code = "__global ulong* _cs_state, ulong _cs_from, uint _cs_span, uint _cs_edge, uint _cs_cellMask, "
                "uint _cs_fuel";
    for (std::size_t i = 0; i < m_twin.parameters.size(); ++i) {
        const twin::Parameter& parameter = m_twin.parameters[i];
        if (parameter.kind == twin::Parameter::Kind::Pointer ||
            parameter.kind == twin::Parameter::Kind::Sampler)
            code += fmt::format(", ulong _cs_size{0}, ulong _cs_traits{0}", i);
        if (hasMap(parameter))
            code += fmt::format(", __global uchar* _cs_map{}", i);
    }
    return code;
}

Rewriter::Code Rewriter::kernelPrologue() {
    Code code =
        "_cs_Item _cs_item;\n_cs_Self const _cs = &_cs_item;\n"
        "_cs_begin(_cs, _cs_deep, _cs_state, _cs_from, _cs_span, _cs_edge, _cs_cellMask, _cs_fuel);\n";
    if (m_blocks)
        code += "const uint _cs_round = 0;\n_cs_beginCounting(_cs, _cs_span);\n";
    unsigned pointers = 0, samplers = 0;
    for (unsigned i = 0; i < m_twin.parameters.size(); ++i) {
        const twin::Parameter& parameter = m_twin.parameters[i];
        const clang::ParmVarDecl* declared = m_survey.kernel.getParamDecl(i);
        if (parameter.kind == twin::Parameter::Kind::Sampler && samplers < 16)
            code += fmt::format("_cs->samplers |= (uint)(_cs_traits{} >> 2) << {};\n", i, 2 * samplers++);
        if (parameter.kind != twin::Parameter::Kind::Pointer || parameter.name.empty())
            continue;
        const bool isMarked =
            parameter.space == twin::Space::Local && m_initialization.seesWritesTo(declared, parameter.space);
        code += fmt::format("{} = _cs_argument({}, _cs_size{}, {}, {}u | {} | {}, {}, {});\n",
                            companionOf(declared), addressOf(parameter.name, parameter.space), i,
                            objectOf(declared), (i + 1) << 24, traitsOf(parameter.space),
                            isMarked ? "_CS_MARKED" : "0",
                            hasMap(parameter) ? fmt::format("_cs_traits{}", i) : "0",
                            hasMap(parameter) ? fmt::format("_cs_map{}", i) : "0");
        if (m_findsObjects)
            code += fmt::format("_cs->objects[{}] = {};\n", pointers++, companionOf(declared));
    }
    return code;
}

Rewriter::Code Rewriter::configuration() const {
    using twin::FaultKind, twin::Report;
    const bool subGroupBarriers = std::ranges::any_of(m_survey.nodes, [](const Stmt* node) {
        const auto* assembly = dyn_cast<clang::GCCAsmStmt>(node);
        return assembly ? assembly->getAsmString()->getString().contains("bar")
                        : builtinOf(node) == Builtin::SubGroup &&
                              calledName(cast<CallExpr>(node)) == "sub_group_barrier";
    });
    const std::vector<std::pair<const char*, std::size_t>> constants{
        {"INSPECTS", m_request.inspects},
        {"COUNTS", m_request.counts},
        {"CPU", m_request.target == twin::Target::Cpu},
        {"UNEVEN_GROUPS", m_request.units.front().standard >= "CL2"},
        {"SUB_GROUP_BARRIERS", subGroupBarriers},
        {"OBJECTS", m_findsObjects ? std::max<std::size_t>(m_findable.size(), 1) : 1},
        {"FORKS", std::max<std::size_t>(m_forks.size(), 1)},
        {"LARGEST_GROUP", twin::largestGroup},
        {"REPORT_WORDS", sizeof(Report) / 8},
        {"FIRST_SLOT", offsetof(Report, faults) / 8},
        {"SLOTS", Report().faults.size()},
        {"OUT_OF_FUEL", Report::OutOfFuel},
        {"OUT_OF_CELLS", Report::OutOfCells},
        {"OUT_OF_SLOTS", Report::OutOfSlots},
        {"STRAY_POINTER", Report::StrayPointer},
        {"MAPPED", twin::Mapped},
        {"INTERIOR", twin::Interior},
        {"CONTENDED", twin::Contended},
        {"ACROSS_GROUPS", twin::AcrossGroups},
        {"ACROSS_BARRIER", twin::AcrossBarrier},
        {"OUT_OF_BOUNDS", static_cast<int>(FaultKind::OutOfBounds)},
        {"MISALIGNED", static_cast<int>(FaultKind::Misaligned)},
        {"UNWRITTEN", static_cast<int>(FaultKind::Unwritten)},
        {"RACE", static_cast<int>(FaultKind::Race)},
        {"SAME_VALUE", static_cast<int>(FaultKind::SameValue)},
        {"DIVERGENCE", static_cast<int>(FaultKind::Divergence)},
        {"UNDEFINED", static_cast<int>(FaultKind::Undefined)},
        {"OUTSIDE_IMAGE", static_cast<int>(FaultKind::OutsideImage)},
        {"MADE_NAN", static_cast<int>(FaultKind::MadeNan)},
        {"MADE_INF", static_cast<int>(FaultKind::MadeInf)},
    };
    Code code = m_blocks ? countingConfiguration() : "";
    for (const auto& [name, value] : constants)
        code += fmt::format("#define _CS_{} {}\n", name, value);
    return code;
}

void Rewriter::describeUses() {
    m_twin.uses.resize(m_twin.parameters.size());
    const auto note = [this](const Origins::Set& origins, bool reads, bool writes, bool isInspected) {
        for (std::size_t i = 0; i < m_twin.uses.size(); ++i) {
            if (origins.contains(m_survey.kernel.getParamDecl(i)) || origins.contains(nullptr)) {
                m_twin.uses[i].reads |= reads;
                m_twin.uses[i].writes |= writes;
                m_twin.uses[i].isInspected &= isInspected && !origins.contains(nullptr);
            }
        }
    };
    for (const Access& access : m_survey.accesses)
        note(m_origins.of(access), access.reads, access.writes, builtinOf(access.operation) != Builtin::Copy);
    for (const Stmt* node : m_survey.nodes) {
        const Builtin builtin = builtinOf(node);
        if (builtin == Builtin::None || !accessesOf(node).empty())
            continue;
        for (const Expr* argument : cast<CallExpr>(node)->arguments())
            if (argument->getType()->isPointerType() || argument->getType()->isImageType())
                note(m_origins.ofPointer(argument), builtin != Builtin::ImageWrite,
                     argument->getType()->isImageType() && builtin != Builtin::ImageRead &&
                         !calledName(cast<CallExpr>(node)).starts_with("get_"),
                     false);
    }
    for (std::size_t i = 0; i < m_twin.uses.size(); ++i) {
        const clang::ParmVarDecl* parameter = m_survey.kernel.getParamDecl(i);
        if (m_twin.parameters[i].kind == twin::Parameter::Kind::Other ||
            !m_initialization.seesWritesTo(parameter, m_twin.parameters[i].space) ||
            m_survey.usageOf(parameter).inAssembly)
            m_twin.uses[i] = {true, true, true, false};
    }
}

std::uint32_t Rewriter::siteOf(const Stmt* node, twin::Site::Kind kind, QualType type, const Stmt* key) {
    const auto [entry, isNew] = m_sites.try_emplace({key ? key : node, kind}, m_twin.sites.size());
    if (isNew) {
        const auto* expression = cast<Expr>(node)->IgnoreParenImpCasts();
        twin::Site site{.kind = kind, .line = m_text.lineAt(expression->getExprLoc())};
        if (kind != twin::Site::Kind::Condition && builtinOf(node) != Builtin::None)
            site.function = calledName(cast<CallExpr>(node));
        if (!type.isNull()) {
            site.type = describeType(m_context, type).name;
            site.bytes = bytesOf(m_context, type);
        }
        m_twin.sites.push_back(site);
    }
    return entry->second;
}

std::uint32_t Rewriter::objectOf(const clang::ValueDecl* declaration) {
    const auto [entry, isNew] = m_objects.try_emplace(declaration, m_twin.objects.size());
    if (!isNew)
        return entry->second;
    using Kind = twin::Object::Kind;
    QualType type = declaration->getType();
    twin::Object object{.kind = isa<clang::FieldDecl>(declaration) ? Kind::Member : Kind::Variable,
                        .name = declaration->getNameAsString(),
                        .bytes = bytesOf(m_context, type),
                        .isArray = type->isArrayType()};
    if (isa<clang::ParmVarDecl>(declaration) && declaration->getDeclContext() == &m_survey.kernel) {
        object.kind = Kind::Argument;
        if (type->isPointerType()) {
            type = type->getPointeeType();
            object.bytes = 0;
            object.isArray = true;
        }
    }
    object.space = spaceOf(type);
    object.element = describeType(m_context, m_context.getBaseElementType(type));
    m_twin.objects.push_back(object);
    return entry->second;
}

} // namespace clscope::instrument
