#pragma once

#include <string>
#include <string_view>

#include "k8s/api/kind.hpp"
#include "k8s/wire/identity.hpp"

namespace k8s {

/// Something that happened to an object. The pointed-to values must be static.
struct Event {
  const Kind* kind = nullptr;
  Identity regarding;
  std::string_view action;
  std::string_view reason;
  std::string note;
  bool warning = false;
};

}  // namespace k8s
