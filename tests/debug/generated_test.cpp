// Kernels from a seeded generator are traced on real drivers, and each value is also worked out on the host.
#include "tests/debug/asking.h"

#include <fmt/format.h>
#include <functional>
#include <map>
#include <random>

using namespace clscope::test;

namespace {

/// A work-item on the host. Every value is a `uint`, under the name that the debugger gives it.
struct HostItem {
    enum class Jump : std::uint8_t { None, Break, Continue };

    std::map<std::string, std::uint32_t> values;
    QStringList sets;
    Jump jump = Jump::None;

    void set(std::size_t line, const std::string& name, std::uint32_t value) {
        values[name] = value;
        sets << asText(fmt::format("{}: {} = {}", line, name, value));
    }
};

class Generator {
public:
    using Effect = std::function<void(HostItem&)>;

    explicit Generator(unsigned seed) : m_random(seed) {
        addLine("typedef struct { uint first; uint2 pair; } Record;");
        m_helperLine = addLine("uint mixed(uint x, uint* counter) {");
        addLine("    *counter += x;");
        addLine("    return x * 31 + *counter;");
        addLine("}");
        addLine("kernel void k(global const uint* in, global uint* out) {");
        addLine("    uint a, b, c, table[4]; uint4 v; Record r;");
        std::vector<Effect> effects;
        effects.reserve(m_names.size());
        for (const std::string& name : m_names)
            effects.push_back(assignment(named(name), "", [this, salt = below(1000)] {
                return Expression{fmt::format("get_global_id(0) * 2654435761u + {}", salt),
                                  [salt](HostItem& item) { return item.values["id"] * 2654435761U + salt; }};
            }()));
        effects.push_back(block(0, 12));
        addLine("    out[get_global_id(0)] = a ^ b ^ c;");
        addLine("}");
        m_kernel = inOrder(effects);
    }

    const std::string& source() const { return m_source; }

    HostItem run(std::uint32_t id) const {
        HostItem item{{{"id", id}}};
        m_kernel(item);
        return item;
    }

private:
    struct Expression {
        std::string text;
        std::function<std::uint32_t(HostItem&)> value;
    };
    struct Place {
        std::string text;
        std::function<std::string(HostItem&)> name;
    };
    using Operation = std::pair<std::string, std::function<std::uint32_t(std::uint32_t, std::uint32_t)>>;

    std::uint32_t below(std::size_t limit) { return m_random() % limit; }

    std::size_t addLine(const std::string& text) {
        m_source += text + '\n';
        return ++m_lines;
    }

    static Effect inOrder(const std::vector<Effect>& effects) {
        return [effects](HostItem& item) {
            for (const Effect& effect : effects)
                if (item.jump == HostItem::Jump::None)
                    effect(item);
        };
    }

    static Place named(const std::string& name) {
        return {name, [name](HostItem&) { return name; }};
    }

    Place place() {
        if (below(5) > 0)
            return named(m_names[below(m_names.size())]);
        const Expression index = expression(2);
        return {fmt::format("table[{} % 4]", index.text),
                [index](HostItem& item) { return fmt::format("table[{}]", index.value(item) % 4); }};
    }

    Expression expression(int depth) {
        const std::uint32_t kind = below(depth < 3 ? 8 : 3);
        if (kind == 0)
            return [number = below(100)] {
                return Expression{fmt::format("{}u", number), [number](HostItem&) { return number; }};
            }();
        if (kind < 3) {
            const Place read = depth < 3 ? place() : named(m_names[below(m_names.size())]);
            return {read.text, [read](HostItem& item) { return item.values.at(read.name(item)); }};
        }
        const Expression left = expression(depth + 1), right = expression(depth + 1);
        if (kind == 3)
            return {fmt::format("in[{} % 64]", left.text),
                    [left](HostItem& item) { return left.value(item) % 64; }};
        if (kind == 4)
            return {fmt::format("({0} & 2 ? {1} : ~{0})", left.text, right.text), [=](HostItem& item) {
                        return left.value(item) & 2 ? right.value(item) : ~left.value(item);
                    }};
        const Operation& operation = m_operations[below(m_operations.size())];
        return {fmt::format("({} {} {})", left.text, operation.first, right.text),
                [=](HostItem& item) { return operation.second(left.value(item), right.value(item)); }};
    }

    /// `sign` is empty, or that of one of the operations.
    Effect assignment(const Place& target, const std::string& sign, const Expression& given) {
        const std::size_t line = addLine(fmt::format("    {} {}= {};", target.text, sign, given.text));
        const auto operation = std::ranges::find(m_operations, sign, &Operation::first);
        return [=](HostItem& item) {
            const std::string name = target.name(item);
            item.set(line, name,
                     sign.empty() ? given.value(item)
                                  : operation->second(item.values.at(name), given.value(item)));
        };
    }

