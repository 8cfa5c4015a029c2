#include "core/record/host_structs.h"

#include <dwarf.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <ranges>

namespace clscope::record {
namespace {

using session::HostStruct;

constexpr std::size_t mostMembers = 128, mostStructs = 64;

template <typename Use>
void forChildren(Dwarf_Die* parent, Use use) {
    Dwarf_Die child{};
    for (int more = dwarf_child(parent, &child); more == 0; more = dwarf_siblingof(&child, &child))
        use(&child);
}

/// An entry's type, past typedefs and qualifiers.
struct EntryType {
    Dwarf_Die type{};
    int tag = 0; ///< Zero if it has none.
    std::string name;
    Dwarf_Word bytes = 0;

    explicit EntryType(Dwarf_Die* entry) {
        Dwarf_Attribute attribute{};
        Dwarf_Die named{};
        if (!dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &named) ||
            dwarf_peel_type(&named, &type) != 0)
            return;
        tag = dwarf_tag(&type) == DW_TAG_class_type ? DW_TAG_structure_type : dwarf_tag(&type);
        dwarf_aggregate_size(&type, &bytes);
        const char* own = dwarf_diename(&type);
        for (Dwarf_Die* next = &named; !own && next && dwarf_tag(next) != dwarf_tag(&type);
             next = dwarf_formref_die(dwarf_attr(next, DW_AT_type, &attribute), next))
            own = dwarf_diename(next);
        name = own ? own : "";
    }
};

bool addMembers(Dwarf_Die* record, const std::string& prefix, std::uint64_t start, int depth,
                HostStruct& whole);

bool addValue(EntryType value, const std::string& name, std::uint64_t offset, int depth, HostStruct& whole) {
    if (value.tag == DW_TAG_structure_type)
        return addMembers(&value.type, name.empty() ? "" : name + '.', offset, depth + 1, whole);
    if (value.tag == DW_TAG_array_type) {
        const EntryType element(&value.type);
        if (element.tag == DW_TAG_structure_type)
            return addValue(element, name + "[0]", offset, depth, whole) &&
                   (value.bytes <= element.bytes ||
                    addValue(element, name + "[1]", offset + element.bytes, depth, whole));
        value.tag = element.tag;
    }
    whole.members.push_back({name, offset, value.bytes});
    // The vectors of cl_platform.h are unions.
    return value.tag == DW_TAG_base_type || value.tag == DW_TAG_enumeration_type ||
           value.tag == DW_TAG_union_type;
}

/// False if it has something that a kernel's struct would not, such as a pointer.
bool addMembers(Dwarf_Die* record, const std::string& prefix, std::uint64_t start, int depth,
                HostStruct& whole) {
    constexpr int deepest = 8;
    bool isPlain = depth < deepest;
    forChildren(record, [&](Dwarf_Die* member) {
        const bool isBase = dwarf_tag(member) == DW_TAG_inheritance;
        if (!isPlain || (!isBase && dwarf_tag(member) != DW_TAG_member) ||
            dwarf_hasattr(member, DW_AT_declaration))
            return;
        Dwarf_Attribute attribute{};
        Dwarf_Word offset = 0;
        dwarf_formudata(dwarf_attr(member, DW_AT_data_member_location, &attribute), &offset);
        const char* name = dwarf_diename(member);
        EntryType type(member);
        isPlain = whole.members.size() < mostMembers && !dwarf_hasattr(member, DW_AT_bit_size) &&
                  (!name && type.tag == DW_TAG_structure_type
                       ? addMembers(&type.type, prefix, start + offset, depth + 1, whole)
                       : addValue(type, prefix + (name ? name : ""), start + offset, depth, whole));
    });
    return isPlain;
}

/// The members of the standard library's classes have such names.
bool isReserved(const char* name) {
    return name && name[0] == '_' &&
           (name[1] == '_' || std::isupper(static_cast<unsigned char>(name[1])) != 0);
}

/// The parameters of a pack are "values#0" and so on, or have no name.
std::string variableNameOf(Dwarf_Die* variable) {
    const char* name = dwarf_diename(variable);
    return name ? std::string(name, std::strcspn(name, "#")) : "";
}

} // namespace

void HostStructs::addReachedFrom(Dwarf_Die* entry, const std::string& variable, int steps, Found& found) {
    EntryType reached(entry);
    if (steps == 0 || found.size() >= mostStructs)
        return;
    if (reached.tag == DW_TAG_pointer_type || reached.tag == DW_TAG_reference_type ||
        reached.tag == DW_TAG_rvalue_reference_type || reached.tag == DW_TAG_array_type)
        return addReachedFrom(&reached.type, variable, steps - 1, found);
    if (reached.tag != DW_TAG_structure_type)
        return;

    const auto [known, isNew] = m_structs.try_emplace(reached.type.addr);
    if (HostStruct layout{reached.name, reached.bytes};
        isNew && addMembers(&reached.type, "", 0, 0, layout) && layout.members.size() > 1 &&
        !isReserved(layout.members.front().name.c_str()))
        known->second = std::move(layout);
    if (known->second && std::ranges::count(found, Found::value_type(variable, &*known->second)) == 0)
        found.emplace_back(variable, &*known->second);
    // A container holds what its template is given.
    forChildren(&reached.type, [&](Dwarf_Die* child) {
        if (dwarf_tag(child) == DW_TAG_template_type_parameter)
            addReachedFrom(child, variable, steps - 1, found);
        else if (dwarf_tag(child) == DW_TAG_member && !isReserved(dwarf_diename(child)))
            addReachedFrom(child, variableNameOf(child), steps - 1, found);
    });
}

const HostStructs::Found& HostStructs::ofScope(Dwarf_Die* scope) {
    constexpr int mostSteps = 4;
    const auto [known, isNew] = m_scopes.try_emplace(scope->addr);
    Found& found = known->second;
    const auto add = [&](Dwarf_Die* child) {
        if (dwarf_tag(child) == DW_TAG_variable || dwarf_tag(child) == DW_TAG_formal_parameter)
            addReachedFrom(child, variableNameOf(child), mostSteps, found);
    };
    if (isNew)
        forChildren(scope, [&](Dwarf_Die* child) {
            if (dwarf_tag(child) == DW_TAG_GNU_formal_parameter_pack)
                forChildren(child, add);
            else
                add(child);
        });
    return found;
}

std::vector<HostStruct> HostStructs::inScopes(std::span<Dwarf_Die> scopes) {
    std::vector<HostStruct> structs;
    for (Dwarf_Die& scope : scopes | std::views::reverse)
        for (const auto& [variable, layout] : ofScope(&scope))
            structs.emplace_back(*layout).variable = variable;
    return structs;
}

} // namespace clscope::record
