#include "targets/view_of.hpp"

#include <gtest/gtest.h>

namespace targets {
namespace {

TEST(ViewOf, CountsAllAndKeepsTheFirstFiveBlockersWithFailedOnesFirst) {
  const Target target{.kind = {"v1", "Pod"}, .validators = {Ready{}}};
  std::vector<boost::json::value> pods;
  for (const std::string name : {"g", "f", "e", "d", "c", "b", "a"}) {
    const std::string phase = name == "f" ? "Failed" : name == "a" ? "Succeeded" : "Pending";
    pods.emplace_back(boost::json::object{{"metadata", boost::json::object{{"name", name}}},
                                          {"status", boost::json::object{{"phase", phase}}}});
  }
  std::vector<const boost::json::value*> objects;
  for (const auto& pod : pods) objects.push_back(&pod);
  const TargetView view = view_of(target, objects, Disclosure::StatusOnly);
  std::string names;
  for (const Blocker& blocker : view.blockers) names += blocker.name;
  EXPECT_EQ(names, "fbcde");
  EXPECT_TRUE(view.tally == (Tally{7, 1, 1}));
}

}  // namespace
}  // namespace targets
