#include "explain/model/gate.hpp"

#include <gtest/gtest.h>

namespace explain {
namespace {

TEST(GateId, ReadsTheFormsThatKubectlPrints) {
  const std::pair<const char*, const char*> cases[] = {{"web", "Gate shop/web"},
                                                       {"gate/web", "Gate shop/web"},
                                                       {"gate.gate.sh/web", "Gate shop/web"},
                                                       {"clustergate/a.b", "ClusterGate a.b"},
                                                       {"ClusterGates/a", "ClusterGate a"},
                                                       {"shop/web", ""},
                                                       {"gate/", ""},
                                                       {"gate/../x", ""},
                                                       {"", ""},
                                                       {"a?b", ""}};
  for (const auto& [text, label] : cases) {
    const auto id = parse_gate_id(text, "shop");
    EXPECT_EQ(id ? id->label() : "", label) << text;
  }
}

}  // namespace
}  // namespace explain
