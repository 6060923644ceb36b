# For a List, kubectl validates by itself, with OpenAPI v2 in protobuf.
apiVersion: v1
kind: List
items:
- {apiVersion: example.com/v1, kind: Boat, metadata: {name: ark}, spec: {hull: wood, oars: 4}}
- {apiVersion: example.com/v1, kind: Boat, metadata: {name: dory}, spec: {}}
