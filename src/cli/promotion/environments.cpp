#include "cli/promotion/environments.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "cli/output/terminal.hpp"
#include "k8s/api/duration.hpp"
#include "promotion/model/kinds.hpp"
#include "promotion/model/names.hpp"
#include "targets/spec/field.hpp"

namespace cli {
namespace {

bool names_an_environment(std::string_view operand) {
  const std::size_t slash = operand.find('/');
  std::string kind = boost::to_lower_copy(std::string(operand.substr(0, slash)));
  if (kind.ends_with(".gate.sh")) kind.resize(kind.find('.'));
  return slash != std::string_view::npos && (kind == "promotiongate" || kind == "promotiongates");
}

std::string admission_label(const promotion::Admission& admission) {
  std::string label = admission.after.empty() ? "admits" : "after";
  if (admission.soak.count() > 0) label += ", soak " + k8s::format_duration(admission.soak);
  if (admission.approvals > 0) label += ", " + counted(admission.approvals, "approval");
  return label;
}

}  // namespace

Environment::Environment(json::value whole)
    : object(std::move(whole)), gate(promotion::parse_gate(object, {})) {}

std::string Environment::state() const {
  const k8s::Condition* ready = k8s::find_condition(gate.status.conditions, "Ready");
  if (ready == nullptr || gate.status.observed_generation != gate.generation) return "Pending";
  if (ready->status != k8s::Truth::True) return "Stalled";
  const auto& current = gate.status.current;
  const bool unverified = ready->reason == "Idle" && current && !current->verified;
  return unverified ? "NotVerified" : ready->reason;
}

std::string Environment::message() const {
  const std::string word = state();
  if (word == "Pending") return "the operator has not judged it; is --enable=promotion set?";
  if (word == "NotVerified") return gate.status.current->message;
  if (word != "Idle") return k8s::find_condition(gate.status.conditions, "Ready")->message;
  const auto& candidates = gate.status.candidates;
  if (candidates.empty() || candidates[0].code == "AlreadyCurrent") return "";
  return fmt::format("{}: {}", candidates[0].bundle, candidates[0].reason);
}

std::vector<std::string> take_environment_operands(Options& options) {
  std::vector<std::string> names;
  for (const std::string& operand : options.operands) {
    if (names_an_environment(operand)) names.push_back(operand.substr(operand.find('/') + 1));
  }
  std::erase_if(options.operands, names_an_environment);
  return names;
}

reactor::Result<std::string> parse_environment_name(std::string_view text) {
  const auto name = names_an_environment(text) ? text.substr(text.find('/') + 1) : text;
  if (promotion::is_short_name(name)) return {boost::system::in_place_value, std::string(name)};
  return reactor::Error{targets::quote(text) + " does not name a PromotionGate"};
}

reactor::Result<std::vector<Environment>> visible_environments(Cluster& cluster,
                                                               const std::string& ns) {
  std::vector<Environment> found;
  const k8s::Reply reply = cluster.list(promotion::gate_resource.path(ns),
                                        [&](const json::value& one) { found.emplace_back(one); });
  if (reply.ok() || reply.code == 403 || reply.code == 404) return found;
  return reactor::Error{cluster.describe(reply)};
}

std::optional<Environment> find_environment(Cluster& cluster, const std::string& name) {
  if (!promotion::is_short_name(name)) return std::nullopt;
  Fetched fetched = cluster.get(promotion::gate_resource.path(cluster.ns(), name));
  if (!fetched.reply.ok()) return std::nullopt;
  return Environment(std::move(fetched.object));
}

std::string environment_table(std::span<const Environment> all, bool with_namespace,
                              reactor::WallTime now) {
  using Row = std::array<std::string, 7>;
  constexpr std::size_t state_column = 2;
  std::vector<Row> rows{
      {"NAMESPACE", "PROMOTIONGATE", "STATE", "CURRENT", "SINCE", "HEALTH", "MESSAGE"}};
  for (const Environment& one : all) {
    const auto& current = one.gate.status.current;
    const std::string& health = one.gate.status.health;
    rows.push_back({one.gate.id.ns, one.gate.id.name, one.state(), current ? current->bundle : "-",
                    current ? age(current->entered, now) : "-",
                    health.empty() || health == "NotApplicable" ? "-" : health, one.message()});
  }
  std::array<std::size_t, 7> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  const Terminal terminal = Terminal::standard_output();
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = with_namespace ? 0 : 1; i < row.size(); ++i) {
      const bool styled = i == state_column && &row != rows.data();
      text += terminal.show(row[i], styled ? style_of_state(row[i]) : Style::Plain);
      text.append(widths[i] + 3 - row[i].size(), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

void draw_environments(std::span<const Environment> all, const std::vector<std::string>& names,
                       Diagram& diagram) {
  const auto path = [](const std::string& ns, const std::string& name) {
    return ns.empty() ? name : ns + '/' + name;
  };
  std::map<std::string, const Environment*> by_path;
  for (const Environment& one : all) by_path[path(one.gate.id.ns, one.gate.id.name)] = &one;

  std::map<std::string, std::size_t> boxes;
  std::vector<std::pair<const Environment*, std::size_t>> drawn;
  const auto box = [&](bool is_gate, const std::string& name) {
    const std::string kind = is_gate ? "PromotionGate" : "Source";
    const auto [entry, added] = boxes.emplace(kind + name, diagram.boxes.size());
    if (!added) return entry->second;
    const auto found = is_gate ? by_path.find(name) : by_path.end();
    const bool known = found != by_path.end();
    diagram.boxes.push_back({is_gate, kind, name,
                             known     ? found->second->state()
                             : is_gate ? "Missing"
                                       : "Bundles"});
    if (known) drawn.emplace_back(found->second, entry->second);
    return entry->second;
  };
  for (const auto& [name, one] : by_path) {
    if (names.empty() || std::ranges::count(names, one->gate.id.name) > 0) box(true, name);
  }
  for (std::size_t next = 0; next < drawn.size(); ++next) {
    const auto [one, from] = drawn[next];
    for (const promotion::Admission& admission : one->gate.spec.admits) {
      const auto arrow = [&](bool is_gate, const std::string& name) {
        const std::size_t to = box(is_gate, path(one->gate.id.ns, name));
        diagram.arrows.push_back({from, to, admission_label(admission), false});
      };
      if (admission.after.empty()) arrow(false, admission.source);
      for (const std::string& upstream : admission.after) arrow(true, upstream);
    }
  }
}

}  // namespace cli
