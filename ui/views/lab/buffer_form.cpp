#include "ui/views/lab/buffer_form.h"

#include "ui/state/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace clscope::ui {

using lab::BufferSpec;

namespace {

void renameBuffer(lab::Experiment& experiment, const std::string& from, const std::string& to) {
    const auto rename = [&](std::string& name) { name = name == from ? to : name; };
    for (BufferSpec& spec : experiment.buffers) {
        rename(spec.name);
        rename(spec.parent);
    }
    for (lab::Step& step : experiment.steps) {
        rename(step.buffer);
        for (auto& [parameter, value] : step.arguments)
            rename(value);
    }
}

} // namespace

BufferForm::BufferForm(LabDocument& document) : LabForm(document) {
    connect(&document, &LabDocument::restructured, this, [this] { showBuffer(m_name); });
}

void BufferForm::showBuffer(const std::string& name) {
    restart();
    m_name = name;
    const BufferSpec* spec = experiment().buffer(name);
    if (!spec)
        return addHint("Select one of the experiment's buffers in the list.");
    addName();
    addRow("Type", choiceField({"float", "float2", "float4", "double", "half", "int", "uint", "long", "ulong",
                                "short", "ushort", "char", "uchar", "uchar4"},
                               "the parameter's", field(&BufferSpec::type)));
    addRow("Shape", textField(spec->fill.starts_with('@') ? "the file's" : "1024 or 480x640",
                              field(&BufferSpec::shape)));
    if (spec->parent.empty()) {
        addContents();
    } else {
        addRow("First byte", countField(field(&BufferSpec::origin)));
        addDetail("in " + qt(spec->parent));
    }
    addRow("", checkField("Pass as any type", field(&BufferSpec::reinterpret)));
    addHeading("Memory flags");
    addFlag("Kernels", {"read_write", "read_only", "write_only"});
    addFlag("Host", {"any access", "host_read_only", "host_write_only", "host_no_access"});
    if (spec->parent.empty())
        addFlag("Placement", {"the driver's", "alloc_host_ptr", "use_host_ptr"});
    addResult();
}

void BufferForm::addName() {
    auto* name = new QLineEdit(qt(m_name));
    connect(name, &QLineEdit::editingFinished, this, [this, name] {
        const std::string wish = name->text().trimmed().toStdString();
        if (wish.empty() || wish == m_name || !experiment().buffer(m_name))
            return name->setText(qt(m_name));
        const std::string before = std::exchange(m_name, experiment().unusedName(wish));
        const std::string after = m_name;
        document().restructure([&](lab::Experiment& experiment) { renameBuffer(experiment, before, after); });
        emit renamed(after);
    });
    addRow("Name", name);
}

void BufferForm::addContents() {
    QComboBox* fill = choiceField({"zeros", "constant(1)", "ramp", "ramp(0, 0.5)", "random(1)",
                                   "random(1, -1, 1)", "values(1, 2, 3)", "none"},
                                  "zeros", field(&BufferSpec::fill));
    fill->setToolTip(
        "constant(VALUE), ramp(START, STEP), random(SEED, LOW, HIGH), @FILE, or none to leave it untouched");
    addRow("Fill", fill, button("Fill it from a .npy, CSV, PNG or raw file", [this] {
               if (const std::optional<std::string> file = askForDataFile())
                   emit fileChosen(std::string(m_name), *file);
           }));
    addRow("", checkField("Refill before each run", field(&BufferSpec::refill)));
}

/// One of `flags`, of which the first stands for none.
void BufferForm::addFlag(const QString& label, const QStringList& flags) {
    const auto placeOf = [flags](const std::string& flag) {
        return flags.indexOf(qt(flag).toLower().remove("cl_mem_"));
    };
    auto* choice = new QComboBox;
    choice->addItems(flags);
    for (const std::string& flag : experiment().buffer(m_name)->flags)
        if (placeOf(flag) >= 0)
            choice->setCurrentIndex(static_cast<int>(placeOf(flag)));
    connect(choice, &QComboBox::currentIndexChanged, this, [this, flags, placeOf](int index) {
        document().edit([&](lab::Experiment& experiment) {
            std::vector<std::string>& chosen = experiment.buffer(m_name)->flags;
            std::erase_if(chosen, [&](const std::string& flag) { return placeOf(flag) >= 0; });
            if (index > 0)
                chosen.push_back(flags[index].toStdString());
        });
    });
    addRow(label, choice);
}

void BufferForm::addResult() {
    addHeading("After a run");
    addRow("Expect", textField("@FILE or a generator", field(&BufferSpec::expect)),
           button("Compare it with a file", [this] {
               const std::optional<std::string> file = askForDataFile();
               if (!file || !experiment().buffer(m_name))
                   return;
               document().restructure(
                   [&](lab::Experiment& experiment) { experiment.buffer(m_name)->expect = *file; });
               emit expectationChosen();
           }));
    const Member<data::Tolerance> tolerance = field(&BufferSpec::tolerance);
    addRow("Absolute ±", amountField([=](lab::Experiment& experiment) -> double& {
               return tolerance(experiment).absolute;
           }));
    addRow("Relative ±", amountField([=](lab::Experiment& experiment) -> double& {
               return tolerance(experiment).relative;
           }));
    addRow("Save to", textField("out.npy, .csv, .png or raw", field(&BufferSpec::save)));
}

} // namespace clscope::ui
