// Package contexts adds a cluster's context to the user's kubeconfig, and takes it out again.
//
// It edits the YAML tree, because clientcmd would drop the user's comments and
// unknown fields, and would leave half a file if the disk filled up.
package contexts

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	yaml "go.yaml.in/yaml/v3"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/base/newfile"
)

// entryName is the name of the cluster and of the user that belong to a context.
func entryName(context string) string { return "coracle-" + context }

// FileFor returns the file in which kubectl would store a new context. It
// fails if one of the user's files has a context of that name for another cluster.
func FileFor(context string) (string, error) {
	options := clientcmd.NewDefaultPathOptions()
	for _, path := range options.GetLoadingPrecedence() {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		config, err := kubeconfig.Load(path)
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		if c := config.Contexts[context]; c != nil && c.Cluster != entryName(context) {
			return "", fmt.Errorf("%s has a context %q for another cluster: choose another --name", path, context)
		}
	}
	return filepath.Abs(options.GetDefaultFilename())
}

// Add stores a context and makes it the current one. It returns the one that was current before.
// A context that is there already keeps its settings, such as a namespace.
func Add(path, context string, access *rest.Config) (previous string, err error) {
	name, encode := entryName(context), base64.StdEncoding.EncodeToString
	err = edit(path, func(root *yaml.Node) error {
		current := member(root, "current-context")
		previous = textOf(current)
		setText(current, context)
		err := errors.Join(
			put(root, "cluster", name, map[string]string{"server": access.Host, "certificate-authority-data": encode(access.CAData)}),
			put(root, "user", name, map[string]string{"client-certificate-data": encode(access.CertData), "client-key-data": encode(access.KeyData)}),
		)
		if err == nil && find(member(root, "contexts"), context) == nil {
			err = put(root, "context", context, map[string]string{"cluster": name, "user": name})
		}
		return err
	})
	return previous, err
}

// Remove undoes Add. If the context is the current one, fallback takes its place, and Remove reports that.
func Remove(path, context, fallback string) (wasCurrent bool, err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	name := entryName(context)
	err = edit(path, func(root *yaml.Node) error {
		drop(member(root, "clusters"), name)
		drop(member(root, "users"), name)
		list := member(root, "contexts")
		if entry := find(list, context); entry != nil && textOf(lookup(lookup(entry, "context"), "cluster")) != name {
			return nil // the user has given the name to another cluster
		}
		drop(list, context)
		if current := member(root, "current-context"); textOf(current) == context {
			wasCurrent = true
			setText(current, fallback)
		}
		return nil
	})
	return wasCurrent, err
}

// Exists reports whether one of the user's files, or the one at path, has a context.
func Exists(path, context string) bool {
	return slices.ContainsFunc(append(clientcmd.NewDefaultPathOptions().GetLoadingPrecedence(), path), func(path string) bool {
		config, err := kubeconfig.Load(path)
		return err == nil && config.Contexts[context] != nil
	})
}

// edit changes a kubeconfig, which may be missing or empty, under the lock that kubectl takes.
func edit(path string, change func(root *yaml.Node) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock, err := os.OpenFile(path+".lock", os.O_CREATE|os.O_EXCL, 0)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("another program is writing %s; if none is, remove %[1]s.lock", path)
	} else if err != nil {
		return err
	}
	defer func() { _, _ = lock.Close(), os.Remove(lock.Name()) }() // the next edit reports a lock that stays
	document, err := read(path)
	if err == nil {
		err = change(document.Content[0])
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return newfile.Write(path, true, func(file *os.File) error {
		encoder := yaml.NewEncoder(file)
		encoder.SetIndent(2)
		encoder.CompactSeqIndent()
		return errors.Join(encoder.Encode(document), encoder.Close())
	})
}

func read(path string) (*yaml.Node, error) {
	text, err := manifest.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var document yaml.Node
	if err = yaml.Unmarshal(text, &document); err == nil && (document.IsZero() || document.Content[0].Tag == "!!null") {
		err = yaml.Unmarshal(append(text, "\napiVersion: v1\nkind: Config\n"...), &document)
	}
	if err == nil && document.Content[0].Kind != yaml.MappingNode {
		err = errors.New("it is not a kubeconfig")
	}
	return &document, err
}

// lookup returns the value of a mapping's key, or nil.
func lookup(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// member is lookup that adds a missing key, with null as its value.
func member(mapping *yaml.Node, key string) *yaml.Node {
	value := lookup(mapping, key)
	if value == nil {
		value = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	}
	return value
}

func textOf(node *yaml.Node) (text string) {
	if node != nil {
		_ = node.Decode(&text) // anything else reads as empty
	}
	return text
}

// setText keeps a node's comments. Encode quotes a text such as "no", which kubectl would take for a boolean.
func setText(node *yaml.Node, text string) {
	var encoded yaml.Node
	_ = encoded.Encode(text) // every string can be encoded
	node.Kind, node.Tag, node.Value, node.Style = encoded.Kind, encoded.Tag, encoded.Value, encoded.Style
}

// find returns the entry of a list that has a name, or nil.
func find(list *yaml.Node, name string) *yaml.Node {
	for _, entry := range list.Content {
		if textOf(lookup(entry, "name")) == name {
			return entry
		}
	}
	return nil
}

func drop(list *yaml.Node, name string) {
	entry := find(list, name)
	list.Content = slices.DeleteFunc(list.Content, func(n *yaml.Node) bool { return n == entry })
}

// put sets a named entry of the list of clusters, users or contexts.
func put(root *yaml.Node, what, name string, fields map[string]string) error {
	list := member(root, what+"s")
	if list.Kind == yaml.AliasNode {
		return fmt.Errorf("its %ss are an alias, which cannot be added to", what)
	}
	if len(list.Content) == 0 {
		list.Kind, list.Tag, list.Value, list.Style = yaml.SequenceNode, "", "", 0
	}
	entry := find(list, name)
	if entry == nil {
		entry = &yaml.Node{Kind: yaml.MappingNode}
		setText(member(entry, "name"), name)
		list.Content = append(list.Content, entry)
	}
	return member(entry, what).Encode(fields)
}
