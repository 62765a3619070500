#include "k8s/config/kubeconfig.hpp"

#include <algorithm>
#include <filesystem>

#include <boost/json/serialize.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fmt/core.h>

#include "k8s/api/json.hpp"
#include "k8s/yaml/documents.hpp"
#include "reactor/base64.hpp"
#include "reactor/http/url.hpp"
#include "reactor/text.hpp"

namespace k8s {
namespace {

using reactor::Error;
using reactor::Result;

/// Reads typed fields and keeps the first complaint. A mistyped field must not pass for an absent
/// one: `as: [reader]` would otherwise run with the user's full rights.
class ConfigReader {
 public:
  explicit ConfigReader(std::string directory) : directory_(std::move(directory)) {}

  const std::string& complaint() const { return complaint_; }

  void complain(std::string message) {
    if (complaint_.empty()) complaint_ = std::move(message);
  }

  std::string text(const json::value& parent, std::string_view key) {
    return std::string(string_at(typed(parent, key, json::kind::string, "a string"), {}));
  }

  bool flag(const json::value& parent, std::string_view key) {
    return true_at(typed(parent, key, json::kind::bool_, "true or false"), {});
  }

  const json::value& mapping(const json::value& parent, std::string_view key) {
    return typed(parent, key, json::kind::object, "a mapping");
  }

  const json::array& list(const json::value& parent, std::string_view key) {
    return array_at(typed(parent, key, json::kind::array, "a list"), {});
  }

  std::vector<std::string> texts(const json::value& parent, std::string_view key) {
    std::vector<std::string> found;
    for (const json::value& item : list(parent, key)) {
      if (!item.is_string()) complain(fmt::format("{} must hold only strings", key));
      found.emplace_back(string_at(item, {}));
    }
    return found;
  }

  std::string path(const json::value& parent, std::string_view key) {
    const std::string given = text(parent, key);
    if (given.empty()) return given;
    return (std::filesystem::path(directory_) / given).lexically_normal().string();
  }

  PemSource pem(const json::value& parent, const std::string& key) {
    const auto data = reactor::decode_base64(text(parent, key + "-data"));
    if (!data) complain(key + "-data is not base64");
    PemSource source{.data = data.value_or(""), .file = path(parent, key)};
    if (!source.data.empty() && !source.file.empty()) {
      complain(fmt::format("{0} and {0}-data are both set", key));
    }
    return source;
  }

 private:
  const json::value& typed(const json::value& parent, std::string_view key, json::kind kind,
                           std::string_view wanted) {
    const json::value& found = value_at(parent, {key});
    if (!found.is_null() && found.kind() != kind) {
      complain(fmt::format("{} must be {}", key, wanted));
    }
    return found;
  }

