package main

import (
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// A pair is the reference and the server that is compared with it.
type pair [2]*conversation

func both(do func(side int)) {
	var wg sync.WaitGroup
	wg.Go(func() { do(0) })
	do(1)
	wg.Wait()
}

// startPair starts target's reference and its Coracle, or a second reference if
// it names none. The pair must be stopped even after an error.
func startPair(target launch.Target, coracleFlags ...string) (p pair, err error) {
	targets := [2]launch.Target{target, target}
	targets[0].Coracle = ""
	if target.Coracle != "" {
		targets[1].Reference, targets[1].Flags = "", slices.Concat(target.Flags, coracleFlags)
	}
	var errs [2]error
	both(func(side int) {
		var server *launch.Server
		if server, errs[side] = launch.Start(targets[side]); errs[side] == nil {
			p[side] = &conversation{server: server, client: server.Client(), reference: targets[side].Coracle == ""}
		}
	})
	return p, errors.Join(errs[:]...)
}

func (p pair) stop() {
	for _, v := range p {
		if v != nil {
			v.server.Stop()
		}
	}
}

// fork returns the same servers with variables of their own.
func (p pair) fork() pair {
	for side, v := range p {
		own := *v
		own.vars, p[side] = object{}, &own
	}
	return p
}

func (p pair) send(method, path string, body []byte) (replies [2]reply) {
	both(func(side int) { replies[side] = p[side].send(method, path, body, Step{}) })
	return replies
}

// saveRequest writes a request, and any object that it updates, to files named after stem.
func saveRequest(stem string, request, stored []byte) (files string, err error) {
	files, err = stem+".json", os.WriteFile(stem+".json", request, 0o644)
	if stored == nil {
		return files, err
	}
	return files + " after creating " + stem + ".stored.json", errors.Join(err, os.WriteFile(stem+".stored.json", stored, 0o644))
}
