apiVersion: example.com/v1
kind: Boat
metadata: {name: sample}
spec: {oars: 2}
