// Package assets holds what is embedded in the binary, one folder each.
package assets

// Version is the one version number of the binary and both plugins.
const Version = "0.1.0"
