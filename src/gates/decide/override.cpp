#include "gates/decide/override.hpp"

#include <fmt/core.h>

#include "k8s/api/json.hpp"
#include "k8s/api/timestamp.hpp"
#include "reactor/text.hpp"
#include "targets/spec/field.hpp"

namespace gates {
namespace {

Override unreadable_override(std::string_view annotation, std::string_view text,
                             std::string_view expected) {
  return {.mode = Override::Mode::Unreadable,
          .note = fmt::format("{} is {}, not {}", annotation, targets::quote(text), expected)};
}

}  // namespace

Override parse_override(const boost::json::value& gate) {
  const auto& annotations = k8s::value_at(gate, {"metadata", "annotations"});
  if (k8s::value_at(annotations, {override_annotation}).is_null()) return {};
  const std::string_view state = k8s::string_at(annotations, {override_annotation});
  if (state != "Opened" && state != "Closed") {
    return unreadable_override(override_annotation, state, "Opened or Closed");
  }

  Override out{.mode = state == "Opened" ? Override::Mode::Opened : Override::Mode::Closed};
  if (!k8s::value_at(annotations, {override_until_annotation}).is_null()) {
    const std::string_view text = k8s::string_at(annotations, {override_until_annotation});
    const auto until = k8s::parse_time(text);
    if (!until) {
      return unreadable_override(override_until_annotation, text,
                                 "an RFC 3339 time such as 2030-01-31T09:00:00Z");
    }
    out.until = *until;
  }
  const std::string_view reason = k8s::string_at(annotations, {override_reason_annotation});
  out.note = reactor::shorten(reactor::printable(reason), max_override_reason_bytes);
  return out;
}

}  // namespace gates
