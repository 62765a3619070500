#include "fuzz/targets.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include <boost/json/parse.hpp>

#include "cel/clause.hpp"
#include "cel/sample.hpp"
#include "gates/decide/evaluate.hpp"
#include "gates/spec/cron.hpp"
#include "k8s/api/duration.hpp"
#include "k8s/api/pointer.hpp"
#include "k8s/api/quantity.hpp"
#include "k8s/api/selector_syntax.hpp"
#include "k8s/api/semver.hpp"
#include "k8s/cache/projection.hpp"
#include "k8s/config/kubeconfig.hpp"
#include "k8s/wire/framing.hpp"
#include "k8s/yaml/documents.hpp"
#include "targets/message.hpp"
#include "targets/view_of.hpp"

namespace fuzz {
namespace {

void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "property broken: %s\n", property);
  std::abort();
}

/// The text before the first line break, which it takes off `input`.
std::string_view take_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

template <class Framer>
std::vector<std::string> frame(std::string_view input, std::size_t piece) {
  std::vector<std::string> texts;
  Framer framer([&](std::string_view text) { return texts.emplace_back(text), true; });
  for (std::size_t at = 0; at < input.size(); at += piece) framer.feed(input.substr(at, piece));
  if constexpr (requires { framer.finish(); }) texts.emplace_back(framer.finish() ? "1" : "0");
  return texts;
}

void framing(std::string_view input) {
  const std::size_t whole = input.size() + 1;
  const auto lines = frame<k8s::LineFramer>(input, whole);
  require(lines == frame<k8s::LineFramer>(input, 3), "lines do not depend on the pieces");
  require(frame<k8s::ListFramer>(input, whole) == frame<k8s::ListFramer>(input, 3),
          "items do not depend on the pieces");

  static const k8s::Projection projection(
      {"/spec", "/status/conditions/~*/type", "/data/a/~?", "/list/1/b"});
  for (const std::string& line : lines) {
    const auto event = k8s::read_event(line);
    k8s::Projected object;
    if (!event || !projection.read(event->object, object)) continue;
    boost::system::error_code error;
    boost::json::parse(object.text, error);
    const bool parses =
        k8s::parse_projected(object.fields, object.id.ns, object.id.name).has_value();
    require(parses || error, "the projection of valid JSON is valid JSON");
  }
}

void duration(std::string_view input) {
  const auto parsed = k8s::parse_duration(input);
  require(!parsed || k8s::parse_duration(k8s::format_duration(*parsed)) == parsed,
          "a duration round-trips");
}

template <auto parse>
void ordered(std::string_view input) {
  const auto left = parse(take_line(input));
  const auto right = parse(input);
  if (!left || !right) return;
  require((*left < *right) == (*right > *left), "the order is antisymmetric");
  require((*left == *right) == ((*left <=> *right) == 0), "the order agrees with equality");
}

void cron(std::string_view input) {
  const auto parsed = gates::parse_cron(input);
  if (!parsed) return;
  const gates::LocalMinute from{std::chrono::minutes(29'000'000)};
  const gates::LocalMinute next = parsed->next(from);
  require(next >= from && parsed->next(next) == next, "a schedule fires at its next time");
}

void expression(std::string_view input) {
  static constexpr std::array<std::string_view, 3> names{"A", "B", "Cache"};
  std::vector<std::string> mistakes;
  const auto parsed = gates::Expression::parse(input, names, mistakes);
  if (!mistakes.empty()) return;
  const std::string text = parsed.to_string(names);
  // Printing adds spaces, and so may pass the limit on length.
  if (text.size() > gates::max_expression_bytes) return;
  require(gates::Expression::parse(text, names, mistakes) == parsed, "an expression round-trips");
}

void cel_expression(std::string_view input) {
  const auto program = cel::Program::compile(input);
  if (!program) return;
  const boost::json::value& whole = cel::sample_object();
  require(cel::outcome_of(**program, whole) ==
              cel::outcome_of(**program, cel::projected(whole, (*program)->fields())),
          "an expression gives the same on its projection");
  cel::Budget budget;
  const auto result = (*program)->test(whole, budget);
  require(!result || !cel::deciding_clause(**program, whole, *result).text.empty(),
          "a result has a deciding clause");
}

void pointer(std::string_view input) {
  const std::string text(take_line(input));
  const auto tokens = k8s::parse_pointer(text);
  boost::system::error_code error;
  const boost::json::value whole = boost::json::parse(input, error);
  k8s::Projected object;
  if (!tokens || error || !k8s::Projection(k8s::Fields{text}).read(input, object)) return;
  // The store fills these in itself.
  if (tokens->empty() || (*tokens)[0] == "metadata" || (*tokens)[0] == "kind" ||
      (*tokens)[0] == "apiVersion") {
    return;
  }
  const auto projected = k8s::parse_projected(object.fields, "", "name");
  require(projected &&
              k8s::resolve_pointer(*projected, *tokens) == k8s::resolve_pointer(whole, *tokens),
          "a pointer finds the same in the projection");
}

void selector(std::string_view input) {
  const auto parsed = k8s::parse_label_selector(input);
  if (!parsed) return;
  const auto again = k8s::parse_label_selector(parsed->to_string());
  require(again && *again == *parsed, "a selector round-trips");
}

void kubeconfig(std::string_view input) {
  k8s::Kubeconfig file;
  if (!file.add(input, "/folder")) return;
  const auto config = file.select("");
  require(config ? !config->server.empty() : !config.error().message.empty(),
          "a kubeconfig gives a server or a reason");
}

/// Reads each document as a gate, and judges it against all of them.
void manifest(std::string_view input) {
  const k8s::Reading reading = k8s::read_each_document(input);
  std::vector<const boost::json::value*> objects;
  for (const k8s::Document& document : reading.documents) objects.push_back(&document.value);
  for (const boost::json::value* gate : objects) {
    const gates::Spec spec = gates::parse_spec(*gate, {});
    require(spec.valid() || !spec.problems.empty(), "an invalid spec has a reason");
    std::vector<targets::TargetView> views;
    for (const targets::Target& target : spec.targets) {
      views.push_back(targets::view_of(target, objects, targets::Disclosure::StatusOnly));
    }
    const gates::Override none;
    const reactor::WallTime now{std::chrono::seconds(1'800'000'000)};
    const gates::Status status =
        gates::evaluate({spec, false, 1, none, views, gates::parse_status(*gate), now, {}}).status;
    require(spec.valid() || !is_open(status), "an invalid gate is closed");
    require(status.message.size() <= targets::max_message_bytes, "the message is bounded");
  }
}

}  // namespace

std::span<const Target> targets() {
  static constexpr Target all[] = {
      {"framing", framing},
      {"duration", duration},
      {"quantity", ordered<k8s::parse_quantity>},
      {"version", ordered<k8s::parse_version>},
      {"cron", cron},
      {"expression", expression},
      {"cel", cel_expression},
      {"pointer", pointer},
      {"selector", selector},
      {"kubeconfig", kubeconfig},
      {"manifest", manifest},
  };
  return all;
}

}  // namespace fuzz
