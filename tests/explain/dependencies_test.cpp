#include "explain/model/dependencies.hpp"

#include <random>

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace explain {
namespace {

/// The Gate `g<number>`, which selects the Gates with the numbers in `selected`.
Gate numbered_gate(std::size_t number, const std::vector<std::size_t>& selected) {
  const auto target = [](std::string_view kind, std::size_t other) {
    const json::object selector{
        {"apiVersion", targets::api_version}, {"kind", kind}, {"name", fmt::format("g{}", other)}};
    return json::object{{"selector", selector}};
  };
  json::array list;
  list.emplace_back(target("Mirror", number));
  for (const std::size_t other : selected) list.emplace_back(target("Gate", other));
  return Gate(json::object{{"apiVersion", targets::api_version},
                           {"kind", "Gate"},
                           {"metadata", json::object{{"name", fmt::format("g{}", number)}}},
                           {"spec", json::object{{"targets", list}}}});
}

TEST(Dependencies, GroupsAreTheCyclesInTheOrderOfNeed) {
  constexpr std::size_t size = 7;
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    bool reaches[size][size] = {};
    std::vector<Gate> gates;
    for (std::size_t from = 0; from < size; ++from) {
      std::vector<std::size_t> selected;
      for (std::size_t to = 0; to < size; ++to) {
        reaches[from][to] = random() % 5 == 0;
        if (reaches[from][to]) selected.push_back(to);
      }
      gates.push_back(numbered_gate(from, selected));
    }
    for (std::size_t via = 0; via < size; ++via) {
      for (auto& from : reaches) {
        for (std::size_t to = 0; to < size; ++to) from[to] |= from[via] && reaches[via][to];
      }
    }
    const Dependencies dependencies(gates);
    std::vector<std::size_t> rank(size);
    std::size_t count = 0;
    for (const auto& group : dependencies.groups()) {
      ++count;
      for (const std::size_t member : group) rank[member] = count;
      ASSERT_EQ(!dependencies.cycle_in(group).empty(), reaches[group[0]][group[0]]) << round;
    }
    for (std::size_t a = 0; a < size; ++a) {
      for (std::size_t b = 0; b < size; ++b) {
        ASSERT_EQ(rank[a] == rank[b], a == b || (reaches[a][b] && reaches[b][a])) << round;
        ASSERT_TRUE(!reaches[a][b] || rank[b] <= rank[a]) << round;
      }
    }
  }
}

}  // namespace
}  // namespace explain
