#include "ui/views/lab/step_form.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/lab/arguments.h"
#include "ui/state/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace clscope::ui {

using lab::Parameter;
using lab::Step;

namespace {

/// What expressions come to, and nothing for plain numbers.
std::string resultOf(const std::string& text, const std::vector<std::uint64_t>& sizes) {
    QString plain = qt(text).remove(' ').replace('x', ',');
    return sizes.empty() || plain == qt(data::formatShape(sizes, ","))
               ? ""
               : "= " + data::formatShape(sizes, ", ");
}

} // namespace

void StepForm::showStep(int index) {
    m_index = index;
    restart();
    if (index < 0)
        return addHint("Write or open a kernel. Its parameters appear here as soon as it builds.");
    if (!step().note.empty())
        addHint(qt(step().note));
    if (step().action == lab::Action::Launch)
        addLaunch();
    else
        addBufferAction();
    if (!step().expectFinding.empty())
        addRow("Must find", textField("nothing", field(&Step::expectFinding)));
}

lab::Scope StepForm::scope() const {
    lab::Scope scope = lab::scopeOf(experiment(), step(), document().program());
    // Code that needs its sweep's values has not been built without them.
    for (const auto& [name, values] : experiment().sweep.defines)
        if (!document().program().built && !scope.defines(name))
            scope.define(name, values.substr(0, values.find(',')));
    return scope;
}

void StepForm::addLaunch() {
    const lab::Program& program = document().program();
    const lab::KernelSignature* kernel = program.find(step().kernel);
    if (program.kernels.size() > 1 || (!kernel && !step().kernel.empty())) {
        auto* kernels = new QComboBox;
        kernels->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        for (const lab::KernelSignature& known : program.kernels)
            kernels->addItem(qt(known.name));
        if (!kernel)
            kernels->addItem(qt(step().kernel));
        kernels->setCurrentText(qt(step().kernel));
        connect(kernels, &QComboBox::currentTextChanged, this, [this](const QString& name) {
            document().restructure(
                [&](lab::Experiment& experiment) { experiment.steps[m_index].kernel = name.toStdString(); });
        });
        addRow("Kernel", kernels);
    }
    addSizes();
    for (const auto& [name, value] : step().arguments) {
        const Parameter* parameter = nullptr;
        for (std::size_t index = 0; kernel && index < kernel->parameters.size(); ++index)
            if (kernel->parameters[index].name == name)
                parameter = &kernel->parameters[index];
        addArgument(name, parameter);
    }
    addHeading("More");
    addRow("", checkField("Round the global size up to the local size", field(&Step::roundUp)));
    addRow("Offset", textField("none", field(&Step::offset)),
           [this] { return resultOf(step().offset, lab::sizesOf(step().offset, scope(), 0)); });
    addRow("Operations", textField("such as 2 * M * N * K", field(&Step::flops)), [this] {
        if (!step().flops.empty())
            lab::flopsOf(step().flops, scope());
        return "for GFLOP/s";
    });
    addRow("Bytes moved", textField("its buffers, once each", field(&Step::bytesMoved)), [this] {
        if (!step().bytesMoved.empty())
            scope().countOf(step().bytesMoved, 0);
        return "for GB/s";
    });
}

void StepForm::addSizes() {
    addRow("Global size", textField("1024, or N, M / 4", field(&Step::global)), [this] {
        const std::vector<std::uint64_t> sizes = lab::sizesOf(step().global, scope(), 1);
        if (sizes.empty())
            throw Error("a launch needs a global size");
        return resultOf(step().global, sizes);
    });
    addRow("Local size", textField("the driver's choice", field(&Step::local)), [this] {
        const std::vector<std::uint64_t> sizes = lab::sizesOf(step().local, scope(), 1);
        Step sized{.local = step().local, .roundUp = step().roundUp};
        try {
            sized.global = data::formatShape(lab::sizesOf(step().global, scope(), 1));
        } catch (const Error&) {
            sized.global.clear(); // The global size's own field says what is wrong with it.
        }
        if (!sized.global.empty())
            lab::workSizeOf(sized, scope(), experiment().options, {}, lab::unlimitedDevice());
        return resultOf(step().local, sizes);
    });
}