    Effect call() {
        const Expression given = expression(1);
        const std::size_t line = addLine(fmt::format("    a = mixed({}, &c);", given.text));
        return [=, entry = m_helperLine](HostItem& item) {
            item.set(entry, "x", given.value(item));
            item.set(entry + 1, "c", item.values["c"] + item.values["x"]);
            item.set(line, "a", item.values["x"] * 31 + item.values["c"]);
        };
    }

    Effect branch(int depth) {
        const Expression condition = expression(1);
        addLine(fmt::format("    if ({} & 4) {{", condition.text));
        const Effect taken = block(depth + 1, 2);
        addLine("    } else {");
        const Effect other = block(depth + 1, 2);
        addLine("    }");
        return [=](HostItem& item) { (condition.value(item) & 4 ? taken : other)(item); };
    }

    Effect loop(int depth) {
        const std::string counter = fmt::format("k{}", depth);
        const std::uint32_t rounds = 1 + below(5);
        const std::size_t line =
            addLine(fmt::format("    for (uint {0} = 0; {0} < {1}; ++{0}) {{", counter, rounds));
        const Effect first = block(depth + 1, 2);
        const Expression condition = expression(1);
        const auto jump = below(2) ? HostItem::Jump::Break : HostItem::Jump::Continue;
        addLine(fmt::format("    if ({} % 3 == {}) {};", condition.text, counter,
                            jump == HostItem::Jump::Break ? "break" : "continue"));
        const Effect body = inOrder({first,
                                     [=](HostItem& item) {
                                         if (condition.value(item) % 3 == item.values[counter])
                                             item.jump = jump;
                                     },
                                     block(depth + 1, 2)});
        addLine("    }");
        return [=](HostItem& item) {
            for (item.set(line, counter, 0); item.values[counter] < rounds;
                 item.set(line, counter, item.values[counter] + 1)) {
                body(item);
                if (std::exchange(item.jump, HostItem::Jump::None) == HostItem::Jump::Break)
                    break;
            }
        };
    }

    Effect statement(int depth) {
        const std::uint32_t kind = below(depth < 2 ? 7 : 5);
        if (kind >= 4)
            return kind == 4 ? call() : kind == 5 ? branch(depth) : loop(depth);
        const Place target = place();
        const std::string sign = kind < 2 ? "" : m_operations[below(m_operations.size())].first;
        return assignment(target, sign, expression(0));
    }

    Effect block(int depth, std::size_t statements) {
        std::vector<Effect> effects(statements);
        std::ranges::generate(effects, [&] { return statement(depth); });
        return inOrder(effects);
    }

    static inline const std::vector<Operation> m_operations{{"+", std::plus()},
                                                            {"-", std::minus()},
                                                            {"*", std::multiplies()},
                                                            {"^", std::bit_xor()},
                                                            {"|", std::bit_or()}};
    const std::vector<std::string> m_names{"a",        "b",   "c",   "table[0]", "table[1]", "table[2]",
                                           "table[3]", "v.x", "v.w", "r.first",  "r.pair.y"};
    std::mt19937 m_random;
    std::string m_source;
    std::size_t m_lines = 0;
    std::size_t m_helperLine = 0;
    Effect m_kernel;
};

} // namespace

class GeneratedTest : public QObject {
    Q_OBJECT

private slots:
    void everyValueIsThatOfTheHost_data() {
        QTest::addColumn<unsigned>("seed");
        QTest::addColumn<QStringList>("environment");
        const unsigned seeds = qEnvironmentVariableIsSet("SEEDS") ? qEnvironmentVariableIntValue("SEEDS") : 8;
        for (unsigned seed = 1; seed <= seeds; ++seed)
            QTest::addRow("seed %u", seed) << seed << (seed % 4 == 0 ? onRusticl() : QStringList());
    }

    void everyValueIsThatOfTheHost() {
        QFETCH(unsigned, seed);
        QFETCH(QStringList, environment);
        const Generator generator(seed);
        const QString file = experimentWith("generated", generator.source());
        for (const unsigned id : {seed % 64, 63 - seed % 64}) {
            const Json answer =
                answerTo({"debug", file, "--launch", "k", "--item", QString::number(id)}, environment);
            QStringList sets;
            for (const Json& step : answer["steps"])
                for (const auto& [name, value] : step["values"].items())
                    if (value.is_number())
                        sets << asText(fmt::format("{}: {} = {}", step["line"].dump(), name, value.dump()));
            HostItem expected = generator.run(id);
            QCOMPARE(sets, expected.sets);
            VERIFY_FIELDS(answer, {{"replay", "identical"}});
            VERIFY_FIELDS(answer["steps"].back()["stores"],
                          {{fmt::format("out[{}]", id),
                            expected.values["a"] ^ expected.values["b"] ^ expected.values["c"]}});
        }
    }
};

CLSCOPE_TEST(GeneratedTest)
#include "generated_test.moc"
