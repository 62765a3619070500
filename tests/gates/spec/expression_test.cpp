#include "gates/spec/expression.hpp"

#include <gtest/gtest.h>

#include "gates/spec/random_expression.hpp"

namespace gates {
namespace {

Expression expression_of(std::string_view text) {
  std::vector<std::string> mistakes;
  Expression expression = Expression::parse(text, sample_names, mistakes);
  EXPECT_TRUE(mistakes.empty()) << text;
  return expression;
}

/// From a letter for each target: T, F, or ? for Unknown.
targets::Assignment assignment_of(std::string_view letters) {
  targets::Assignment out;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] == 'T') out.is_true |= targets::only(i);
    if (letters[i] == 'F') out.is_false |= targets::only(i);
  }
  return out;
}

TEST(Expression, FollowsThreeValuedLogicAndNamesWhatItAwaits) {
  const struct {
    const char *text, *targets, *truth, *awaited;
  } rows[] = {
      {"A || B", "T?", "True", ""},       {"A || B", "F?", "Unknown", "TT"},
      {"A && B", "F?", "False", "TT"},    {"A && B", "T?", "Unknown", "?T"},
      {"!A", "?", "Unknown", "F"},        {"A || !A", "F", "True", ""},
      {"A || B && C", "TFF", "True", ""}, {"!A && B", "FF", "False", "?T"},
      {"!(A && B)", "TT", "False", "FF"}, {"A && (B || C) && !D", "TFTT", "False", "???F"},
  };
  for (const auto& row : rows) {
    const Expression expression = expression_of(row.text);
    EXPECT_EQ(to_string(expression.evaluate(assignment_of(row.targets))), row.truth) << row.text;
    EXPECT_TRUE(expression.awaited(assignment_of(row.targets)) == assignment_of(row.awaited))
        << row.text;
  }
}

TEST(Expression, IsWhatOperationCompilesTo) {
  EXPECT_TRUE(Expression::over(3, false, false) == expression_of("A && B && C"));
  EXPECT_TRUE(Expression::over(2, true, true) == expression_of("!(A || B)"));
  EXPECT_TRUE(Expression::over(64, false, false).awaited({~targets::only(63), 0}).is_true ==
              targets::only(63));
}

TEST(Expression, PrintsPlainlyOrSaysWhatIsWrong) {
  const std::string rows[][2] = {
      {"((A))&&\n!(B)", "A && !B"},
      {"(A && B) || (C || D)", "A && B || (C || D)"},
      {"(A || B) && !(C && D)", "(A || B) && !(C && D)"},
      {"A &&", "expected a target's name at the end"},
      {"A B", "expected && or || at character 3, not \"B\""},
      {"A)", "expected && or || at character 2, not \")\""},
      {"()", "expected a target's name at character 2, not \")\""},
      {"a || a", "no target is named \"a\"; did you mean \"A\"?"},
      {std::string(4000, '('), "nests deeper than the limit of 32"},
  };
  for (const auto& [text, want] : rows) {
    std::vector<std::string> said;
    const Expression expression = Expression::parse(text, sample_names, said);
    if (said.empty()) said.push_back(expression.to_string(sample_names));
    EXPECT_TRUE(said == std::vector{want}) << said.front();
  }
}

TEST(Expression, EvaluatesTheDeepestThatParses) {
  std::string text = "A || B && C";
  for (std::size_t i = 0; i < max_expression_depth; ++i) text = "A || B && (" + text + ")";
  EXPECT_EQ(to_string(expression_of(text).evaluate(assignment_of("FTT"))), "True");
}

TEST(ExpressionProperty, RoundTrips) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    const Expression expression = expression_of(random_expression(random));
    const std::string printed = expression.to_string(sample_names);
    ASSERT_TRUE(expression_of(printed) == expression) << printed;
  }
}

TEST(ExpressionProperty, IsDoomedExactlyWhenFailuresTakeAwayItsLastChance) {
  std::mt19937 random(2);
  int doomed = 0;
  for (int i = 0; i < 2000; ++i) {
    const std::string text = random_expression(random);
    const Expression expression = expression_of(text);
    const auto can_be_true = [&](targets::TargetMask failed) {
      for (targets::TargetMask up = 0; up < targets::only(sample_names.size()); ++up) {
        if ((up & failed) == 0 && expression.evaluate({up, ~up}) == Truth::True) return true;
      }
      return false;
    };
    if (!can_be_true(0)) continue;
    const targets::TargetMask failed = random() % targets::only(sample_names.size());
    ASSERT_EQ(expression.is_doomed_by(failed), !can_be_true(failed)) << text << ' ' << failed;
    if (!can_be_true(failed)) ++doomed;
  }
  EXPECT_GT(doomed, 100);
}

}  // namespace
}  // namespace gates
