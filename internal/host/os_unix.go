//go:build unix

package host

import "syscall"

const nonBlocking = syscall.O_NONBLOCK
