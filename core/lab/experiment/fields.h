#pragma once

#include "core/lab/experiment/experiment.h"

/// The keys of experiment.toml, once for both reading and writing. `field(key, member)` is called for each.
namespace clscope::lab::fields {

inline constexpr std::uint64_t formatVersion = 2;

/// Text that the file holds as one number, or as an expression in quotes.
template <typename Text>
struct Formula {
    Text& text;
};
template <typename Text>
Formula(Text&) -> Formula<Text>;

/// Text that the file holds as a list of those. The separator joins plain numbers.
template <typename Text>
struct Numbers {
    Text& text;
    const char* separator = ",";
};
template <typename Text>
Numbers(Text&, const char* = "") -> Numbers<Text>;

void ofExperiment(auto& experiment, auto& field) {
    field("title", experiment.title);
    field("description", experiment.description);
    field("source", experiment.source);
    field("options", experiment.options);
    field("device", experiment.device);
    if (experiment.source.empty())
        field("code", experiment.code);
}

void ofBuffer(auto& buffer, auto& field) {
    field("name", buffer.name);
    field("parent", buffer.parent);
    field("origin", buffer.origin);
    field("type", buffer.type);
    field("shape", Numbers{buffer.shape, "x"});
    field("flags", buffer.flags);
    field("channels", buffer.channels);
    field("order", buffer.order);
    field("reinterpret", buffer.reinterpret);
    field("fill", buffer.fill);
    field("refill", buffer.refill);
    field("expect", buffer.expect);
    field("atol", buffer.tolerance.absolute);
    field("rtol", buffer.tolerance.relative);
    field("auto_tolerance", buffer.automaticTolerance);
    field("save", buffer.save);
}

void ofStep(auto& step, auto& field) {
    field("note", step.note);
    field("action", step.action);
    if (step.action == Action::Launch) {
        field("kernel", step.kernel);
        field("global", Numbers{step.global});
        field("local", Numbers{step.local});
        field("offset", Numbers{step.offset});
        field("round_up", step.roundUp);
        field("args", step.arguments);
        field("bytes_moved", Formula{step.bytesMoved});
        field("flops", Formula{step.flops});
    } else {
        field("buffer", step.buffer);
    }
    if (step.action == Action::Write)
        field("fill", step.fill);
    if (step.action == Action::SubBuffer) {
        field("name", step.name);
        field("origin", step.origin);
        field("size", step.size);
    }
    field("expect_finding", step.expectFinding);
}

void ofMeasure(auto& measure, auto& field) {
    field("warmup", measure.warmup);
    field("repeat", measure.repeat);
    field("timeout", measure.timeout);
}

void ofSweep(auto& sweep, auto& field) {
    field("step", sweep.step);
    field("local", sweep.local);
    field("defines", sweep.defines);
    field("devices", sweep.devices);
    field("constraints", sweep.constraints);
    field("strategy", sweep.strategy);
    field("budget", sweep.budget);
    field("max_variants", sweep.maxVariants);
    field("seed", sweep.seed);
    field("jobs", sweep.jobs);
}

void ofBaseline(auto& baseline, auto& field) {
    field("label", baseline.label);
    field("median_ns", baseline.time);
}

} // namespace clscope::lab::fields
