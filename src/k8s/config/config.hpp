#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reactor/http/message.hpp"
#include "reactor/result.hpp"

namespace k8s {

/// PEM text, or the file to read it from. At most one is set.
struct PemSource {
  std::string data;
  std::string file;

  bool empty() const { return data.empty() && file.empty(); }
};

/// A program that prints credentials.
struct ExecConfig {
  enum class Interactive { Never, IfAvailable, Always };

  std::string api_version;
  std::string command;
  std::vector<std::string> args;
  std::vector<std::pair<std::string, std::string>> env;
  std::string install_hint;
  Interactive interactive = Interactive::IfAvailable;
  bool provide_cluster_info = false;
  /// The cluster's `client.authentication.k8s.io/exec` extension as JSON, if it has one.
  std::string cluster_extension;
};

/// Where the API server is, and who to be there.
struct Config {
  /// A URL, perhaps with a path that goes in front of every request.
  std::string server;
  /// The context's or the service account's namespace.
  std::string ns = "default";
  /// If empty, the environment chooses the proxy.
  std::string proxy_url;
  std::string tls_server_name;
  bool insecure = false;
  bool disable_compression = false;
  /// If empty, the system's roots are trusted.
  PemSource ca;
  PemSource certificate;
  PemSource key;
  std::string token;
  std::string token_file;
  std::string username;
  std::string password;
  std::optional<ExecConfig> exec;
  /// The `Impersonate-` headers to send.
  reactor::http::Headers impersonation;
};

/// The flags `--kubeconfig` and `--context`; empty if not given.
struct ConfigOptions {
  std::string kubeconfig;
  std::string context;
};

/// Finds the cluster as kubectl does: the given file, else `KUBECONFIG`, else `~/.kube/config`,
/// and the pod's service account if those choose none.
reactor::Result<Config> load_config(const ConfigOptions& options);

}  // namespace k8s
