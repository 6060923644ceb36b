package launch

import (
	"os/exec"
	"syscall"
)

// Tie makes a command, not yet started, end when this process does.
func Tie(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