  std::string directory_;
  std::string complaint_;
};

void read_cluster(ConfigReader& read, const json::value& cluster, Config& config) {
  config.server = read.text(cluster, "server");
  config.proxy_url = read.text(cluster, "proxy-url");
  config.tls_server_name = read.text(cluster, "tls-server-name");
  config.insecure = read.flag(cluster, "insecure-skip-tls-verify");
  config.disable_compression = read.flag(cluster, "disable-compression");
  config.ca = read.pem(cluster, "certificate-authority");
  if (config.server.empty()) read.complain("it has no server");
  // The URL is shown in logs and messages, so it must hold no password.
  if (const auto url = reactor::http::parse_url(config.server, "https");
      url && !url->password.empty()) {
    read.complain("its server URL holds a password; put that in the user instead");
  }
  if (config.insecure && !config.ca.empty()) {
    read.complain("a certificate authority and insecure-skip-tls-verify are both set");
  }
}

ExecConfig read_exec(ConfigReader& read, const json::value& fields) {
  ExecConfig exec{.api_version = read.text(fields, "apiVersion"),
                  .command = read.text(fields, "command"),
                  .args = read.texts(fields, "args"),
                  .install_hint = read.text(fields, "installHint"),
                  .provide_cluster_info = read.flag(fields, "provideClusterInfo")};
  if (exec.command.empty()) read.complain("exec has no command");
  if (exec.command.find('/') != std::string::npos) exec.command = read.path(fields, "command");
  for (const json::value& variable : read.list(fields, "env")) {
    exec.env.emplace_back(read.text(variable, "name"), read.text(variable, "value"));
    if (exec.env.back().first.empty()) read.complain("exec has an env entry with no name");
  }

  const bool beta = exec.api_version == "client.authentication.k8s.io/v1beta1";
  if (!beta && exec.api_version != "client.authentication.k8s.io/v1") {
    read.complain("exec's apiVersion must be client.authentication.k8s.io/v1 or v1beta1");
  }
  const std::string mode = read.text(fields, "interactiveMode");
  if (mode == "Never") {
    exec.interactive = ExecConfig::Interactive::Never;
  } else if (mode == "Always") {
    exec.interactive = ExecConfig::Interactive::Always;
  } else if (mode != "IfAvailable" && !(beta && mode.empty())) {
    read.complain("exec's interactiveMode must be Never, IfAvailable or Always");
  }
  return exec;
}

reactor::http::Headers read_impersonation(ConfigReader& read, const json::value& user) {
  reactor::http::Headers headers;
  if (auto uid = read.text(user, "as-uid"); !uid.empty()) {
    headers.emplace_back("Impersonate-Uid", std::move(uid));
  }
  for (std::string& group : read.texts(user, "as-groups")) {
    headers.emplace_back("Impersonate-Group", std::move(group));
  }
  if (const json::value& extra = read.mapping(user, "as-user-extra"); extra.is_object()) {
    for (const auto& member : extra.get_object()) {
      const std::string key = boost::urls::encode(member.key(), boost::urls::unreserved_chars);
      for (std::string& value : read.texts(extra, member.key())) {
        headers.emplace_back("Impersonate-Extra-" + key, std::move(value));
      }
    }
  }
  if (auto name = read.text(user, "as"); !name.empty()) {
    headers.emplace(headers.begin(), "Impersonate-User", std::move(name));
  } else if (!headers.empty()) {
    read.complain("as-uid, as-groups and as-user-extra need as");
  }
  return headers;
}

void read_user(ConfigReader& read, const json::value& user, Config& config) {
  if (!read.mapping(user, "auth-provider").is_null()) {
    read.complain(
        "auth-provider is not supported; use an exec plugin, such as kubelogin or "
        "gke-gcloud-auth-plugin");
  }
  config.certificate = read.pem(user, "client-certificate");
  config.key = read.pem(user, "client-key");
  if (config.certificate.empty()) {
    config.key = {};
  } else if (config.key.empty()) {
    read.complain("a client certificate needs client-key or client-key-data");
  }
  config.token = read.text(user, "token");
  config.token_file = read.path(user, "tokenFile");
  config.username = read.text(user, "username");
  config.password = read.text(user, "password");
  const bool token = !config.token.empty() || !config.token_file.empty();
  const bool basic = !config.username.empty() || !config.password.empty();
  if (token && basic) read.complain("a token and a username or password are both set");
  config.impersonation = read_impersonation(read, user);

  if (const json::value& exec = read.mapping(user, "exec"); exec.is_object()) {
    config.exec = read_exec(read, exec);
    if (token || basic || !config.certificate.empty()) config.exec.reset();
  }
}

std::string exec_extension(const json::value& cluster) {
  for (const json::value& item : array_at(cluster, {"extensions"})) {
    if (string_at(item, {"name"}) == "client.authentication.k8s.io/exec") {
      return json::serialize(value_at(item, {"extension"}));
    }
  }
  return {};
}

std::string entry_label(std::string_view noun, std::string_view name) {
  return fmt::format("{} \"{}\"", noun, reactor::printable(reactor::shorten(name, 256)));
}

Error undefined_entry(std::string_view noun, std::string_view name) {
  return Error{"the kubeconfig has no " + entry_label(noun, name)};
}

Error faulty_entry(std::string_view noun, std::string_view name, const ConfigReader& read) {
  return Error{fmt::format("the kubeconfig's {}: {}", entry_label(noun, name),
                           reactor::printable(read.complaint()))};
}

}  // namespace

Result<void> Kubeconfig::add(std::string_view text, const std::string& directory) {
  const auto documents = read_documents(text);
  if (!documents) return documents.error();
  if (documents->empty()) return {};
  const json::value& root = documents->front().value;
  const std::string_view kind = string_at(root, {"kind"});
  if (!root.is_object() || (!kind.empty() && kind != "Config")) {
    return Error{"it is not a kubeconfig"};
  }

  ConfigReader read(directory);
  const auto entries = [&](const std::string& noun) {
    Entries found;
    for (const json::value& item : read.list(root, noun + "s")) {
      const std::string name = read.text(item, "name");
      if (!found.emplace(name, Entry{read.mapping(item, noun), directory}).second) {
        read.complain(entry_label(noun, name) + " is defined twice");
      }
    }
    return found;
  };
  Entries clusters = entries("cluster");
  Entries users = entries("user");
  Entries contexts = entries("context");
  std::string current = read.text(root, "current-context");
  if (!read.complaint().empty()) return Error{read.complaint()};

  clusters_.merge(clusters);
  users_.merge(users);
  contexts_.merge(contexts);
  if (current_context_.empty()) current_context_ = std::move(current);
  return {};
}

Result<Config> Kubeconfig::select(std::string_view context) const {
  if (context.empty()) context = current_context_;
  if (context.empty()) {
    return Error{"the kubeconfig has no current-context; choose one with --context"};
  }
  const auto chosen = contexts_.find(context);
  if (chosen == contexts_.end()) return undefined_entry("context", context);

  Config config;
  ConfigReader read(chosen->second.directory);
  const std::string cluster_name = read.text(chosen->second.fields, "cluster");
  const std::string user_name = read.text(chosen->second.fields, "user");
  if (auto ns = read.text(chosen->second.fields, "namespace"); !ns.empty()) config.ns = ns;
  if (!read.complaint().empty()) return faulty_entry("context", context, read);

  const auto cluster = clusters_.find(cluster_name);
  if (cluster == clusters_.end()) return undefined_entry("cluster", cluster_name);
  read = ConfigReader(cluster->second.directory);
  read_cluster(read, cluster->second.fields, config);
  if (!read.complaint().empty()) return faulty_entry("cluster", cluster_name, read);

  const auto user = users_.find(user_name);
  if (user == users_.end()) {
    // Plain HTTP, as to kubectl proxy, sends no credentials, and kubectl lets the name dangle.
    if (user_name.empty() || config.server.starts_with("http://")) return config;
    return undefined_entry("user", user_name);
  }
  read = ConfigReader(user->second.directory);
  read_user(read, user->second.fields, config);
  if (!read.complaint().empty()) return faulty_entry("user", user_name, read);
  if (config.exec) config.exec->cluster_extension = exec_extension(cluster->second.fields);
  return config;
}

}  // namespace k8s
