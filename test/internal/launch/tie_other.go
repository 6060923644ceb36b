//go:build !linux

package launch

import "os/exec"

// Tie does nothing: only Linux can end a command when its parent does.
func Tie(*exec.Cmd) {}
