#pragma once

#include <string_view>

#include "targets/judge/judge.hpp"

namespace targets::judging {

enum class Visibility { Shown, OutsideStatus, SecretContent };

/// Whether `pointer` is `parent` or leads on from it.
bool is_within(std::string_view pointer, std::string_view parent);

bool is_secret(const k8s::Kind& kind);

/// Whether a detail may quote the value at `pointer`.
Visibility visibility_of(std::string_view pointer, const k8s::Kind& kind, Disclosure disclosure);

}  // namespace targets::judging
