package apiservertest_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func Example() {
	t := &exampleTest{} // a test has its *testing.T
	defer t.end()

	env := apiservertest.Start(t)
	configMaps := coreclient.NewForConfigOrDie(env.RESTConfig()).ConfigMaps("default")
	fault := env.FailAfterCommit(apiservertest.Match{Verb: "create", Resource: "configmaps", Nth: 1}, errors.New("the reply was lost"))

	for range 2 {
		_, err := configMaps.Create(context.Background(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings"}}, metav1.CreateOptions{})
		fmt.Println(err)
	}
	fmt.Println("fired:", fault.Fired())
	// Output:
	// the reply was lost
	// configmaps "settings" already exists
	// fired: 1
}

type exampleTest struct {
	testing.TB
	cleanup func()
}

func (*exampleTest) Helper()                           {}
func (*exampleTest) Failed() bool                      { return false }
func (*exampleTest) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
func (t *exampleTest) Cleanup(f func())                { t.cleanup = f }
func (t *exampleTest) end()                            { t.cleanup() }
