// Package architecture has only tests: that imports run one way, that the public API keeps its promises, and that the
// manual's links lead somewhere.
package architecture
