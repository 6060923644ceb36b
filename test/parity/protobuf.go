package main

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
)

const protobufType = "application/vnd.kubernetes.protobuf"

// goTypes holds the Go types of the built-in kinds, so that protobuf is written and read as typed clients do it.
var goTypes = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	all := runtime.NewSchemeBuilder(clientscheme.AddToScheme, extensionTypes.AddToScheme)
	if err := all.AddToScheme(scheme); err != nil {
		panic(err)
	}
	return scheme
})

// typedDecoder reads JSON and protobuf.
var typedDecoder = sync.OnceValue(func() runtime.Decoder { return serializer.NewCodecFactory(goTypes()).UniversalDeserializer() })

// toProtobuf encodes an object anew. It fails on JSON that does not fit the Go type.
func toProtobuf(text []byte) ([]byte, error) {
	typed, _, err := typedDecoder().Decode(text, nil, nil)
	if err != nil {
		return nil, err
	}
	return runtime.Encode(protobuf.NewSerializer(goTypes(), goTypes()), typed)
}

// sendProtobuf sends a body that is given in JSON as protobuf, asks for protobuf, and gives the answer in JSON.
func (v *conversation) sendProtobuf(method, path string, text []byte) reply {
	body, err := toProtobuf([]byte(v.expand(string(text))))
	if err != nil {
		return reply{code: -1, body: err.Error()}
	}
	r := v.send(method, path, body, Step{Type: protobufType, Headers: map[string]string{"Accept": protobufType}})
	if message, ok := r.body.(string); ok {
		if typed, _, err := typedDecoder().Decode([]byte(message), nil, nil); err == nil {
			r.body = clone(typed)
		}
	}
	return r
}
