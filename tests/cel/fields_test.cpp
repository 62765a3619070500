#include <random>

#include <gmock/gmock.h>

#include "cel/sample.hpp"

namespace cel {
namespace {

namespace json = boost::json;
using testing::ElementsAre;

k8s::Fields fields_of(std::string_view text) { return compiled(text)->fields(); }

TEST(Fields, AreOnlyWhatIsRead) {
  EXPECT_THAT(fields_of("self.?status.phase.orValue('') == spec['a/b']"),
              ElementsAre("/spec/a~1b", "/status/phase"));
  EXPECT_THAT(fields_of("has(data.password)"), ElementsAre("/data/password/~?"));
  EXPECT_THAT(fields_of("size(status.conditions.filter(c, c.type == 'A').map(c, c.since)) > 0"),
              ElementsAre("/status/conditions/~*/since/~?", "/status/conditions/~*/type"));
  EXPECT_THAT(
      fields_of("condition('Ready').reason == ''"),
      ElementsAre("/status/conditions/~*/observedGeneration", "/status/conditions/~*/reason",
                  "/status/conditions/~*/status", "/status/conditions/~*/type"));
}

TEST(Fields, AreWholeInDoubt) {
  EXPECT_THAT(fields_of("data[spec.key].x == data.y"), ElementsAre("/data", "/spec/key"));
  EXPECT_THAT(fields_of("data.exists(key, true)"), ElementsAre("/data"));
  EXPECT_THAT(fields_of("[self][0].spec == 1"), ElementsAre(""));
}

/// Makes objects and expressions from the same few keys, so that they often meet.
class RandomCases {
 public:
  json::value object() {
    return {{"metadata", {{"name", "db"}}},
            {"a", value(3)},
            {"b", value(3)},
            {"status", {{"conditions", value(2)}}}};
  }

  std::string expression(int depth, int variables) {
    if (depth == 0) {
      if (variables > 0 && below(3) > 0) return "v" + std::to_string(below(variables));
      return one_of({"a", "b", "a", "b", "self", "status", "condition('a')", "'a'", "1", "[]"});
    }
    // `$` is an expression, `#` a new variable, and `@` an expression that may use that variable.
    const std::string shape = one_of({"$.a",
                                      "$.b",
                                      "$.a",
                                      "$.status",
                                      "$.?a",
                                      "$.?b.orValue($)",
                                      "$[0]",
                                      "$[?1]",
                                      "$['0']",
                                      "$[$]",
                                      "has($.a)",
                                      "!has($.b)",
                                      "$.?a.hasValue()",
                                      "$.?a.or($.?b).value()",
                                      "size($)",
                                      "('a' in $)",
                                      "($ in $)",
                                      "($ == $)",
                                      "($ || $)",
                                      "(has($.a) ? $ : $)",
                                      "[$, $]",
                                      "{'a': $}",
                                      "type($)",
                                      "$.all(#, @ != 1)",
                                      "$.exists(#, has(@.a))",
                                      "$.all(#, @.a || true)",
                                      "$.filter(#, has(@.b))",
                                      "$.filter(#, true)",
                                      "$.map(#, @)",
                                      "$.map(#, has(@.a), @)",
                                      "$.?a.optMap(#, @)",
                                      "$.?b.optFlatMap(#, @.?a)"});
    std::string text;
    for (const char byte : shape) {
      if (byte == '$' || byte == '@') {
        text += "(" + expression(below(depth), variables + (byte == '@' ? 1 : 0)) + ")";
      } else {
        text += byte == '#' ? "v" + std::to_string(variables) : std::string(1, byte);
      }
    }
    return text;
  }

 private:
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

  std::string one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  json::value value(int depth) {
    const int kind = below(depth == 0 ? 4 : 16);
    if (kind < 4) return json::array{nullptr, false, 1, "a"}[kind];
    json::array items;
    json::object members;
    for (int count = below(5); count > 0; --count) {
      if (kind < 9) items.push_back(value(depth - 1));
      if (kind >= 9) members[one_of({"a", "a", "b", "0", "type", "status"})] = value(depth - 1);
    }
    return kind < 9 ? json::value(items) : json::value(members);
  }

  std::mt19937 random_{1};
};

TEST(Fields, AProjectionGivesTheSameResultAsTheWholeObject) {
  RandomCases random;
  std::vector<json::value> objects(200);
  for (json::value& object : objects) object = random.object();
  int values_from_less = 0;
  for (std::size_t round = 0; round < 2500; ++round) {
    const auto program = compiled(random.expression(4, 0));
    for (std::size_t i = 0; i < 4; ++i) {
      const json::value& whole = objects[(4 * round + i) % objects.size()];
      const json::value kept = projected(whole, program->fields());
      const std::string outcome = outcome_of(*program, whole);
      ASSERT_EQ(outcome_of(*program, kept), outcome) << program->text() << "\n" << whole;
      if (kept != whole && !outcome.starts_with("error")) ++values_from_less;
    }
  }
  EXPECT_GT(values_from_less, 1500);
}

}  // namespace
}  // namespace cel
