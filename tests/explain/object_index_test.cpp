#include "explain/model/object_index.hpp"

#include <random>

#include <gtest/gtest.h>

#include "explain/model/gate.hpp"
#include "k8s/api/json.hpp"
#include "k8s/api/selector_syntax.hpp"

namespace explain {
namespace {

TEST(ObjectIndex, AgreesWithLookingAtEveryObject) {
  std::mt19937 random(1);
  const auto pick = [&](std::initializer_list<const char*> words) {
    return std::string(words.begin()[random() % words.size()]);
  };
  std::vector<json::value> objects(200);
  ObjectIndex index;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::string ns = pick({"", "a", "b"});
    json::object labels;
    for (int n = 0; n < 2; ++n) labels[pick({"x", "y", "z"})] = pick({"", "1", "2"});
    objects[i] = json::object{
        {"apiVersion", "v1"},
        {"kind", pick({"Pod", "Service"})},
        {"metadata",
         json::object{{"name", pick({"p", "q"})}, {"namespace", ns}, {"labels", labels}}}};
    index.add(i, objects[i], ns);
  }
  for (int round = 0; round < 300; ++round) {
    k8s::Selection selection{pick({"", "a", "c"}), pick({"", "", "p"})};
    if (selection.name.empty()) {
      selection.labels =
          *k8s::parse_label_selector(pick({"x=1", "x=", "x!=1", "x in (1,2,1)", "!x"}) +
                                     pick({"", ",y", ",z notin (2)", ",y=2"}));
    }
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const json::value& metadata = objects[i].at("metadata");
      const std::string_view ns = k8s::string_at(metadata, {"namespace"});
      const bool labelled = selection.labels.matches([&](std::string_view key) {
        const bool has = metadata.at("labels").as_object().contains(key);
        return has ? std::optional(k8s::string_at(metadata, {"labels", key})) : std::nullopt;
      });
      if (labelled && kind_of(objects[i]).name == "Pod" &&
          (ns.empty() || selection.ns.empty() || ns == selection.ns) &&
          (selection.name.empty() || k8s::string_at(metadata, {"name"}) == selection.name)) {
        expected.push_back(i);
      }
    }
    ASSERT_EQ(index.select({"v1", "Pod"}, selection), expected) << selection.labels.to_string();
  }
}

}  // namespace
}  // namespace explain
