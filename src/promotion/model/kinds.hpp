#pragma once

#include <string>

#include "gates/spec/spec.hpp"
#include "k8s/api/resource.hpp"

namespace promotion {

inline const k8s::Resource bundle_resource{
    {std::string(targets::api_version), "Bundle"}, "bundles", true};
inline const k8s::Resource gate_resource{
    {std::string(targets::api_version), "PromotionGate"}, "promotiongates", true};
inline const k8s::Resource passage_resource{
    {std::string(targets::api_version), "Passage"}, "passages", true};
inline const k8s::Resource approval_resource{
    {std::string(targets::api_version), "Approval"}, "approvals", true};
inline const k8s::Resource job_resource{{"batch/v1", "Job"}, "jobs", true};

}  // namespace promotion
