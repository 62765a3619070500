#include "targets/judge/disclosure.hpp"

#include "targets/judge/verdict.hpp"
#include "targets/spec/validator_parser.hpp"

namespace targets::judging {

bool is_within(std::string_view pointer, std::string_view parent) {
  return pointer.starts_with(parent) &&
         (pointer.size() == parent.size() || pointer[parent.size()] == '/');
}

bool is_secret(const k8s::Kind& kind) {
  return kind.group().empty() && equal_ignoring_case(kind.name, "Secret");
}

Visibility visibility_of(std::string_view pointer, const k8s::Kind& kind, Disclosure disclosure) {
  if (is_secret(kind) && (pointer.empty() || is_secret_content(pointer))) {
    return Visibility::SecretContent;
  }
  const bool shown = disclosure == Disclosure::Everything || is_within(pointer, "/status");
  return shown ? Visibility::Shown : Visibility::OutsideStatus;
}

}  // namespace targets::judging
