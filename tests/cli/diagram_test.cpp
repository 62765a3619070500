#include "cli/output/diagram.hpp"

#include <gtest/gtest.h>

namespace cli::test {
namespace {

TEST(Diagram, TextStaysText) {
  const explain::Graph graph{{{false, "Role", "a\"]\n<b>\\&`", "True"}}, {{0, 0, "T|x", true}}};
  EXPECT_EQ(to_mermaid(graph),
            "flowchart LR\n"
            "  n0[\"Role a#34;#93;#92;n#60;b#62;#92;#38;#96;<br>True\"]:::opened\n"
            "  n0 -.->|\"not T#124;x\"| n0\n"
            "  classDef opened fill:#d3f0d9,stroke:#1a7f37,color:#1f2328\n");
  EXPECT_NE(to_dot(graph).find(R"(label="Role a\"]\\n<b>\\&amp;`\nTrue")"), std::string::npos);
}

}  // namespace
}  // namespace cli::test
