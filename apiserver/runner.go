package apiserver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const quotaController = "resourcequota"

// A controller runs until its context ends.
type controller = func(ctx context.Context)

// startControllers runs those that Config.Controllers selects, and the ones without which kinds would not be served.
func (s *Server) startControllers() error {
	all := map[string]controller{quotaController: s.quotas.Run}
	maps.Copy(all, s.lifecycleControllers())
	maps.Copy(all, s.gate.controllers())
	selection := s.config.Controllers
	for _, item := range selection {
		if name := strings.TrimPrefix(item, "-"); name != "*" && all[name] == nil {
			return fmt.Errorf("there is no controller %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(all)), ", "))
		}
	}
	names := func(item string) bool { return !strings.HasPrefix(item, "-") || item == "-*" }
	byDefault := slices.Contains(selection, "*") || !slices.ContainsFunc(selection, names)
	running := append(s.essentialControllers(), s.aggregator.Run)
	for name, run := range all {
		if (byDefault || slices.Contains(selection, name)) && !slices.Contains(selection, "-"+name) {
			running = append(running, run)
			if s.gate.enable(name); name == quotaController {
				s.quotas.Enable()
			}
		}
	}
	for _, run := range running {
		s.work.run(func() { run(s.ctx) })
	}
	return nil
}
