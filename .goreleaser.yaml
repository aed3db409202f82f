# A release is built on a Mac, because the macOS tray needs cgo and Cocoa.
# Anywhere else the same packages are built, but the macOS one has no tray.
version: 2
project_name: vaultlink

before:
  hooks:
    - sh assets/packaging/prepare.sh .ci/cache/packaging {{ if not .IsSnapshot }}{{ .Version }}{{ end }}

builds:
  - &program
    id: linux
    main: ./cmd/vaultlink
    goos: [linux]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: windows
    goos: [windows]
  - <<: *program
    id: windows-tray
    goos: [windows]
    binary: vaultlink-tray
    ldflags: [-s -w -H=windowsgui]
  - <<: *program
    id: macos
    goos: [darwin]
    binary: vaultlink.app/Contents/MacOS/vaultlink
    env:
      - CGO_ENABLED={{ if eq .Runtime.Goos "darwin" }}1{{ else }}0{{ end }}
      - MACOSX_DEPLOYMENT_TARGET=12.0

archives:
  - id: linux
    ids: [linux]
    files:
      - LICENSE
      - { src: .ci/cache/packaging/NOTICES, dst: NOTICES }
      - { src: .ci/cache/packaging/completions, dst: completions }
      - { src: assets/packaging/vaultlink.desktop, dst: vaultlink.desktop }
      - { src: assets/icons/vaultlink.png, dst: vaultlink.png }
  - id: windows
    ids: [windows, windows-tray]
    formats: [zip]
    files:
      - LICENSE
      - { src: .ci/cache/packaging/NOTICES, dst: NOTICES }
      - { src: .ci/cache/packaging/completions/vaultlink.powershell, dst: completions/vaultlink.ps1 }
  - id: macos
    ids: [macos]
    formats: [zip]
    files:
      - LICENSE
      - { src: .ci/cache/packaging/NOTICES, dst: NOTICES }
      - { src: .ci/cache/packaging/completions, dst: completions }
      - { src: .ci/cache/packaging/Info.plist, dst: vaultlink.app/Contents/Info.plist }
      - { src: .ci/cache/packaging/vaultlink.icns, dst: vaultlink.app/Contents/Resources/vaultlink.icns }
  - id: obsidian-plugin
    meta: true
    formats: [zip]
    name_template: "vaultlink_{{ .Version }}_obsidian-plugin"
    wrap_in_directory: vaultlink
    files:
      - { src: assets/obsidian-plugin/main.js, strip_parent: true }
      - { src: assets/obsidian-plugin/manifest.json, strip_parent: true }
      - { src: assets/obsidian-plugin/styles.css, strip_parent: true }

nfpms:
  - ids: [linux]
    formats: [deb, rpm]
    description: Makes Obsidian the IDE of Claude Code and other terminal agents
    maintainer: The vaultlink authors
    license: MIT
    section: utils
    recommends: [wl-clipboard, xclip, xdg-utils]
    suggests: [zenity]
    contents:
      - { src: assets/packaging/vaultlink.desktop, dst: /usr/share/applications/vaultlink.desktop }
      - { src: assets/icons/vaultlink.png, dst: /usr/share/icons/hicolor/256x256/apps/vaultlink.png }
      - { src: .ci/cache/packaging/completions/vaultlink.bash, dst: /usr/share/bash-completion/completions/vaultlink }
      - { src: .ci/cache/packaging/completions/vaultlink.fish, dst: /usr/share/fish/vendor_completions.d/vaultlink.fish }
      - { src: .ci/cache/packaging/completions/vaultlink.zsh, dst: /usr/share/zsh/vendor-completions/_vaultlink, packager: deb }
      - { src: .ci/cache/packaging/completions/vaultlink.zsh, dst: /usr/share/zsh/site-functions/_vaultlink, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/vaultlink/copyright }
      - { src: .ci/cache/packaging/NOTICES, dst: /usr/share/doc/vaultlink/NOTICES }

checksum:
  name_template: checksums.txt
  extra_files: &plugin-files
    - glob: assets/obsidian-plugin/main.js
    - glob: assets/obsidian-plugin/manifest.json
    - glob: assets/obsidian-plugin/styles.css

snapshot:
  version_template: "{{ .Version }}"

changelog:
  disable: true

release:
  draft: true
  extra_files: *plugin-files
