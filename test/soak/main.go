// Command soak churns objects, namespaces and definitions under watchers that come
// and go, and says whether the server's memory and its file level off.
//
//	soak -coracle BINARY [-time 10m] [-rate 400]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const samples = 40

func main() {
	if err := run(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func run() error {
	var target launch.Target
	flag.StringVar(&target.Coracle, "coracle", "", "path of the coracle binary")
	length := flag.Duration("time", 10*time.Minute, "how long to run; the history must fill within the first half")
	rate := flag.Int("rate", 400, "writes of objects each second")
	flag.Parse()
	if target.Coracle == "" || *length < time.Second || *rate < 1 || flag.NArg() > 0 {
		return errors.New("usage: soak -coracle BINARY [-time DURATION] [-rate N]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := launch.Start(target)
	if err != nil {
		return err
	}
	defer server.Stop()
	admin := workload.NewClient(server)
	defer admin.Close()
	if err := workload.Install(ctx, admin); err != nil {
		return err
	}

	ctx, fail := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer fail(nil)
	l := &load{}
	for _, role := range l.roles(*rate) {
		running.Go(func() { fail(role.play(ctx, workload.NewClient(server))) })
	}
	var memory, file []float64
	for i := 1; i <= samples; i++ {
		select {
		case <-time.After(*length / samples):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		rss, err := workload.RSS(server.PIDs())
		if err != nil {
			return err
		}
		memory, file = append(memory, rss), append(file, sizeOf(server.DataDir()))
		fmt.Printf("%8v  memory %6.1f MiB  file %6.1f MiB  %8d writes  %9d events\n",
			(*length * time.Duration(i) / samples).Round(time.Second), rss, file[i-1], l.writes.Load(), l.events.Load())
	}
	return errors.Join(judge("memory", memory), judge("the file", file))
}

// sizeOf adds up a folder's files, in MiB.
func sizeOf(dir string) (mib float64) {
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, name := range names {
		if info, err := os.Stat(name); err == nil {
			mib += float64(info.Size()) / (1 << 20)
		}
	}
	return mib
}

// judge compares the means of the last two quarters. Steady growth from nothing would make them differ by 40%.
func judge(what string, series []float64) error {
	var third, last float64
	for i := range samples / 4 {
		third += series[samples/2+i] / (samples / 4)
		last += series[3*samples/4+i] / (samples / 4)
	}
	figures := fmt.Sprintf("%.1f MiB in the third quarter, %.1f MiB in the last", third, last)
	if last > 1.1*third {
		return fmt.Errorf("FAIL %s still grows: %s", what, figures)
	}
	fmt.Printf("ok   %s levels off: %s\n", what, figures)
	return nil
}
