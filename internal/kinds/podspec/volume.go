package podspec

import (
	"fmt"
	"math"
	"strings"

	"github.com/coracle-k8s/coracle/internal/kinds/claimspec"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// volumes checks a pod's volumes, and returns by name those that are in order.
func volumes(list rule.Value, podName string) map[string]rule.Value {
	good := make(map[string]rule.Value, list.Len())
	made := rule.Seen{} // the ephemeral volumes, whose claims are named after them and the pod
	for volume := range list.Items() {
		name := volume.At("name")
		if volume.Passes(func() {
			source := volumeSource(volume)
			if volume.Has("ephemeral") && name.Given() && podName != "" {
				made[name.Str()] = true
				if source == "ephemeral" {
					claimName(name, podName+"-"+name.Str())
				}
			}
			name.Must(rule.Label)
			if good[name.Str()].Set() {
				name.Duplicate()
			}
		}) {
			good[name.Str()] = volume
		}
	}
	if len(made) == 0 {
		return good
	}
	for volume := range list.Items() {
		name := volume.At("persistentVolumeClaim", "claimName")
		if rest, ok := strings.CutPrefix(name.Str(), podName+"-"); ok && made[rest] {
			name.Invalid("must not reference a PVC that gets created for an ephemeral volume")
		}
	}
	return good
}

func claimName(at rule.Value, name string) {
	for _, problem := range rule.Subdomain(name) {
		at.Invalidf("PVC name %.600q: %s", name, problem)
	}
}

// volumeSource checks the first of the sources that a volume has, and returns its key.
func volumeSource(volume rule.Value) string {
	key := OneSource(volume, "emptyDir", "hostPath", "gitRepo", "gcePersistentDisk", "awsElasticBlockStore", "secret", "nfs", "iscsi",
		"glusterfs", "flocker", "persistentVolumeClaim", "rbd", "cinder", "cephfs", "quobyte", "downwardAPI", "fc", "flexVolume", "configMap", "azureFile",
		"vsphereVolume", "photonPersistentDisk", "portworxVolume", "azureDisk", "storageos", "projected", "scaleIO", "csi", "ephemeral", "image")
	source := volume.At(key)
	switch key {
	case "":
		volume.Required("must specify a volume type")
	case "emptyDir":
		if size := source.At("sizeLimit"); size.Quantity().Sign() < 0 {
			size.Forbidden("SizeLimit field must be a valid resource quantity")
		}
	case "gitRepo":
		source.At("repository").Need()
		source.At("directory").RelativePath()
	case "secret":
		source.At("secretName").Need()
		keyFiles(source)
	case "configMap":
		source.At("name").Need()
		keyFiles(source)
	case "persistentVolumeClaim":
		source.At("claimName").Need()
	case "downwardAPI":
		fileMode(source.At("defaultMode"))
		downwardFiles(source)
	case "projected":
		projected(source)
	case "csi":
		source.At("driver").Driver()
		if ref := source.At("nodePublishSecretRef"); ref.Set() {
			if name := ref.At("name"); name.Need() {
				source.At("name").With(name.V).Match(rule.Subdomain) // the reference's path
			}
		}
	case "ephemeral":
		claimTemplate(source.At("volumeClaimTemplate"))
	case "image":
		source.At("reference").Need()
		source.At("pullPolicy").OneOf("Always", "IfNotPresent", "Never")
	default:
		Storage{Name: volume.At("name").Str()}.Check(volume, key)
	}
	return key
}

func claimTemplate(template rule.Value) {
	if !template.Exists("") {
		return
	}
	meta := template.At("metadata")
	meta.At("annotations").Annotations()
	meta.At("labels").Labels()
	for _, key := range meta.With(meta.Without("annotations", "labels")).Keys() {
		meta.At(strings.Replace(key, "uid", "uID", 1)).Forbidden("cannot be set") // as the reference spells it
	}
	claimspec.Validate(template.At("spec"), rule.Value{})
}

func fileMode(mode rule.Value) {
	if mode.Int() < 0 || mode.Int() > 0o777 {
		mode.Invalid("must be a number between 0 and 0777 (octal), both inclusive")
	}
}

func file(item rule.Value) {
	filePath(item.At("path"))
	fileMode(item.At("mode"))
}

func filePath(path rule.Value) {
	path.Need()
	path.RelativePath()
	if strings.HasPrefix(path.Str(), "..") && !strings.HasPrefix(path.Str(), "../") {
		path.Invalid("must not start with '..'")
	}
}

func keyFiles(source rule.Value) {
	fileMode(source.At("defaultMode"))
	for item := range source.At("items").Items() {
		item.At("key").Need()
		file(item)
	}
}

func downwardFiles(source rule.Value) {
	for _, value := range source.At("items").List() {
		item := source.With(value) // the reference reports these without their index
		file(item)
		switch ref := item.At("resourceFieldRef"); {
		case item.Has("fieldRef"):
			fieldRef(item.At("fieldRef"), "metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid")
			if ref.Set() {
				item.With("resource").Invalid("fieldRef and resourceFieldRef can not be specified simultaneously")
			}
		case !ref.Set():
			item.Required("one of fieldRef and resourceFieldRef is required")
		case ref.At("containerName").Need():
			resourceFieldRef(ref)
		}
	}
}

func projected(volume rule.Value) {
	fileMode(volume.At("defaultMode"))
	paths := rule.Seen{}
	for source := range volume.At("sources").Items() {
		keys := source.Present("secret", "configMap", "downwardAPI", "serviceAccountToken", "clusterTrustBundle", "podCertificate")
		if len(keys) > 1 {
			source.Forbidden("may not specify more than 1 volume type per source")
		}
		for _, key := range keys {
			part := source.At(key)
			switch key {
			case "serviceAccountToken":
				token(part, volume)
			case "clusterTrustBundle":
				trustBundle(part)
			case "podCertificate":
				podCertificate(part)
			case "downwardAPI":
				downwardFiles(part)
			default:
				part.At("name").Need()
				keyFiles(part)
			}
			named := key == "secret" || key == "configMap"
			for _, path := range append(part.At("items").Strings("path"), certificatePaths(source, key)...) {
				origin := path
				if named {
					origin = part.At("name").Str()
				}
				if path != "" && paths.Again(path) {
					volume.With(fmt.Sprintf("%.253s", origin)).Invalid("conflicting duplicate paths")
				}
			}
		}
	}
}

func token(source, volume rule.Value) {
	seconds := source.At("expirationSeconds")
	seconds.AtLeast(600, "may not specify a duration less than 10 minutes")
	if seconds.Int() > math.MaxUint32+1 {
		seconds.Invalid("may not specify a duration larger than 2^32 seconds")
	}
	filePath(volume.With(source.V).At("path"))
}
