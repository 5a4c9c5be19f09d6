version: 2
project_name: skillsim

builds:
  - main: ./cmd/skillsim
    env: [CGO_ENABLED=0]
    # The version comes from the repository's tag, through the go command.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s, -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin]
    goarch: [amd64, arm64]

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, README.md, CHANGELOG.md, docs/**/*, docs/*]

changelog:
  disable: true
