#include "ui/views/lab/step_form.h"

#include "ui/state/text.h"

#include <QComboBox>
#include <QLineEdit>

namespace clscope::ui {

using lab::Parameter;
using lab::Step;

void StepForm::showStep(int index) {
    m_index = index;
    restart();
    if (index < 0)
        return addHint("Write or open a kernel. Its parameters appear here as soon as it builds.");
    const Step& step = experiment().steps[index];
    if (!step.note.empty())
        addHint(qt(step.note));
    if (step.action == lab::Action::Launch)
        addLaunch(step);
    else
        addBufferAction(step);
    if (!step.expectFinding.empty())
        addRow("Must find", textField("nothing", field(&Step::expectFinding)));
}

void StepForm::addLaunch(const Step& step) {
    auto* kernels = new QComboBox;
    kernels->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const lab::KernelSignature& kernel : document().program().kernels)
        kernels->addItem(qt(kernel.name));
    const lab::KernelSignature* kernel = document().program().find(step.kernel);
    if (!kernel)
        kernels->addItem(qt(step.kernel));
    kernels->setCurrentText(qt(kernel ? kernel->name : step.kernel));
    connect(kernels, &QComboBox::currentTextChanged, this, [this](const QString& name) {
        document().restructure(
            [&](lab::Experiment& experiment) { experiment.steps[m_index].kernel = name.toStdString(); });
    });
    addRow("Kernel", kernels);
    addRow("Global size", textField("1024 or 640,480", field(&Step::global)));
    addRow("Local size", textField("the driver's choice", field(&Step::local)));
    addRow("Offset", textField("none", field(&Step::offset)));

    if (!step.arguments.empty())
        addHeading("Arguments");
    for (const auto& [name, value] : step.arguments) {
        const Parameter* parameter = nullptr;
        for (std::size_t index = 0; kernel && index < kernel->parameters.size(); ++index)
            if (kernel->parameters[index].name == name)
                parameter = &kernel->parameters[index];
        addArgument(name, parameter);
    }
}

void StepForm::addArgument(const std::string& name, const Parameter* parameter) {
    const Member<std::string> value = [name, index = m_index](lab::Experiment& experiment) -> std::string& {
        return std::ranges::find(experiment.steps[index].arguments, name, &lab::Pairs::value_type::first)
            ->second;
    };
    const QString type = parameter ? qt(parameter->declaredType()) : "";
    const bool takesBuffer =
        parameter
            ? parameter->takesBuffer()
            : experiment().buffer(*lab::valueOf(experiment().steps[m_index].arguments, name)) != nullptr;
    QWidget* editor = nullptr;
    QWidget* chooser = nullptr;
    if (takesBuffer) {
        editor = choiceField(bufferNames(), "a buffer", value);
        chooser = button("Fill this buffer from a .npy, CSV, PNG or raw file", [this, name] {
            if (const std::optional<std::string> fill = askForDataFile()) {
                const std::string* given = lab::valueOf(experiment().steps[m_index].arguments, name);
                // A copy, because the receiver replaces the experiment that `given` points into.
                const std::string buffer = given && experiment().buffer(*given) ? *given : name;
                emit fileChosen(buffer, *fill);
            }
        });
    } else if (parameter && parameter->kind == Parameter::Kind::Sampler) {
        editor = choiceField({"nearest,clamp_to_edge", "nearest,clamp", "linear,clamp_to_edge",
                              "linear,repeat,normalized", "linear,mirrored_repeat,normalized"},
                             type, value);
    } else if (parameter && parameter->kind == Parameter::Kind::Local) {
        editor = choiceField({"local:4096", "local:4/item"}, "local:BYTES", value);
    } else {
        editor = textField(parameter && !parameter->type ? "int:3,float:1.5 or bytes:HEX" : type, value);
    }
    editor->setToolTip(plainTooltip((type + ' ' + qt(name)).trimmed()));
    addRow(qt(name), editor, chooser);
    if (parameter)
        addDetail(type);
}

void StepForm::addBufferAction(const Step& step) {
    addRow("Buffer", choiceField(bufferNames(), "a buffer", field(&Step::buffer)));
    if (step.action == lab::Action::Write)
        addRow("Contents", choiceField({"zeros", "constant(1)", "ramp", "random(1)"}, "its own fill",
                                       field(&Step::fill)));
    if (step.action != lab::Action::SubBuffer)
        return;
    addRow("New name", textField("", field(&Step::name)));
    addRow("First byte", countField(field(&Step::origin)));
    addRow("Bytes", countField(field(&Step::size)));
}

QStringList StepForm::bufferNames() const {
    QStringList names;
    for (const lab::BufferSpec& spec : experiment().buffers)
        names << qt(spec.name);
    for (const Step& step : experiment().steps)
        if (step.action == lab::Action::SubBuffer)
            names << qt(step.name);
    return names;
}

} // namespace clscope::ui
