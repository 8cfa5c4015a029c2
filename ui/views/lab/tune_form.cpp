#include "ui/views/lab/tune_form.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/lab/code_hints.h"
#include "core/lab/experiment/build_options.h"
#include "core/lab/experiment/expression.h"
#include "core/lab/tuning/space.h"
#include "ui/state/detected_devices.h"
#include "ui/state/text.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QRegularExpression>
#include <QToolButton>

namespace clscope::ui {

using lab::Experiment;

namespace {

/// Counting is done at each key stroke, so it is left to the sweep beyond this.
constexpr double maxCountedCombinations = 50'000;

template <typename Value>
LabForm::Member<Value> inSweep(Value lab::Sweep::* member) {
    return [member](Experiment& experiment) -> Value& { return experiment.sweep.*member; };
}

template <typename Value>
LabForm::Member<Value> inMeasure(Value lab::Measure::* member) {
    return [member](Experiment& experiment) -> Value& { return experiment.measure.*member; };
}

std::vector<std::string> itemsOf(const std::string& text, std::string_view separators) {
    std::vector<std::string> items = split(text, separators);
    std::erase(items, "");
    return items;
}

/// "TILE=8,16 UNROLL=1, 4"
lab::Pairs parseDefines(const QString& text) {
    lab::Pairs defines;
    for (const QString& item :
         QString(text).replace(QRegularExpression(R"(\s*([=,])\s*)"), "\\1").split(' ', Qt::SkipEmptyParts)) {
        if (!item.contains('='))
            throw Error(excerpt(item.toStdString()) + " has no name; write it like TILE=8,16");
        const std::string name = item.section('=', 0, 0).remove(QRegularExpression("^-D")).toStdString();
        defines.emplace_back(name, joined(lab::sweptValuesOf(name, item.section('=', 1).toStdString())));
    }
    return defines;
}

std::string variantCountOf(const Experiment& experiment, const lab::Program& program) {
    double combinations = static_cast<double>(std::max<std::size_t>(1, experiment.sweep.local.size()));
    for (const auto& [name, values] : experiment.sweep.defines)
        combinations *= static_cast<double>(split(values).size());
    try {
        return combinations > maxCountedCombinations
                   ? ""
                   : counted(lab::VariantSpace(experiment, program).size(), "variant");
    } catch (const Error&) {
        return "no variants"; // The field at fault says why.
    }
}

} // namespace

TimingForm::TimingForm(LabDocument& document) : LabForm(document) {
    connect(&document, &LabDocument::restructured, this, &TimingForm::showFields);
}

void TimingForm::showFields() {
    restart();
    addCount("Repeats", "none; 10 once there is tuning or a baseline", inMeasure(&lab::Measure::repeat));
    addCount("Warm-ups", "none", inMeasure(&lab::Measure::warmup));
    addAmount("Timeout (s)", "none; 30 when tuning", inMeasure(&lab::Measure::timeout));
    if (experiment().steps.size() > 1)
        addCount("Timed step", "the last launch", inSweep(&lab::Sweep::step));
    addHint("Each launch runs once with checks inside the kernel. Its repeats run without them, on restored "
            "inputs.");
    const lab::Baseline& baseline = experiment().baseline;
    if (baseline.time == 0)
        return;
    QToolButton* unpin = flatButton("Unpin", "Forget the baseline", [this] {
        document().restructure([](Experiment& experiment) { experiment.baseline = {}; });
    });
    addRow("Baseline", new Caption(qt(formatDuration(baseline.time) + ", " + baseline.label)), {}, unpin);
}

TuneForm::TuneForm(LabDocument& document) : LabForm(document) {
    connect(&document, &LabDocument::restructured, this, &TuneForm::showFields);
    connect(&document, &LabDocument::edited, this, [this] {
        if (!std::ranges::is_permutation(defineNames(), m_shownNames) &&
            !isAncestorOf(window()->focusWidget()))
            showFields();
    });
    whenDevicesDetected(this, [this](const devices::Inventory& inventory) {
        m_inventory = inventory;
        showFields();
    });
}

std::vector<std::string> TuneForm::defineNames() const {
    lab::Pairs defines = experiment().sweep.defines;
    for (const auto& [name, value] : lab::tunableDefinesOf(document().program(), experiment().options))
        lab::assign(defines, name, value);
    std::vector<std::string> names(defines.size());
    std::ranges::transform(defines, names.begin(), &lab::Pairs::value_type::first);
    return names;
}

void TuneForm::vary(Experiment& experiment, const std::string& name, const std::string& values) const {
    lab::assign(experiment.sweep.defines, name, values);
    // As an option, a default is the baseline, and the sizes can follow it.
    const lab::Pairs tunable = lab::tunableDefinesOf(document().program(), experiment.options);
    if (const std::string* own = lab::valueOf(tunable, name);
        own && !lab::valueOf(lab::definesOf(experiment.options), name))
        experiment.options = lab::withDefine(experiment.options, name, *own);
}

void TuneForm::suggestValues() {
    document().restructure([this](Experiment& experiment) {
        const lab::Pairs tunable = lab::tunableDefinesOf(document().program(), experiment.options);
        for (const auto& [name, value] : tunable)
            vary(experiment, name, lab::valuesAround(value));
        if (experiment.steps.empty())
            return;
        if (const std::string local = lab::localSizeFollowing(tunable, experiment.steps.back().local);
            !local.empty())
            experiment.sweep.local = {local};
        if (!experiment.sweep.empty())
            return;
        const std::array<const char*, 3> usual{"16;32;64;128;256", "8,8;16,8;16,16;32,4;32,8;64,4",
                                               "4,4,4;8,4,4;8,8,4;16,4,4;32,4,2"};
        const std::size_t dimensions = lab::splitExpressions(experiment.steps.back().global).size();
        experiment.sweep.local = split(usual[std::clamp<std::size_t>(dimensions, 1, 3) - 1], ";");
    });
}

void TuneForm::showFields() {
    restart();
    addHeading("Values to try");
    m_shownNames = defineNames();
    for (const std::string& name : m_shownNames)
        addDefine(name);
    addNewDefines();
    addLists();
    addSearch();
    addDevices();
}

void TuneForm::addDefine(const std::string& name) {
    const std::string* values = lab::valueOf(experiment().sweep.defines, name);
    const auto apply = [this, name](Experiment& experiment, const std::string& text) {
        if (text.empty())
            std::erase_if(experiment.sweep.defines, [&](const auto& define) { return define.first == name; });
        else
            vary(experiment, name, text);
    };
    addParsed(qt(name), values ? qt(joined(split(*values))) : "", "not varied", apply, [this, name] {
        if (const std::string* swept = lab::valueOf(experiment().sweep.defines, name))
            lab::sweptValuesOf(name, *swept);
        if (!lab::usesDefine(experiment(), name))
            return std::string("not in the code");
        const lab::Pairs defines = lab::definesOf(experiment().options);
        const std::string* own = lab::valueOf(defines, name);
        return own ? "now " + *own : "";
    });
}

/// What is typed here becomes rows of its own once it is complete.
void TuneForm::addNewDefines() {
    auto* field = new QLineEdit;
    field->setPlaceholderText("more, such as UNROLL=1,2,4");
    connect(field, &QLineEdit::textEdited, this, [this] { document().edit([](Experiment&) {}); });
    connect(field, &QLineEdit::editingFinished, this, &TuneForm::takeNewDefines);
    m_newDefines = field;
    addRow("-D values", field, [field] {
        parseDefines(field->text());
        return "";
    });
}

void TuneForm::takeNewDefines() {
    lab::Pairs defines;
    try {
        defines = parseDefines(m_newDefines->text());
    } catch (const Error&) {
        return; // The field shows why.
    }
    if (defines.empty())
        return;
    document().restructure([&](Experiment& experiment) {
        for (const auto& [name, values] : defines)
            vary(experiment, name, values);
    });
}

void TuneForm::addLists() {
    const lab::Sweep& sweep = experiment().sweep;
    const auto applySizes = [](Experiment& experiment, const std::string& text) {
        const QString packed = qt(text).replace(QRegularExpression(R"(\s*,\s*)"), ",");
        const bool plain = text.find_first_not_of("0123456789x,; ") == std::string::npos;
        experiment.sweep.local = itemsOf(packed.toStdString(), plain ? "; " : ";");
    };
    addParsed("Local sizes", qt(joined(sweep.local, "; ")), "the step's own, or 8,8; TILE,TILE", applySizes,
              [this] {
                  for (const std::string& local : experiment().sweep.local)
                      lab::checkSweptLocalSize(experiment(), local, document().program());
                  return "";
              });
    const auto applyConstraints = [](Experiment& experiment, const std::string& text) {
        experiment.sweep.constraints = itemsOf(text, ";");
    };
    addParsed("Constraints", qt(joined(sweep.constraints, "; ")), "such as A <= B; A * B <= 256",
              applyConstraints, [this] {
                  for (const std::string& constraint : experiment().sweep.constraints)
                      lab::checkSweepExpression(experiment(), constraint, document().program());
                  return experiment().sweep.empty() ? "" : variantCountOf(experiment(), document().program());
              });
}

void TuneForm::addSearch() {
    addHeading("For a large space");
    addAmount("Budget (s)", "none", inSweep(&lab::Sweep::budget));
    addCount("Most variants", "all", inSweep(&lab::Sweep::maxVariants));
    auto* strategy = new QComboBox;
    strategy->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    strategy->addItems(
        {"Guided if limited, else in order", "In order", "At random", "Guided by the times so far"});
    strategy->setCurrentIndex(static_cast<int>(experiment().sweep.strategy));
    connect(strategy, &QComboBox::activated, this, [this](int index) {
        document().edit(
            [&](Experiment& experiment) { experiment.sweep.strategy = static_cast<lab::Strategy>(index); });
    });
    addRow("Search", strategy);
    addCount("Jobs", "one for each processor", inSweep(&lab::Sweep::jobs));
}

void TuneForm::addDevices() {
    std::vector<devices::Device> all;
    for (const devices::Platform& platform : m_inventory.platforms)
        all.insert(all.end(), platform.devices.begin(), platform.devices.end());
    if (all.size() < 2 && experiment().sweep.devices.empty())
        return;
    addHeading("Compare devices");
    for (const devices::Device& device : all) {
        auto* box = new QCheckBox(qt(device.name).replace('&', "&&"));
        box->setMinimumWidth(60);
        box->setChecked(std::ranges::count(experiment().sweep.devices, device.id) > 0);
        connect(box, &QCheckBox::toggled, this, [this, id = device.id](bool checked) {
            document().edit([&](Experiment& experiment) {
                std::erase(experiment.sweep.devices, id);
                if (checked)
                    experiment.sweep.devices.push_back(id);
            });
        });
        addRow(qt(device.id), box);
    }
}

} // namespace clscope::ui
