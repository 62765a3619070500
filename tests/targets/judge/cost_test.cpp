#include <random>

#include <boost/json/value.hpp>
#include <gmock/gmock.h>

#include "targets/judge/judge.hpp"
#include "targets/spec/target_parser.hpp"

namespace targets {
namespace {

using testing::HasSubstr;
using Texts = std::vector<std::string>;

/// A list of targets on a ConfigMap, with these `jsonPointer` validators, 32 in each.
std::vector<Target> targets_with(const boost::json::array& pointers, Problems& problems) {
  const boost::json::object selector{{"apiVersion", "v1"}, {"kind", "ConfigMap"}, {"name", "a"}};
  boost::json::array items;
  for (std::size_t i = 0; i < pointers.size(); ++i) {
    if (i % 32 == 0)
      items.push_back({{"selector", selector}, {"validators", boost::json::array()}});
    items.back()
        .at("validators")
        .as_array()
        .push_back(boost::json::object{{"jsonPointer", pointers[i]}});
  }
  const boost::json::value list = std::move(items);
  return parse_targets(Field(list, problems), {.ns = "shop"});
}

boost::json::array matching(const Texts& patterns) {
  boost::json::array pointers;
  for (const std::string& pattern : patterns) {
    pointers.push_back({{"pointer", "/text"}, {"operator", "Matches"}, {"value", pattern}});
  }
  return pointers;
}

Verdict verdict_of(const boost::json::array& pointers, const boost::json::object& object) {
  Problems problems;
  const std::vector<Target> targets = targets_with(pointers, problems);
  EXPECT_EQ(describe_errors(problems, 1000), "");
  return judge(targets.at(0), object, Disclosure::StatusOnly);
}

std::string random_letters(std::size_t size) {
  std::mt19937 random(1);
  std::string text(size, 'a');
  for (char& letter : text) letter = random() % 2 == 0 ? 'a' : 'b';
  return text;
}

TEST(Cost, APatternThatIsSlowOnThisTextIsUnknown) {
  const boost::json::object object{{"text", random_letters(900'000)}};
  for (const char* pattern :
       {"a[ab]{900}c", "a[ab]{20}c", "^[ab]*a[ab]{20}c", "c[ab]{20}a[ab]*$"}) {
    const Verdict verdict = verdict_of(matching({pattern}), object);
    EXPECT_EQ(verdict.outcome, Outcome::Unknown) << pattern;
    EXPECT_THAT(verdict.detail, HasSubstr("testing /text takes the target past the limit"));
  }
  const std::string short_text = 'a' + random_letters(900) + 'c';
  EXPECT_EQ(verdict_of(matching({"a[ab]{900}c"}), {{"text", short_text}}).outcome, Outcome::Passes);
}

TEST(Cost, OrdinaryPatternsWorkOnTheLargestFields) {
  const boost::json::object object{{"text", random_letters(1'000'000) + "\nimage: shop:v1.42.0"}};
  const Texts found{R"(image: \w+:v1\.\d+\.\d+$)", "(?m)^image: ", "(?i)SHOP", "(?s)^a?.*v1",
                    R"(\pL+:v\d)"};
  EXPECT_EQ(verdict_of(matching(found), object).outcome, Outcome::Passes);
  EXPECT_EQ(verdict_of(matching({R"(v2\.\d+)"}), object).outcome, Outcome::NotYet);
  const boost::json::object name{{"text", "Übergrößenträger " + random_letters(200)}};
  EXPECT_EQ(verdict_of(matching({R"(\pL{12})"}), name).outcome, Outcome::Passes);
}

TEST(Cost, ATargetsValidatorsShareOneLimit) {
  const boost::json::array large(100'000, 1);
  const boost::json::object object{{"a", large}, {"b", large}, {"text", random_letters(1'000'000)}};
  const boost::json::value same{{"pointer", "/a"}, {"valueFrom", "/b"}};
  EXPECT_EQ(verdict_of(boost::json::array(2, same), object).outcome, Outcome::Passes);
  EXPECT_EQ(verdict_of(boost::json::array(32, same), object).outcome, Outcome::Unknown);
  EXPECT_EQ(verdict_of(matching(Texts(32, "ab")), object).outcome, Outcome::Unknown);
}

TEST(Cost, AGatesPatternsHaveALimitTogetherAndEqualOnesAreCompiledOnce) {
  Texts large;
  Texts ordinary;
  for (int i = 0; i < 64; ++i) {
    large.push_back(R"(\pL{12})" + std::to_string(i));
    ordinary.push_back("^registry.example/[a-z-]{1,63}@sha256:[a-f0-9]{64}" + std::to_string(i));
  }
  Problems refused;
  targets_with(matching(large), refused);
  ASSERT_EQ(refused.size(), 1);
  EXPECT_THAT(refused[0].message, HasSubstr("past the limit of 50000 instructions"));

  Problems none;
  targets_with(matching(ordinary), none);
  const auto one = targets_with(matching(Texts(64, large[0])), none);
  const auto other = targets_with(matching({large[0]}), none);
  EXPECT_EQ(describe_errors(none, 1000), "");
  EXPECT_EQ(std::get<JsonPointer>(one.at(1).validators.at(31)).pattern,
            std::get<JsonPointer>(other.at(0).validators.at(0)).pattern);
}

}  // namespace
}  // namespace targets
