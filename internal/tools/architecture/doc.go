// Package architecture has only tests: that imports run one way, and that the public API keeps its promises.
package architecture
