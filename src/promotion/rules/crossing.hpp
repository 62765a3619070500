#pragma once

#include <string>
#include <vector>

#include "k8s/api/resource.hpp"
#include "promotion/model/catalog.hpp"

namespace promotion {

/// The promotion objects that let one Bundle cross one gate. With the gate's requirements, they are
/// what must be confirmed before a Passage is made, locks the gate or starts.
struct Crossing {
  struct Object {
    const k8s::Resource* resource;
    std::string name;
  };

  std::vector<Object> objects;
  /// Differs whenever anything does that the rules read of them, and never comes back.
  std::string state;
};

/// `passage` is null if there is none yet. The gate must admit the Bundle.
Crossing crossing_of(const Catalog& catalog, const Gate& gate, const Bundle& bundle,
                     const Passage* passage);

}  // namespace promotion
