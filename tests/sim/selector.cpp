#include "selector.hpp"

#include <algorithm>

namespace sim {
namespace {

/// Reads a label selector from the left, skipping spaces.
struct SelectorText {
  bool take(std::string_view token) {
    skip_spaces();
    const bool found = text.starts_with(token);
    if (found) text.remove_prefix(token.size());
    return found;
  }

  std::string_view word() {
    skip_spaces();
    const std::string_view found = text.substr(0, text.find_first_of(" ,=!()"));
    text.remove_prefix(found.size());
    return found;
  }

  void skip_spaces() { text.remove_prefix(std::min(text.size(), text.find_first_not_of(' '))); }

  std::optional<json::object> term() {
    const bool absent = take("!");
    const std::string_view key = word();
    if (key.empty()) return std::nullopt;
    std::string_view op = "Exists";
    json::array values;
    if (absent) {
      op = "DoesNotExist";
    } else if (const bool differs = take("!="); differs || take("==") || take("=")) {
      op = differs ? "NotIn" : "In";
      values.emplace_back(word());
    } else if (const bool outside = take("notin"); outside || take("in")) {
      op = outside ? "NotIn" : "In";
      if (!take("(")) return std::nullopt;
      values.emplace_back(word());
      while (take(",")) values.emplace_back(word());
      if (!take(")")) return std::nullopt;
    }
    return json::object{{"key", key}, {"operator", op}, {"values", std::move(values)}};
  }

  std::string_view text;
};

}  // namespace

bool has_labels(const Version& version, const json::value& selector) {
  const json::value& labels = value_at(version.object, {"metadata", "labels"});
  if (const json::object* wanted = value_at(selector, {"matchLabels"}).if_object()) {
    for (const auto& label : *wanted) {
      if (value_at(labels, {label.key()}) != label.value()) return false;
    }
  }
  return std::ranges::all_of(array_at(selector, {"matchExpressions"}), [&](const auto& term) {
    const json::value& label = value_at(labels, {string_at(term, {"key"})});
    const std::string_view op = string_at(term, {"operator"});
    if (op == "Exists" || op == "DoesNotExist") return label.is_null() != (op == "Exists");
    const json::array& values = array_at(term, {"values"});
    return (std::find(values.begin(), values.end(), label) != values.end()) == (op == "In");
  });
}

std::optional<json::value> parse_label_selector(std::string_view text) {
  if (text.empty()) return json::value();
  SelectorText reader{text};
  json::array terms;
  for (bool more = true; more; more = reader.take(",")) {
    std::optional<json::object> term = reader.term();
    if (!term) return std::nullopt;
    terms.push_back(std::move(*term));
  }
  if (!reader.text.empty()) return std::nullopt;
  return json::object{{"matchExpressions", std::move(terms)}};
}

}  // namespace sim
