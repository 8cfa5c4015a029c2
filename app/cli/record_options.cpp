#include "app/cli/record_options.h"

#include "core/base/error.h"
#include "core/record/size_cap.h"

namespace clscope::cli {
namespace {

CLI::Option* addFromTable(CLI::App& app, const session::Option& row, session::Options& options) {
    const std::string flag(row.flag), help(row.help);
    if (row.isSwitch())
        return app.add_flag(flag, options.*std::get<bool session::Options::*>(row.member), help);
    const auto set = [&row, &options, flag](const std::string& text) {
        try {
            row.set(options, text);
        } catch (const Error& error) {
            throw CLI::ValidationError(flag, error.what());
        }
        // Zero stands for no limit there, which is the opposite of what it asks for.
        if (row.isLimit && row.textIn(options).empty())
            throw CLI::ValidationError(flag,
                                       row.valueName() == "SIZE"
                                           ? "it must be at least " + formatBytes(record::SizeCap::smallest)
                                           : "it takes a number of seconds above 0");
    };
    return app.add_option_function<std::string>(flag, set, help)->type_name(row.valueName());
}

} // namespace

void addRecordOptions(CLI::App& app, record::Options& options) {
    const auto setOutput = [&options](const std::string& path) { options.output = path; };
    app.add_option_function<std::string>("-o,--output", setOutput, "The session to write")->type_name("FILE");
    for (const session::Option& row : session::allOptions())
        addFromTable(app, row, options)->group(std::string(row.heading));
    for (const session::Option& row : session::allOptions())
        if (!row.needs.empty())
            app.get_option(std::string(row.flag))->needs(std::string(row.needs));
    app.add_flag("--keep-output", options.keepOutput, "Keep what the program prints in the session too");
    app.add_option("PROGRAM", options.command, "The program and its arguments, after --")->required();
    app.positionals_at_end();
}

} // namespace clscope::cli
