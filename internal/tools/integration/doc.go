// Package integration tests the built program together with the tools that call it. Run it with make integration.
package integration
