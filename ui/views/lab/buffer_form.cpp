#include "ui/views/lab/buffer_form.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/lab/buffer_plan.h"
#include "ui/state/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace clscope::ui {

using lab::BufferSpec;

namespace {

void renameBuffer(lab::Experiment& experiment, const std::string& from, const std::string& to) {
    const auto rename = [&](std::string& name) {
        if (name == from)
            name = to;
    };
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
    if (!experiment().buffer(name))
        return addHint("Select one of the experiment's buffers under Output.");
    m_parameter = lab::parameterTaking(experiment(), name, document().program());
    addName();
    addTypeAndShape();
    if (spec().parent.empty())
        addContents();
    else
        addCount("First byte", "0", field(&BufferSpec::origin));
    addResult();
    addHeading("Memory flags");
    addFlag("Kernels", {"read_write", "read_only", "write_only"});
    addFlag("Host", {"any access", "host_read_only", "host_write_only", "host_no_access"});
    if (spec().parent.empty())
        addFlag("Placement", {"the driver's", "alloc_host_ptr", "use_host_ptr"});
    addRow("", checkField("Pass its bytes as any type", field(&BufferSpec::reinterpret)));
}

void BufferForm::addTypeAndShape() {
    const QStringList types{"float", "float2", "float4", "double", "half", "int",   "uint",
                            "long",  "ulong",  "short",  "ushort", "char", "uchar", "uchar4"};
    addRow(
        "Type",
        choiceField(types,
                    m_parameter && !m_parameter->isImage() ? qt(m_parameter->typeName()) : "the parameter's",
                    field(&BufferSpec::type)),
        [this] {
            if (!spec().type.empty() && !data::parseElementType(spec().type))
                throw Error(excerpt(spec().type) + " is not an OpenCL C type, like float, uchar or int4");
            return "";
        });
    addRow("Shape",
           textField(spec().fill.starts_with('@') ? "the file's" : "1024, 480x640 or M, K",
                     field(&BufferSpec::shape)),
           [this] {
               const std::string shape =
                   data::formatShape(lab::shapeOf(experiment(), spec(), document().program()));
               return shape == spec().shape ? "" : "= " + shape;
           });
}

std::optional<data::ElementType> BufferForm::elementType() const {
    if (!spec().type.empty() || !m_parameter)
        return data::parseElementType(spec().type);
    return m_parameter->element;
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
    const bool byField = m_parameter && !m_parameter->layout.fields.empty() &&
                         (spec().fill.empty() || spec().fill.starts_with('{'));
    const Check check = [this] {
        if (spec().fill != "none" && !spec().fill.starts_with('{'))
            checkContents(spec().fill, elementType());
        return "";
    };
    addRow("Fill", fill, check, fileButton("Fill it from a file", [this] {
               if (const std::optional<std::string> file = askForDataFile())
                   emit fileChosen(std::string(m_name), *file);
           }));
    if (byField) {
        addStructFields(".", m_parameter->layout, field(&BufferSpec::fill));
        connect(&document(), &LabDocument::edited, fill, [this, fill] {
            const QSignalBlocker notAnEdit(fill);
            if (!fill->hasFocus() && widget()->isAncestorOf(fill))
                fill->setEditText(qt(spec().fill));
        });
    }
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
    auto* automatic =
        checkField("A tolerance that suits its type and values", field(&BufferSpec::automaticTolerance));
    auto* expect = new QLineEdit(qt(spec().expect));
    expect->setPlaceholderText("@FILE or a generator");
    connect(expect, &QLineEdit::textEdited, this, [this, automatic](const QString& text) {
        document().edit([&](lab::Experiment& experiment) {
            experiment.buffer(m_name)->startExpecting(text.trimmed().toStdString());
        });
        automatic->setChecked(spec().automaticTolerance);
    });
    const Check check = [this] {
        checkContents(spec().expect, elementType());
        return "";
    };
    addRow("Expect", expect, check, fileButton("Compare it with a file", [this] {
               const std::optional<std::string> file = askForDataFile();
               if (!file || !experiment().buffer(m_name))
                   return;
               document().restructure(
                   [&](lab::Experiment& experiment) { experiment.buffer(m_name)->startExpecting(*file); });
               emit expectationChosen();
           }));
    addRow("", automatic);
    const Member<data::Tolerance> tolerance = field(&BufferSpec::tolerance);
    addAmount("Absolute ±", "0",
              [=](lab::Experiment& experiment) -> double& { return tolerance(experiment).absolute; });
    addAmount("Relative ±", "0",
              [=](lab::Experiment& experiment) -> double& { return tolerance(experiment).relative; });
    for (const char* name : {"Absolute ±", "Relative ±"}) {
        auto* amount = widget()->findChild<QLineEdit*>(name);
        amount->setDisabled(automatic->isChecked());
        connect(automatic, &QCheckBox::toggled, amount, &QWidget::setDisabled);
    }
    addRow("Save to", textField("out.npy, .csv, .png or raw", field(&BufferSpec::save)));
}

} // namespace clscope::ui
