apiVersion: example.com/v1
kind: Preview
metadata:
  name: sample
spec:
  image: shop:1.0
  lifetime: 30m
