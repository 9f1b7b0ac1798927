// Package project has no code. Its tests hold the whole tree to docs/architecture.md.
package project