void StepForm::checkArgument(const Parameter& parameter, const std::string& text) const {
    if (text.empty())
        throw Error("it needs a value");
    if (text.starts_with('@'))
        return checkContents(text, parameter.element);
    if (!parameter.takesBuffer()) {
        data::Notes notes;
        lab::plainArgument(parameter, text, {scope(), {1}, experiment().folder, notes});
    } else if (!lab::isNullPointer(parameter, text) && !bufferNames().contains(qt(text))) {
        const std::optional<lab::BufferSpec> spec = lab::inlineBuffer(text, 1);
        if (!spec)
            throw Error(excerpt(text) +
                        " is no buffer; choose one, or write zeros:N, iota:N, random:N or @FILE");
        scope().countsOf(spec->shape, 1);
        checkContents(spec->fill, parameter.element);
    }
}

void StepForm::addArgument(const std::string& name, const Parameter* parameter) {
    const Member<std::string> value = [name, index = m_index](lab::Experiment& experiment) -> std::string& {
        return std::ranges::find(experiment.steps[index].arguments, name, &lab::Pairs::value_type::first)
            ->second;
    };
    const QString type = parameter ? qt(parameter->declaredType()) : "";
    const bool takesBuffer =
        parameter ? parameter->takesBuffer() : experiment().buffer(valueOf(value)) != nullptr;
    if (parameter && parameter->kind() == Parameter::Kind::Value && !parameter->layout.fields.empty())
        return addStructArgument(*parameter, value);
    QWidget* editor = nullptr;
    QWidget* chooser = nullptr;
    if (takesBuffer) {
        editor = choiceField(bufferNames(), "a buffer", value);
        chooser = fileButton("Fill this buffer from a file", [this, name, value] {
            if (const std::optional<std::string> fill = askForDataFile())
                emit fileChosen(experiment().buffer(valueOf(value)) ? valueOf(value) : name, *fill);
        });
    } else if (parameter && parameter->kind() == Parameter::Kind::Sampler) {
        editor = choiceField({"nearest,clamp_to_edge", "nearest,clamp", "linear,clamp_to_edge",
                              "linear,repeat,normalized", "linear,mirrored_repeat,normalized"},
                             type, value);
    } else if (parameter && parameter->kind() == Parameter::Kind::Local) {
        editor = choiceField({"local:4096", "local:4/item"}, "local:BYTES", value);
    } else {
        editor = textField(parameter && !parameter->element ? "int:3,float:1.5 or bytes:HEX" : type, value);
    }
    editor->setToolTip(plainTooltip((type + ' ' + qt(name)).trimmed()));
    Check check;
    if (parameter)
        check = [this, value, known = *parameter] {
            checkArgument(known, valueOf(value));
            return known.isImage() ? known.typeName()
                                   : qt(known.declaredType()).remove("global ").toStdString();
        };
    addRow(qt(name), editor, check, chooser);
}

/// A struct that was given in another way, as a captured one is, shows its fields all the same.
void StepForm::addStructArgument(const Parameter& parameter, const Member<std::string>& value) {
    std::string bytes;
    try {
        data::Notes notes;
        bytes =
            lab::plainArgument(parameter, valueOf(value), {scope(), {}, experiment().folder, notes}).bytes;
    } catch (const Error&) {
        // The value may name a field that has just been renamed. The other fields then keep their text.
        bytes.clear();
    }
    addStructFields(qt(parameter.name) + '.', parameter.layout, value,
                    valueOf(value).starts_with('{') ? "" : bytes);
}

void StepForm::addBufferAction() {
    addRow("Buffer", choiceField(bufferNames(), "a buffer", field(&Step::buffer)), [this] {
        if (!bufferNames().contains(qt(step().buffer)))
            throw Error("there is no buffer " + excerpt(step().buffer));
        return "";
    });
    if (step().action == lab::Action::Write)
        addRow("Contents",
               choiceField({"zeros", "constant(1)", "ramp", "random(1)"}, "its own fill", field(&Step::fill)),
               [this] {
                   checkContents(step().fill == "none" ? "" : step().fill, {});
                   return "";
               });
    if (step().action != lab::Action::SubBuffer)
        return;
    addRow("New name", textField("", field(&Step::name)));
    addCount("First byte", "0", field(&Step::origin));
    addCount("Bytes", "", field(&Step::size));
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
