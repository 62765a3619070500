#!/bin/bash
# Fills a folder with all that the image holds. The Dockerfile runs it after build.sh.
set -euo pipefail
root=$(realpath -m "$1")
cd "$(dirname "$0")/.."

DESTDIR=$root cmake --install build/release --prefix /usr --strip
rm -r "$root/usr/share/gate-operator" "$root/usr/bin/kubectl_complete-gate"

mapfile -t libraries < <(
  ldd "$root"/usr/bin/{gate-operator,kubectl-gate} | grep -oP '\s\K/\S+(?= \()' | sort -u
)
cp --parents --dereference "${libraries[@]}" /etc/ssl/certs/ca-certificates.crt "$root"
cp --parents --archive /usr/share/zoneinfo "$root"
rm -rf "$root"/usr/share/zoneinfo/{right,posix,localtime}
echo "nonroot:x:65532:65532::/nonexistent:/sbin/nologin" >"$root/etc/passwd"
echo "nonroot:x:65532:" >"$root/etc/group"

# Licences, and package records where vulnerability scanners look for them.
cp --parents --dereference /etc/os-release /etc/debian_version "$root"
mkdir -p "$root/var/lib/dpkg/status.d"
owners=$(dpkg-query --search "${libraries[@]/#*\//*/}" | grep -v '^diversion' | cut -d: -f1)
# RE2 is linked statically, so ldd does not list it.
for package in $owners libre2-dev ca-certificates tzdata; do
  dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$package"
  cp --parents --dereference "/usr/share/doc/$package/copyright" "$root"
done
