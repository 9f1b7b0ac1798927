# The release archives: see docs/install.md. Go itself records the tag as the program's version.
version: 2
project_name: golfgym

before:
  hooks:
    # A release's tag must be the version of both clients.
    - '{{ if .IsSnapshot }}true{{ else }}grep -qF \"{{ .Version }}\" clients/js/package.json{{ end }}'
    - '{{ if .IsSnapshot }}true{{ else }}grep -qF \"{{ .Version }}\" clients/python/src/golfgym/__init__.py{{ end }}'

builds:
  - main: ./cmd/golfgym
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    files: [README*, CHANGELOG*, LICENSE*, docs, examples/slurm, examples/exec_agent.py]
    format_overrides:
      - goos: windows
        formats: [zip]

release:
  disable: true
