package podspec

import (
	"net"
	"regexp"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// OneSource returns the first of some types of volume that an object has, or "", and forbids the others.
func OneSource(holder rule.Value, types ...string) (first string) {
	for _, key := range types {
		switch {
		case !holder.Has(key):
		case first == "":
			first = key
		default:
			misspelt := strings.NewReplacer("cephfs", "cephFS", "downwardAPI", "downwarAPI").Replace(key) // as on the reference
			holder.At(misspelt).Forbidden("may not specify more than 1 volume type")
		}
	}
	return first
}

// Storage checks the types of volume that pods and PersistentVolumes share.
type Storage struct {
	// Name is that of the volume.
	Name string
	// Persistent is set for a PersistentVolume, whose references name their namespace.
	Persistent bool
}

// Check checks the source at a key.
func (s Storage) Check(holder rule.Value, key string) {
	switch source := holder.At(key); key {
	case "awsElasticBlockStore":
		source.NeedAll("volumeID")
		source.At("partition").Between(1, 255)
	case "azureDisk":
		azureDisk(source)
	case "azureFile":
		source.NeedAll("secretName", "shareName")
		source.NeedAll(source.Present("secretNamespace")...)
	case "cephfs":
		source.NeedAll("monitors")
	case "cinder":
		source.NeedAll("volumeID")
		s.secretRef(source)
	case "fc":
		fibreChannel(source)
	case "flexVolume":
		flexVolume(source)
	case "flocker":
		flocker(source)
	case "gcePersistentDisk":
		source = holder.At("persistentDisk").With(source.V) // its name in the reference's errors
		source.NeedAll("pdName")
		source.At("partition").Between(1, 255)
	case "glusterfs":
		source.NeedAll("endpoints", "path")
		if namespace := source.At("endpointsNamespace"); namespace.V == "" {
			namespace.Invalid("if the endpointnamespace is set, it must be a valid namespace name")
		} else {
			namespace.Optional(rule.Label)
		}
	case "hostPath":
		if source.At("path").Need() {
			source.At("path").NoBacksteps()
			source.At("type").OneOf("", "BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket")
		}
	case "iscsi":
		s.iscsi(holder, source)
	case "nfs":
		source.NeedAll("server", "path")
		if path := source.At("path").Text(); !strings.HasPrefix(path.Str(), "/") {
			path.Invalid("must be an absolute path")
		}
	case "photonPersistentDisk":
		source.NeedAll("pdID")
	case "portworxVolume":
		source.NeedAll("volumeID")
	case "quobyte":
		quobyte(source)
	case "rbd":
		source.NeedAll("monitors", "image")
	case "scaleIO":
		source.NeedAll("gateway", "system", "volumeName")
	case "storageos":
		source.At("volumeName").Must(rule.Label)
		source.At("volumeNamespace").NonEmpty(rule.Label)
		s.secretRef(source)
	case "vsphereVolume":
		source.NeedAll("volumePath")
	}
}

func (s Storage) secretRef(source rule.Value) {
	if ref := source.At("secretRef"); ref.Set() {
		ref.NeedAll("name")
		if s.Persistent {
			ref.NeedAll("namespace")
		}
	}
}

func azureDisk(disk rule.Value) {
	disk.NeedAll("diskName", "diskURI")
	disk.At("cachingMode").OneOf("None", "ReadOnly", "ReadWrite")
	disk.At("kind").OneOf("Dedicated", "Managed", "Shared")
	switch uri, managed := disk.At("diskURI").Text(), disk.At("kind").Is("Managed"); {
	case managed && !strings.HasPrefix(uri.Str(), "/subscriptions/"):
		uri.Unsupported("/subscriptions/{sub-id}/resourcegroups/{group-name}/providers/microsoft.compute/disks/{disk-id}")
	case !managed && !strings.HasPrefix(uri.Str(), "https://"):
		uri.Unsupported("https://{account-name}.blob.core.windows.net/{container-name}/{disk-name}.vhd")
	}
}

func fibreChannel(source rule.Value) {
	targets := source.At("targetWWNs")
	if !source.Has("wwids") {
		targets.NeedFor("must specify either targetWWNs or wwids, but not both")
	} else if targets.Set() {
		targets.Invalid("targetWWNs and wwids can not be specified simultaneously")
	}
	if lun := source.At("lun"); targets.Set() && lun.Exists("lun is required if targetWWNs is specified") {
		lun.Between(0, 255)
	}
}

func flexVolume(source rule.Value) {
	source.NeedAll("driver")
	source.At("options").EachKey(func(key string) []string {
		domain, _, _ := strings.Cut("."+strings.ToLower(key), "/")
		if strings.HasSuffix(domain, ".kubernetes.io") || strings.HasSuffix(domain, ".k8s.io") {
			return []string{"kubernetes.io and k8s.io namespaces are reserved"}
		}
		return nil
	})
}

func flocker(source rule.Value) {
	source.NeedFor("one of datasetName and datasetUUID is required")
	if source.Len() > 1 {
		source.With("resource").Invalid("datasetName and datasetUUID can not be specified simultaneously")
	}
	if name := source.At("datasetName"); strings.Contains(name.Str(), "/") {
		name.Invalid("must not contain '/'")
	}
}

func quobyte(source rule.Value) {
	const pairs = "must be a host:port pair or multiple pairs separated by commas"
	source.NeedAll("volume")
	registry := source.At("registry")
	if !registry.NeedFor(pairs) {
		return
	}
	if tenant := source.At("tenant"); len(tenant.Str()) > 64 {
		tenant.Required("must be a UUID and may not exceed a length of 64 characters")
		return
	}
	left := 16 // each error repeats the whole text
	for pair := range strings.SplitSeq(registry.Str(), ",") {
		if _, _, err := net.SplitHostPort(pair); err != nil && left > 0 {
			registry.Invalid(pairs)
			left--
		}
	}
}

func (s Storage) iscsi(holder, source rule.Value) {
	source.NeedAll("targetPortal")
	source.At("iqn").Must(s.iscsiName)
	source.At("lun").Between(0, 255)
	if ref := source.At("secretRef"); ref.Set() && s.Persistent {
		ref.NeedAll("name")
	} else if source.At("chapAuthDiscovery").True() || source.At("chapAuthSession").True() {
		ref.Exists("")
	}
	initiator, portal := source.At("initiatorName"), source.At("targetPortal").Str()
	if !initiator.Set() {
		return
	}
	source.At("initiatorname").With(initiator.V).Match(s.iscsiName) // the reference's spelling, as is "targetportal"
	if len(s.Name)+len(":")+len(portal) > 64 {
		culprit := holder.At("name").Text()
		if s.Persistent {
			culprit = source.At("targetportal").With(portal)
		}
		culprit.Invalid("Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters if iscsi.initiatorName is specified.")
	}
}

// iscsiNames matches a name with a date and a domain, one of 16 digits, or one of 32.
var iscsiNames = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(iqn(.*iqn)?\.\d{4}-\d\d\.[-.[:alnum:]]+:[^\s$&*,;|]+|eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32})$`)
})

func (s Storage) iscsiName(name string) []string {
	known := strings.HasPrefix(name, "iqn") || strings.HasPrefix(name, "eui") || strings.HasPrefix(name, "naa")
	switch {
	case iscsiNames().MatchString(name):
		return nil
	case known || s.Persistent:
		return []string{"must be valid format"}
	}
	return []string{"must be valid format starting with iqn, eui, or naa"}
}
