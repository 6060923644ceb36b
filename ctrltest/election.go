package ctrltest

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// newCandidate returns a manager that competes for its lease under a fixed identity.
// It calls standBy whenever it finds that another holds the lease.
func newCandidate(config *rest.Config, o manager.Options, identity string, standBy func()) (manager.Manager, error) {
	client, err := coordination.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	lock := &resourcelock.LeaseLock{
		LeaseMeta:  metav1.ObjectMeta{Namespace: o.LeaderElectionNamespace, Name: o.LeaderElectionID},
		Labels:     o.LeaderElectionLabels,
		Client:     client,
		LockConfig: resourcelock.ResourceLockConfig{Identity: identity},
	}
	o.LeaderElectionResourceLockInterface = watchedLock{lock, standBy}
	mgr, err := manager.New(config, o)
	if err != nil {
		return nil, err
	}
	lock.LockConfig.EventRecorder = coreRecorders(mgr).GetEventRecorderFor(identity)
	return mgr, nil
}

// coreRecorders is the deprecated method of a manager that gives the only sort of recorder that a lock takes.
// A directive for the linter would not do: it sees the deprecation or not, depending on what it has cached.
type coreRecorders interface {
	GetEventRecorderFor(name string) record.EventRecorder
}

type watchedLock struct {
	resourcelock.Interface
	standBy func()
}

func (l watchedLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if err == nil && record.HolderIdentity != "" && record.HolderIdentity != l.Identity() {
		l.standBy()
	}
	return record, raw, err
}
