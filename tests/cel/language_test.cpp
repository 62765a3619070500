#include <fstream>

#include <gmock/gmock.h>

#include "cel/clause.hpp"
#include "cel/sample.hpp"

namespace cel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string result_of(std::string_view text, const boost::json::value& object = sample_object()) {
  const auto program = Program::compile(text);
  return program ? outcome_of(**program, object) : program.error().message;
}

std::string repeated(std::string_view piece, std::size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

TEST(Language, GivesEachCaseItsResult) {
  std::ifstream file("tests/cel/cases.txt");
  int cases = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    ++cases;
    const std::size_t arrow = line.find(" => ");
    const std::string result = result_of(line.substr(0, arrow));
    if (arrow == std::string::npos) {
      EXPECT_EQ(result, "bool true") << line;
    } else {
      EXPECT_THAT(result, testing::StartsWith("error: ")) << line;
      EXPECT_THAT(result, HasSubstr(line.substr(arrow + 4))) << line;
    }
  }
  EXPECT_GT(cases, 100);
}

TEST(Language, ATopLevelFieldNamedTypeHidesTheType) {
  EXPECT_EQ(result_of("type", {{"type", "Opaque"}}), R"(string "Opaque")");
}

TEST(Syntax, AnErrorHasItsLineAndColumn) {
  EXPECT_EQ(result_of("true &&\n  'é' = 1"), "line 2, column 7: write ==");
  EXPECT_EQ(result_of("(1"), "line 1, column 3: expected ), but the expression ends");
  EXPECT_EQ(result_of("1 2"), "line 1, column 3: expected an operator");
  EXPECT_EQ(result_of("a == 'b"), "line 1, column 6: the string has no closing quote");
  EXPECT_THAT(result_of(R"('\d')"), HasSubstr("column 2: invalid escape"));
  EXPECT_THAT(result_of(R"('\ud800')"), HasSubstr("invalid escape"));
  EXPECT_THAT(result_of("has(status)"), HasSubstr("has() takes one field"));
  EXPECT_THAT(result_of("9223372036854775808"), HasSubstr("out of range"));
  EXPECT_THAT(result_of("a.all(1, true)"), HasSubstr("a name for the variable"));
  EXPECT_THAT(result_of("'\xff'"), HasSubstr("not UTF-8"));
}

TEST(Syntax, NotesWhatFailsOnEveryObject) {
  EXPECT_THAT(compiled("a.startswith('x') || a.matches('(') || now > b")->mistakes(),
              ElementsAre("line 1, column 1: there is no method startswith with 1 argument",
                          "line 1, column 32: the pattern is not RE2: missing )",
                          HasSubstr("there is no now")));
}

TEST(Limits, LengthAndDepthAreBounded) {
  EXPECT_THAT(result_of(std::string(max_expression_bytes, ' ') + "1"), HasSubstr("longer than"));
  for (const std::string& deep :
       {repeated("(", 2000), repeated("[", 2000), repeated("!", 2000) + "a",
        repeated("a.", 2000) + "a", repeated("1+", 2000) + "1", repeated("a?b:", 1000) + "c"}) {
    EXPECT_THAT(result_of(deep), HasSubstr("nests deeper than the limit of 100"));
  }
  EXPECT_EQ(result_of(repeated("false||", 500) + "true"), "bool true");
  EXPECT_THAT(result_of(repeated("a.matches('b')||", 9) + "true"), HasSubstr("limit of 8"));
  EXPECT_THAT(result_of(R"('a'.matches(r'\pL{50}'))"), HasSubstr("limit of 32 KiB"));
  EXPECT_THAT(result_of(R"('a'.matches(r'[\pL\pN\PS]'))"), HasSubstr("2 Unicode classes"));
  EXPECT_EQ(result_of(R"('é1'.matches(r'^[\pL\pN]+$'))"), "bool true");
}

TEST(Limits, NothingAbsorbsACostOverTheLimit) {
  const boost::json::value object{{"text", repeated("ab", 450'000)},
                                  {"numbers", boost::json::array(2000, 1)}};
  for (const std::string& dear : std::vector<std::string>{
           "numbers.all(a, numbers.all(b, true))",
           "numbers.all(a, !(2 in numbers))",
           "['x']" + repeated(".map(s, s + s)", 40) + " == []",
           "[[1]]" + repeated(".map(l, l + l)", 40) + " == []",
           "[1]" + repeated(".map(l, [l, l])", 40) + ".all(l, l == l)",
           "'%s'.format([1]" + repeated(".map(l, [l, l])", 40) + ") == ''",
           "text.matches('a[ab]{900}c')",
           "numbers.exists(n, 'a'.matches(string(n)))",
           "numbers.exists(n, text.contains('c'))",
           "numbers.all(n, text == text)",
           "text.replace('a', text) == ''",
           "text.split('').size() == 0",
           "sets.intersects(numbers, numbers.map(n, 2))",
       }) {
    EXPECT_EQ(result_of(dear + " || true", object), "error: it costs more than the limit of 250000")
        << dear;
  }
  EXPECT_THAT(result_of("[1]" + repeated(".map(l, [l, l])", 40)), HasSubstr("costs more"));
}

TEST(Program, EqualTextsShareOneCompilationWhileItIsInUse) {
  auto first = compiled("1 < 2");
  EXPECT_EQ(compiled("1 < 2"), first);
  const std::weak_ptr<const Program> released = first;
  first.reset();
  EXPECT_TRUE(released.expired());
  EXPECT_EQ(result_of("1 < 2"), "bool true");
}

Clause clause_of(std::string_view text) {
  const auto program = compiled(text);
  Budget budget;
  return deciding_clause(*program, sample_object(), *program->test(sample_object(), budget));
}

TEST(Clause, IsTheTermThatDecided) {
  const Clause count = clause_of(
      "has(self.spec) && (self.?status.readyReplicas.orValue(0)\n"
      "  >= spec.replicas) && false");
  EXPECT_EQ(count.text, "status.readyReplicas >= spec.replicas");
  ASSERT_EQ(count.readings.size(), 2U);
  EXPECT_EQ(count.readings[1].pointer, "/spec/replicas");
  EXPECT_EQ(*count.readings[1].value, 3);
  EXPECT_FALSE(count.value || count.plain);

  const Clause phase = clause_of("!(spec.paused || status.phase in ['Upgrading', 'New'])");
  EXPECT_TRUE(phase.value && phase.plain);
  EXPECT_EQ(phase.wanted, "['Upgrading', 'New']");

  EXPECT_EQ(clause_of("has(spec.x) ? true : spec.ports[0] > 80").text, "spec.ports[0] > 80");
  EXPECT_EQ(clause_of("condition('Ready').status == 'True'").readings.at(0).condition, "Ready");
}

}  // namespace
}  // namespace cel
