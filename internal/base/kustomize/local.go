package kustomize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

// remote matches every path that kustomize would fetch or clone: a URL, user@host:path, or a path at github.com.
var remote = regexp.MustCompile(`(?i)^(git::|[a-z][a-z0-9+.-]*://|[a-z][a-z0-9-]*@.*[:/]|github\.com[:/])`)

func unsupported(format string, args ...any) error {
	return fmt.Errorf(format+`; run "kustomize build" yourself, and use its output`, args...)
}

// checkKustomization refuses what would reach the network or run a program, and notes the use of each file that is named.
func (t *tree) checkKustomization(dir string, k *types.Kustomization) error {
	if len(k.HelmCharts)+len(k.HelmChartInflationGenerator) > 0 {
		return unsupported("it has a Helm chart, and no program is run")
	}
	others := slices.Concat(k.Components, k.Crds, k.Configurations, []string{k.OpenAPI["path"]})
	for _, p := range k.PatchesStrategicMerge { //nolint:staticcheck // kustomize still reads the deprecated field
		others = append(others, string(p))
	}
	for _, p := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // likewise
		others = append(others, p.Path)
	}
	for _, r := range k.Replacements {
		others = append(others, r.Path)
	}
	var data []string
	for _, g := range k.ConfigMapGenerator {
		data = append(data, dataFiles(g.KvPairSources)...)
	}
	for _, g := range k.SecretGenerator {
		data = append(data, dataFiles(g.KvPairSources)...)
	}
	return cmp.Or(
		t.note(dir, use{resources: true}, slices.Concat(k.Resources, k.Bases)), //nolint:staticcheck // kustomize still reads the deprecated field
		t.note(dir, use{data: true}, data),
		t.note(dir, use{}, others),
		t.notePlugins(dir, slices.Concat(k.Generators, k.Transformers, k.Validators)),
	)
}

func dataFiles(sources types.KvPairSources) []string {
	paths := append(slices.Clip(sources.EnvSources), sources.EnvSource)
	for _, source := range sources.FileSources {
		paths = append(paths, source[strings.IndexByte(source, '=')+1:]) // it is path or key=path
	}
	return paths
}

// note adds a use to the files at some paths, which must be local.
func (t *tree) note(dir string, u use, paths []string) error {
	for _, path := range paths {
		if remote.MatchString(path) {
			return unsupported("%q is remote, and nothing is fetched", path)
		}
		file := t.resolve(join(dir, path))
		known := t.uses[file]
		t.uses[file] = use{known.resources || u.resources, known.data || u.data, cmp.Or(u.pluginsOf, known.pluginsOf)}
	}
	return nil
}

func join(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func parseObjects(text []byte) (resmap.ResMap, error) {
	return resmap.NewFactory(provider.NewDepProvider().GetResourceFactory()).NewResMapFromBytes(text)
}

// notePlugins takes entries that are each a plugin's configuration or the path of a file with some.
func (t *tree) notePlugins(dir string, entries []string) error {
	for _, entry := range entries {
		_, err := parseObjects([]byte(entry))
		switch {
		case err == nil:
			err = t.checkPlugins(dir, []byte(entry))
		case t.IsDir(join(dir, entry)): // its patches could turn any path into a URL
			err = unsupported("the plugins in the folder %q cannot be checked before they run", entry)
		default:
			err = t.note(dir, use{pluginsOf: dir}, []string{entry})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkPlugins is checkKustomization for the configurations of plugins.
func (t *tree) checkPlugins(dir string, text []byte) error {
	plugins, err := parseObjects(text)
	if err != nil {
		return err
	}
	for _, plugin := range plugins.Resources() {
		if plugin.GetApiVersion() != "builtin" || plugin.GetKind() == "HelmChartInflationGenerator" {
			return unsupported("the plugin %q needs a program, and none is run", plugin.GetKind())
		}
		// These are the fields in which any built-in plugin names a file.
		var named struct {
			types.KvPairSources
			Path, TargetFilePath string
			Paths                []string
			Replacements         []struct{ Path string }
		}
		text, err := plugin.AsYAML()
		if err == nil {
			err = yaml.Unmarshal(text, &named)
		}
		if err != nil {
			return err
		}
		paths := append(named.Paths, named.Path, named.TargetFilePath)
		for _, r := range named.Replacements {
			paths = append(paths, r.Path)
		}
		if err := cmp.Or(t.note(dir, use{}, paths), t.note(dir, use{data: true}, dataFiles(named.KvPairSources))); err != nil {
			return err
		}
	}
	return nil
}
