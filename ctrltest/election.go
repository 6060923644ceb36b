package ctrltest

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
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
	lock.LockConfig.EventRecorder = mgr.GetEventRecorderFor(identity) //nolint:staticcheck // a lock takes no other recorder
	return mgr, nil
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
