#include <boost/json/parse.hpp>
#include <gtest/gtest.h>

#include "objects.hpp"
#include "world.hpp"

namespace sim {
namespace {

class SimulatedServer : public testing::Test {
 protected:
  SimulatedServer() {
    add("a", "x", R"({"app":"p","tier":"t"})");
    add("a", "y", R"({"app":"q"})");
    add("b", "x", "{}");
  }

  void add(std::string_view ns, std::string_view name, std::string_view labels) {
    json::value pod = blank(ns, name);
    member(pod, "metadata")["labels"] = json::parse(labels);
    world.put(world.pods, std::move(pod));
  }

  /// The namespaces and names that a list gives, or its status if it fails.
  std::string list(const std::string& query, std::string_view ns = {}) {
    const Request request{.target = world.pods.resource.path(ns) + "?" + query};
    const Response response = world.server.answer(request, world.server.route(request));
    if (response.status != 200) return std::to_string(response.status);
    std::string names;
    const json::value body = json::parse(response.body);
    for (const json::value& item : array_at(body, {"items"})) {
      names += fmt::format("{}/{} ", string_at(item, {"metadata", "namespace"}),
                           string_at(item, {"metadata", "name"}));
    }
    return names;
  }

  std::string list_at(Revision revision) {
    return list(fmt::format("resourceVersion={}&resourceVersionMatch=Exact", revision));
  }

  World world{1, false};
};

TEST_F(SimulatedServer, SelectsByNameAndByLabels) {
  EXPECT_EQ(list("fieldSelector=metadata.name%3Dx"), "a/x b/x ");
  EXPECT_EQ(list("fieldSelector=metadata.name=x", "b"), "b/x ");
  EXPECT_EQ(list("labelSelector=app%3Dp%2Ctier%3D%3Dt"), "a/x ");
  EXPECT_EQ(list("labelSelector=app!%3Dp"), "a/y b/x ");
  EXPECT_EQ(list("labelSelector=app%20in%20%28p%2Cq%29"), "a/x a/y ");
  EXPECT_EQ(list("labelSelector=app+notin+(q)"), "a/x b/x ");
  EXPECT_EQ(list("labelSelector=app,%21tier"), "a/y ");
  EXPECT_EQ(list("labelSelector=app+in+(p"), "400");
  EXPECT_EQ(list("fieldSelector=spec.nodeName=x"), "400");
}

TEST_F(SimulatedServer, ListsAtAnExactVersionUntilItIsCompacted) {
  const Revision before = world.database.revision();
  world.remove(world.pods, "a", "y");
  EXPECT_EQ(list_at(before), "a/x a/y b/x ");
  EXPECT_EQ(list_at(world.database.revision() + 1), "504");
  world.database.compact();
  EXPECT_EQ(list_at(before), "410");
}

TEST_F(SimulatedServer, ARestoreGoesBackAndUsesNoVersionTwice) {
  const Revision backup = world.database.revision();
  world.remove(world.pods, "a", "y");
  const Revision lost = world.database.revision();
  add("c", "z", "{}");
  world.database.restore(backup);
  EXPECT_EQ(world.database.revision(), backup);
  EXPECT_EQ(list(""), "a/x a/y b/x ");
  add("c", "z", "{}");
  EXPECT_TRUE(world.database.is_lost(lost));
  EXPECT_FALSE(world.database.is_lost(world.database.revision()));
}

}  // namespace
}  // namespace sim
