#!/bin/sh
# Usage: prepare.sh FOLDER [VERSION]
# Writes the generated files of the packages to FOLDER. With a VERSION, which is
# the release's tag, it fails unless the program has the same one.
set -eu
out=$1
mkdir -p "$out/completions"

CGO_ENABLED=0 go build -trimpath -o "$out/vaultlink" ./cmd/vaultlink
vaultlink() { env -i HOME="$out" "$out/vaultlink" "$@"; }

version=$(vaultlink --version)
version=${version##* }
if [ "${2:-$version}" != "$version" ]; then
	echo "the tag is $2, but assets.Version is $version" >&2
	exit 1
fi

for shell in bash fish zsh powershell; do
	vaultlink completion $shell >"$out/completions/vaultlink.$shell"
done

sed "s/@VERSION@/$version/" assets/packaging/Info.plist >"$out/Info.plist"

# An icns file is a header and a 256-pixel PNG, each behind a tag and a 32-bit length.
tagged() {
	printf '%s%b' "$1" "$(printf '\\0%03o' $(($2 >> 24)) $(($2 >> 16 & 255)) $(($2 >> 8 & 255)) $(($2 & 255)))"
}
icon=assets/icons/vaultlink.png
size=$(wc -c <$icon)
{ tagged icns $((size + 16)) && tagged ic08 $((size + 8)) && cat $icon; } >"$out/vaultlink.icns"

# The libraries' licences ask to be shipped with the binary.
for system in linux windows darwin; do
	CGO_ENABLED=1 GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/vaultlink
done | sort -u | while read -r module folder; do
	printf '\n==== %s ====\n\n' "$module"
	find "$folder" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
done >"$out/NOTICES"
